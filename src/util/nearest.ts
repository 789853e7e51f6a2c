import { distance } from 'fastest-levenshtein';

/** The candidates that are closest in spelling to a word, closest first. */
export function nearest(word: string, candidates: Iterable<string>, count = 3): string[] {
  const typed = word.slice(0, 100).toLowerCase();
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, distance: distance(typed, candidate.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}
