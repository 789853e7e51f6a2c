export function sumOf<T>(items: Iterable<T>, amount: (item: T) => number | undefined): number {
  let total = 0;
  for (const item of items) total += amount(item) ?? 0;
  return total;
}

/** The first value that occurs twice. */
export function firstDuplicate<T>(values: Iterable<T>): T | undefined {
  const seen = new Set<T>();
  for (const value of values) {
    if (seen.has(value)) return value;
    seen.add(value);
  }
  return undefined;
}

/** Orders text by code unit, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
