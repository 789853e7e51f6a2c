import { glob } from '../../util/glob.js';
import { compareText } from '../../util/lists.js';

/** A name, and the action or type of resource that it goes with. */
export type Named = readonly [kind: string, name: string];

/** Gives a name as it is if it was the same in both clean runs, and else a pattern with `*` for what is generated. */
export type StableName = (kind: string, name: string) => string;

export function learnNames(first: readonly Named[], second: readonly Named[]): StableName {
  const others = byKind(second);
  const learned = new Map(
    [...byKind(first)].map(([kind, names]) => [kind, learnKind(names, others.get(kind) ?? new Set())]),
  );
  return (kind, name) => learned.get(kind)?.(name) ?? name;
}

function byKind(named: readonly Named[]): Map<string, Set<string>> {
  const kinds = new Map<string, Set<string>>();
  for (const [kind, name] of named) kinds.set(kind, (kinds.get(kind) ?? new Set<string>()).add(name));
  return kinds;
}

function learnKind(
  first: ReadonlySet<string>,
  second: ReadonlySet<string>,
): (name: string) => string | undefined {
  const longestFirst = (a: string, b: string): number => b.length - a.length || compareText(a, b);
  const partners = [...second].filter((name) => !first.has(name));
  const patterns: string[] = [];
  const patternFor = (name: string): string | undefined => patterns.find((pattern) => glob(pattern)(name));
  for (const name of [...first].sort(longestFirst)) {
    if (second.has(name) || patternFor(name)) continue;
    const [closest] = partners.flatMap((partner) => commonPattern(name, partner) ?? []).sort(longestFirst);
    if (closest === undefined) continue;
    patterns.push(closest);
    patterns.sort(longestFirst);
  }
  return (name) => (first.has(name) && second.has(name) ? name : patternFor(name));
}

function commonPattern(a: string, b: string): string | undefined {
  const [ours, theirs] = [a.split('/'), b.split('/')];
  if (ours.length !== theirs.length) return undefined;
  return ours.map((segment, index) => segmentPattern(segment, theirs[index] ?? '')).join('/');
}

/** Works on whole words, since two random words share letters by chance. */
function segmentPattern(a: string, b: string): string {
  if (a === b) return a;
  const [ours, theirs] = [a.split(/([^a-z\d])/i), b.split(/([^a-z\d])/i)];
  const shortest = Math.min(ours.length, theirs.length);
  let head = 0;
  let tail = 0;
  while (head < shortest - 1 && ours[head] === theirs[head]) head++;
  while (head + tail < shortest - 1 && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const start = ours.slice(0, head).join('');
  // In a time such as `2026-01-31-09-30-05`, the numbers before the one that changed will change too.
  const isTime = /^[\dTZ]+$/i.test(ours[head] ?? '');
  return `${isTime ? start.replace(/(?<![a-z\d])([\dT]{2,}[^a-z\d])+$/i, '') : start}*${ours.slice(ours.length - tail).join('')}`;
}
