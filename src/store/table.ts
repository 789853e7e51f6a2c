import type { Collection } from './collection.js';
import type { Store } from './store.js';

export interface HasStore {
  readonly store: Store;
}

/** Opens a table in a world: `services(world).get(name)`. */
export interface Table<T> {
  (world: HasStore): Collection<T>;
  readonly id: string;
}

const declared = new Set<string>();

/** Declares a typed table. Its id and the shape of its records are part of the snapshot format. */
export function table<T>(id: string): Table<T> {
  declared.add(id);
  return Object.assign((world: HasStore) => world.store.collection(id) as Collection<T>, { id });
}

/** Whether a module that has been loaded declares this table. */
export function isDeclaredTable(id: string): boolean {
  return declared.has(id);
}
