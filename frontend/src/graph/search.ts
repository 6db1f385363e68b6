/** Words by weight: its names, other words for it, and its description. */
export interface Searchable {
  names: string[];
  keywords?: string[];
  description?: string[];
}

/** Hangul is taken apart, so that a syllable still being composed already matches. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[._-]+/g, " ")
    .trim();
}

function closeness(texts: string[], word: string): number {
  const scores = texts.map(fold).map((text) => {
    if (text === word) return 4;
    if (text.startsWith(word)) return 3;
    if (text.includes(` ${word}`)) return 2;
    // Korean words are compounded without spaces; in English, "if" is not in "classify".
    return /[^ -~]/.test(word) && text.replaceAll(" ", "").includes(word) ? 1 : 0;
  });
  return Math.max(0, ...scores);
}

function score(item: Searchable, query: string): number {
  const of = (word: string) =>
    Math.max(
      closeness(item.names, word) * 10,
      closeness(item.keywords ?? [], word) * 8,
      closeness(item.description ?? [], word),
    );
  const words = query.split(/\s+/).map(of);
  return of(query) * 2 + (words.includes(0) ? 0 : words.reduce((sum, each) => sum + each) / words.length);
}

/** Best first; ties keep their order. */
export function search<T extends Searchable>(items: T[], query: string): T[] {
  const folded = fold(query);
  if (!folded) return items;
  return items
    .map((item) => ({ item, score: score(item, folded) }))
    .filter((found) => found.score > 0)
    .sort((a, b) => b.score - a.score)
    .map((found) => found.item);
}
