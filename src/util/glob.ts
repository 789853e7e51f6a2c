export type Matcher = (text: string) => boolean;

/** Compiles a pattern in which `*` matches any text. Matching never backtracks. */
export function glob(pattern: string): Matcher {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return (text) => text === pattern;
  return (text) => {
    if (!text.endsWith(last) || !text.startsWith(first)) return false;
    let position = first.length;
    for (const part of middle) {
      const found = text.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return position <= text.length - last.length;
  };
}
