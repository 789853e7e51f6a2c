/** Makes a test of whether each word of `search` is somewhere in an item's texts, in any case. */
export function searchFor(search = ''): (...texts: (string | number | undefined)[]) => boolean {
  const words = [...new Set(search.toLowerCase().match(/\S+/g))];
  return (...texts) => {
    if (words.length === 0) return true;
    const text = texts.join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
}
