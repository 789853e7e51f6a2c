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

/** ` Did you mean "x"?`, or nothing if no candidate is near enough for the word to be a slip for it. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const [guess] = nearest(word, candidates, 1);
  if (guess === undefined) return '';
  const edits = distance(word.slice(0, 100).toLowerCase(), guess.toLowerCase());
  return edits < Math.max(word.length, guess.length) / 2 ? ` Did you mean "${guess}"?` : '';
}
