// Marks Helm's random and time-dependent values. They are found by rendering twice and not by their fields' names,
// so that no real change is taken for one.
import { mapChildren, Path, Tree, Value, valueAt } from '../../values/value';
import { mapLeaves } from '../render/data';

export const RANDOM = '(random)';

/** A time, or a run of the characters that passwords, hashes and base64 are made of. */
const WORD = /(\d{4}-\d\d-\d\d[T _-]\d[\w:.+-]*(?: [+-]\d{4} \w+(?: m=\S+)?)?|\d\d:\d\d[\w:.+]*|[\w+/=.]+)/;

const PEM_BLOCK = /-----BEGIN [A-Z ]+-----[\s\w+/=]+-----END [A-Z ]+-----/g;

/** The first rendering, with a mark in each place where the second differs. */
export function markRandom(first: Value, second: Value | undefined): Value {
  if (typeof first === 'object' && first !== null) {
    return mapChildren(first, (child, key) => markRandom(child, valueAt(second, [key])));
  }
  if (first === second) return first;
  return typeof first === 'string' && typeof second === 'string'
    ? markText(markPem(first, second), markPem(second, first))
    : RANDOM;
}

/** Some lines of two generated certificates are equal by chance, so a block counts as a whole. */
function markPem(text: string, other: string): string {
  return text.replace(PEM_BLOCK, (block) => (other.includes(block) ? block : RANDOM));
}

/** Only the words that differ are marked, so that a real change in the same file or URL still shows. */
function markText(first: string, second: string): string {
  const [lines, otherLines] = [first.split('\n'), second.split('\n')];
  if (lines.length !== otherLines.length) return markBetweenCommonLines(lines, otherLines);
  return lines
    .map((line, index) => {
      const [parts, others] = [line.split(WORD), otherLines[index].split(WORD)];
      const hasSameShape =
        parts.length === others.length && parts.every((part, at) => at % 2 === 1 || part === others[at]);
      return hasSameShape
        ? parts.map((part, at) => (part === others[at] ? part : markWord(part, others[at]))).join('')
        : RANDOM;
    })
    .filter((line, index, all) => line.trim() !== RANDOM || all[index - 1]?.trim() !== RANDOM)
    .join('\n');
}

/** Base64 has slashes too, so a path or a host is told from it only by whole parts that stay the same. */
function markWord(first: string, second: string): string {
  if (/[:-]/.test(first)) return RANDOM;
  const [parts, others] = [first, second].map((word) => word.split(/([/.]|=(?=\w))/));
  const start = parts.findIndex((part, at) => part !== others[at]);
  const end = [...parts].reverse().findIndex((part, at) => part !== others.at(-1 - at));
  if (start < 0 || end < 0) return RANDOM;
  return [parts.slice(0, start), parts.slice(parts.length - end)]
    .map((same) => (same.some((part) => /\w/.test(part)) ? same.join('') : ''))
    .join(RANDOM);
}

/** A generated key may have a line more or less. */
function markBetweenCommonLines(lines: string[], otherLines: string[]): string {
  const others = new Set(otherLines);
  const marked = lines.map((line) => (others.has(line) ? line : `${/^\s*/.exec(line)![0]}${RANDOM}`));
  return marked.filter((line, index) => line.trim() !== RANDOM || marked[index - 1]?.trim() !== RANDOM).join('\n');
}

/** A resource as it was rendered, and with its random values marked. */
export interface Marked {
  readonly plain: Tree;
  readonly marked: Tree;
  /**
   * The resource as it renders without randomness, or `null` if it does not. Only an application with random values
   * and changed inputs has this.
   */
  readonly repeatable?: Tree | null;
}

/** The random fields that look the same on both sides, although what they are made from has changed, or may have. */
export function fieldsThatMayChange(before: Marked, after: Marked): Path[] {
  if (before.repeatable === undefined || after.repeatable === undefined) return [];
  const aligned = alignMarks(before, after);
  const fields: Path[] = [];
  mapLeaves(after.marked, (leaf, path) => {
    if (leaf === valueAt(after.plain, path) || leaf !== valueAt(aligned, path)) return leaf;
    const [old, current] = [before, after].map(({ repeatable }) => valueAt(repeatable, path));
    if (old === undefined || old !== current) fields.push(path);
    return leaf;
  });
  return fields;
}

/**
 * The old resource, with the new one's value wherever the two differ only in how much of a value turned out to be
 * random.
 */
export function alignMarks(before: Marked, after: Marked): Tree {
  return mapLeaves(before.marked, (leaf, path) => {
    const other = valueAt(after.marked, path);
    if (other === undefined || typeof other === 'object') return leaf;
    const bothRandom =
      [leaf, other].includes(RANDOM) && String(leaf).includes(RANDOM) && String(other).includes(RANDOM);
    // A clock may tick between two of the renderings and not between the others.
    return bothRandom || valueAt(before.plain, path) === valueAt(after.plain, path) ? other : leaf;
  }) as Tree;
}
