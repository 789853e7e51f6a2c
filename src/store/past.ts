import { BoundedLog } from '../util/bounded-log.js';
import { LIMITS } from '../util/limits.js';
import type { Change, Store } from './store.js';

const CHANGE_BYTES = 80;
const SAMPLED_ITEMS = 16;

/** The latest writes to a store, so that it can be read as it was. */
export class Past {
  readonly #commits = new BoundedLog<{ at: number; changes: readonly Change[] }>(LIMITS.pastWrites);

  get bytes(): number {
    return this.#commits.bytes;
  }

  /** Returns about how many bytes that keeps alive. */
  record(at: number, changes: readonly Change[]): number {
    let bytes = 0;
    for (const { before } of changes) bytes += CHANGE_BYTES + sizeOf(before);
    this.#commits.push({ at, changes }, bytes);
    return bytes;
  }

  /** Runs `read` without the writes made after `time`, as far back as they are kept. It changes nothing. */
  asOf<T>(store: Store, time: number, read: () => T): T {
    const commits = time === Infinity ? [] : this.#commits.toArray();
    const later = commits.slice(commits.findLastIndex(({ at }) => at <= time) + 1);
    return store.rehearse(() => {
      for (const { table, key, before } of later.flatMap(({ changes }) => changes).reverse()) {
        if (before === undefined) store.collection(table).delete(key);
        else store.collection(table).put(key, before);
      }
      return read();
    });
  }

  trim(bytes: number): void {
    this.#commits.trim(bytes);
  }
}

/** An estimate that allocates nothing, since every write pays for it. */
function sizeOf(value: unknown): number {
  if (typeof value === 'string') return 8 + value.length;
  if (typeof value !== 'object' || value === null) return 8;
  if (Array.isArray(value)) return 16 + sizeOfItems(value);
  let bytes = 16;
  for (const key in value) bytes += key.length + sizeOf((value as Record<string, unknown>)[key]);
  return bytes;
}

/** A long list, such as the VMs of a group, is judged by evenly spaced samples. */
function sizeOfItems(items: readonly unknown[]): number {
  const stride = Math.max(1, Math.floor(items.length / SAMPLED_ITEMS));
  let bytes = 0;
  for (let index = 0; index < items.length; index += stride) bytes += stride * sizeOf(items[index]);
  return bytes;
}
