import { LIMITS } from './limits.js';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a key that a user chose, so that `constructor` or `__proto__` finds nothing inherited. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}

const texts = new WeakMap<object, string>();

/** `JSON.stringify`, remembered per object. Only for values that are never mutated. */
export function jsonOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  let text = texts.get(value);
  if (text === undefined) texts.set(value, (text = JSON.stringify(value)));
  return text;
}

/** `JSON.parse` that refuses deep nesting first. Throws a `SyntaxError`. */
export function parseJson(text: string, maxDepth: number = LIMITS.nesting): unknown {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (inString) {
      if (char === '\\') index++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = true;
    else if (char === '}' || char === ']') depth--;
    else if ((char === '{' || char === '[') && ++depth > maxDepth) {
      throw new SyntaxError(`Nested more than ${maxDepth} levels deep`);
    }
  }
  return JSON.parse(text);
}
