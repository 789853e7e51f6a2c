import type * as z from 'zod';
import { DURATION_EXAMPLES, parseDuration } from '../util/duration.js';
import { isObject } from '../util/json.js';
import { didYouMean } from '../util/nearest.js';
import { clip } from '../util/text.js';
import { DURATION_UNITS, scenarioSchema, type CheckedScenario } from './schema.js';
import type { Mistake, Path, Source } from './source.js';

type Issue = z.core.$ZodIssue;

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const KINDS: Readonly<Record<string, string>> = {
  object: 'keys and values',
  record: 'keys and values',
  array: 'a list',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/** Checks the form of a scenario. A value that is only spelled another way, such as `"503"` or `5m`, is put right. */
export function checkForm(source: Source): CheckedScenario {
  for (;;) {
    const result = scenarioSchema.safeParse(source.value, { error: explain });
    if (result.success) return result.data;
    const issues = result.error.issues.flatMap(withinUnions);
    if (issues.filter((issue) => respell(source.value, issue)).length > 0) continue;
    // A key that is misspelled is also missing, and its spelling is the news.
    const unknown = issues.filter(({ code }) => code === 'unrecognized_keys');
    throw source.refusal([...new Set([...unknown, ...issues])].flatMap(mistakesOf));
  }
}

/** Of the forms that a value could have had, the issues of the one that it comes nearest to. */
function withinUnions(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [issue];
  const [fewest = []] = issue.errors.toSorted((a, b) => a.length - b.length);
  return fewest.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }));
}

/** Returns whether it changed the value that the issue is about. */
function respell(root: unknown, issue: Issue): boolean {
  const key = issue.path.at(-1);
  const parent = valueAt(root, issue.path.slice(0, -1));
  if (typeof key !== 'string' || !isObject(parent) || !Object.hasOwn(parent, key)) return false;
  // A key with nothing after it, such as a list whose entries are all commented out. An empty `match` would hit every call.
  if (parent[key] === null) return issue.path.length === 1 && Reflect.deleteProperty(parent, key);
  const value = issue.code === 'invalid_type' ? converted(parent[key], issue.expected, key) : undefined;
  if (value !== undefined) parent[key] = value;
  return value !== undefined;
}

function converted(value: unknown, expected: string, key: string): unknown {
  if (expected === 'string') return typeof value === 'number' ? String(value) : undefined;
  if (typeof value !== 'string') return undefined;
  const text = value.trim().toLowerCase();
  if (expected === 'boolean')
    return /^(true|yes|on)$/.test(text) || (/^(false|no|off)$/.test(text) ? false : undefined);
  if (expected !== 'number') return undefined;
  const unit = DURATION_UNITS.get(key);
  return NUMBER.test(text) ? Number(text) : unit && parseDuration(text, unit);
}

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], root);
}

/** Zod's error map, which is the one place that sees the schema beside the value. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys
        .map((key) => notAmong('key', key, Object.keys((issue.inst as z.ZodObject).shape)))
        .join('\n');
    case 'invalid_value':
      return notAmong('value', input, issue.values.map(String));
    case 'invalid_union': {
      const { discriminator } = issue;
      if (discriminator === undefined || !isObject(input)) return undefined;
      const types = (issue.inst as z.ZodDiscriminatedUnion)._zod.propValues[discriminator] ?? [];
      return notAmong(discriminator, input[discriminator], [...types].map(String));
    }
    case 'invalid_type': {
      const isDuration = issue.expected === 'number' && DURATION_UNITS.has(issue.path?.at(-1));
      const expected = isDuration ? DURATION_EXAMPLES : (KINDS[issue.expected] ?? issue.expected);
      return input === undefined
        ? `is missing. Give ${expected}.`
        : `expected ${expected}, not ${quoted(input)}.`;
    }
    default:
      return undefined;
  }
}

function notAmong(noun: string, word: unknown, valid: readonly string[]): string {
  if (typeof word !== 'string') return `expected one of: ${valid.join(', ')}.`;
  return `unknown ${noun} ${quoted(word)}.${didYouMean(word, valid)} Valid here: ${valid.join(', ')}.`;
}

function quoted(value: unknown): string {
  return value === null
    ? 'an empty value'
    : clip(typeof value === 'number' ? String(value) : JSON.stringify(value), 80);
}

function mistakesOf(issue: Issue): Mistake[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  const messages = issue.message.split('\n');
  return issue.keys.map((key, index) => ({ path: [...issue.path, key], message: messages[index] ?? '' }));
}
