import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { retire, retiredBytes } from '../../src/lro/retention.js';
import { Store } from '../../src/store/store.js';
import { table } from '../../src/store/table.js';
import { LIMITS } from '../../src/util/limits.js';

const things = table<number>('test.things');

describe('the store', () => {
  test('agrees with a plain map, in order, whichever transactions are taken back', () => {
    const key = fc.constantFrom('a', 'a/1', 'a/2', 'ab', 'b', '__proto__');
    const transaction = fc.record({
      kept: fc.boolean(),
      writes: fc.array(fc.tuple(key, fc.option(fc.nat()))),
    });
    const property = fc.property(fc.array(transaction), key, (transactions, prefix) => {
      const world = { store: new Store() };
      const model = new Map<string, number>();
      for (const { kept, writes } of transactions) {
        const apply = (put: (key: string, value: number) => unknown, remove: (key: string) => unknown) =>
          writes.forEach(([name, value]) => (value === null ? remove(name) : put(name, value)));
        const write = () =>
          apply(
            (name, value) => things(world).put(name, value),
            (name) => things(world).delete(name),
          );
        world.store.transact(() => (kept ? write() : world.store.rehearse(write)));
        if (kept)
          apply(
            (name, value) => model.set(name, value),
            (name) => model.delete(name),
          );
        const expected = [...model]
          .filter(([name]) => name.startsWith(prefix))
          .sort(([a], [b]) => (a < b ? -1 : 1));
        expect([...things(world).scan(prefix)]).toEqual(expected);
      }
      expect(new Store(JSON.parse(JSON.stringify(world.store.dump()))).collection(things.id).size).toBe(
        model.size,
      );
    });
    fc.assert(property, { seed: 1 });
  });

  test('takes back the writes and the effects of a transaction that throws', () => {
    const world = { store: new Store() };
    let effects = 0;
    const failing = () => {
      things(world).put('a', 1);
      world.store.afterCommit(() => effects++);
      throw new Error('refused');
    };
    expect(() => world.store.transact(failing)).toThrow('refused');
    world.store.transact(() => undefined);
    expect([world.store.dump(), effects, world.store.version]).toEqual([{}, 0, 0]);
  });

  test('keeps only the newest retired records', () => {
    const world = { store: new Store() };
    const { count } = LIMITS.finishedOperations;
    for (let index = 0; index < count + 5; index++)
      world.store.transact(() => retire(world, things, `k${index}`, 7));
    expect([
      things(world).size,
      things(world).has('k4'),
      things(world).has('k5'),
      retiredBytes(world),
    ]).toEqual([count, false, true, count]);
  });
});
