import { isObject, own } from '../util/json.js';
import { nearest } from '../util/nearest.js';

const REFERENCE = /\$\{([\w-]+)((?:\.[\w-]+)+)\}/g;

/** Replaces each `${NAME.Field}` with that field of an earlier answer. Text about any other NAME stays text. */
export function withReferences<T>(value: T, answers: ReadonlyMap<string, unknown>): T {
  if (answers.size === 0) return value;
  const fill = (text: string): string =>
    text.replace(REFERENCE, (whole, name: string, path: string) =>
      answers.has(name) ? fieldOf(answers.get(name), path.slice(1).split('.'), whole) : whole,
    );
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    typeof part === 'string' ? fill(part) : part,
  ) as T;
}

function fieldOf(answer: unknown, path: readonly string[], reference: string): string {
  let value = answer;
  for (const key of path) {
    const fields = isObject(value) || Array.isArray(value) ? (value as Record<string, unknown>) : {};
    value = own(fields, key);
    if (value === undefined) {
      const near = nearest(key, Object.keys(fields)).join(', ');
      throw new Error(`${reference}: the answer has no "${key}".${near && ` The nearest are: ${near}.`}`);
    }
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}
