const CAPACITY = 4096;

/**
 * Remembers a value for each of some objects that never change. It starts afresh when it is full: the objects may be
 * records that live long, and an entry for every one of them would double their size and slow the garbage collector.
 */
export class RecentCache<T> {
  #values = new WeakMap<object, T>();
  #added = 0;

  get(key: object): T | undefined {
    return this.#values.get(key);
  }

  set(key: object, value: T): void {
    if (++this.#added % CAPACITY === 0) this.#values = new WeakMap();
    this.#values.set(key, value);
  }
}
