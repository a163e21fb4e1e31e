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
    const distance =
      Math.abs(candidate.length - word.length) > 6
        ? Infinity
        : editDistance(plainWord, plain(candidate), bestDistance - 1);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/**
 * How many insertions, deletions, changes and swaps of neighbours turn `a` into `b`, or infinity if that is more than
 * `limit`.
 */
function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return Infinity;
  if (a === b) return 0;
  let same = 0;
  while (a[same] === b[same]) same++;
  const skips = [
    [1, 0],
    [0, 1],
    [1, 1],
  ];
  if (a[same] === b[same + 1] && a[same + 1] === b[same]) skips.push([2, 2]);
  return 1 + Math.min(...skips.map(([inA, inB]) => editDistance(a.slice(same + inA), b.slice(same + inB), limit - 1)));
}

/** The fix that offers a guess, or `otherwise` if there is none. */
export function didYouMean(guess: string | undefined, otherwise: string): string {
  return guess === undefined ? otherwise : `did you mean "${guess}"?`;
}
