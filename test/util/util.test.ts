import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedLog } from '../../src/util/bounded-log.js';
import { glob } from '../../src/util/glob.js';
import { parseJson } from '../../src/util/json.js';

test('a glob matches what the same regular expression would', () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const property = fc.property(text('a', 'b', '*'), text('a', 'b'), (pattern, subject) => {
    expect(glob(pattern)(subject)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(subject));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a bounded log keeps the newest items that fit its count and its size', () => {
  const log = new BoundedLog<number>({ count: 3, bytes: 100 });
  for (let item = 0; item < 10; item++) log.push(item, 10);
  expect(log.toArray()).toEqual([7, 8, 9]);
  log.push(10, 85);
  expect([log.toArray(), log.bytes]).toEqual([[9, 10], 95]);
});

test('nesting and values are counted outside strings only', () => {
  const limits = { nesting: 2, values: 2 };
  expect(parseJson('[",,", 1]', limits)).toHaveLength(2);
  expect(() => parseJson('[1, 2, 3]', limits)).toThrow('More than 2 values');
  expect(parseJson('[["[[\\"[["]]', limits)).toEqual([['[["[[']]);
  expect(() => parseJson('[[{}]]', limits)).toThrow('more than 2 levels');
});
