import { distance } from 'fastest-levenshtein';

/**
 * The candidate that `word` is most likely a misspelling of, if any is close. Case, dashes, underscores and spaces do
 * not count.
 */
export function closest(word: string, candidates: Iterable<string>, maxDistance = 3): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  const plainWord = plain(word);
  let best: string | undefined;
  let bestDistance = Math.min(maxDistance, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > 6) continue;
    const mistakes = mistakesBetween(plainWord, plain(candidate));
    if (mistakes < bestDistance) [best, bestDistance] = [candidate, mistakes];
  }
  return best;
}

/** The edit distance, but that two swapped letters, as in `evn` for `env`, are one mistake. */
function mistakesBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join('') === [...b].sort().join('') ? 1 : edits;
}

/** The fix that offers a guess, or `otherwise` if there is none. */
export function didYouMean(guess: string | undefined, otherwise: string): string {
  return guess === undefined ? otherwise : `did you mean "${guess}"?`;
}
