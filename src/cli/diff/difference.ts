// The unified diff of two documents, with their secrets hidden.
import { isDeepStrictEqual } from 'node:util';
import { structuredPatch } from 'diff';
import { stringify } from 'yaml';
import { RANDOM } from './random';
import { Difference } from './report';
import { Pair } from './sides';
import { formatPath } from '../../values/pointer';
import { Path, Tree, Value, valueAt } from '../../values/value';
import { mapLeaves } from '../render/data';
import { secretData } from '../render/given-values';
import { Conceal, HIDDEN } from '../render/secrets';

/**
 * Past this many changed lines, the search for the shortest diff takes too long, and all lines are shown as replaced.
 */
const MAX_EDITS = 2000;

/** A Secret in one form, whether it was written with `data` or `stringData`. Any other resource stays as it is. */
export function withPlainData(resource: Tree): Tree {
  const { data: _data, stringData: _stringData, ...rest } = resource;
  return resource.kind === 'Secret' ? { ...rest, data: secretData(resource) } : resource;
}

/** A field that is secret on one side is hidden on both. */
export function differenceOf(pair: Pair<Tree>, conceal: Pair<Conceal>): Difference {
  if (isDeepStrictEqual(pair[0], pair[1])) return { diff: '', hiddenFields: [] };
  const hiddenFields = new Set<string>();
  const concealOn = (side: number, leaf: Value | undefined, path: Path): Value | undefined =>
    leaf === undefined || leaf === RANDOM || (typeof leaf === 'object' && leaf !== null)
      ? leaf
      : conceal[side]!(leaf, path);

  const shownOn = (side: number, own: Value, path: Path): Value => {
    const otherPath = counterpartOf(path, pair[side], pair[1 - side]);
    const other = otherPath && valueAt(pair[1 - side], otherPath);
    const [ownShown, otherShown] = [concealOn(side, own, path)!, otherPath && concealOn(1 - side, other, otherPath)];
    const isHidden = own !== RANDOM && (ownShown === HIDDEN || otherShown === HIDDEN);
    const shown = isHidden ? HIDDEN : ownShown;
    if (shown === own || own === other || !pair[1 - side]) return shown;

    const looksAlike = isHidden ? other !== undefined && other !== RANDOM : shown === otherShown;
    if (looksAlike || !isDeepStrictEqual(maskedLines(own, shown), maskedLines(other, otherShown))) {
      hiddenFields.add(formatPath(path));
    }
    // Two masks that look alike would make no line of the diff.
    return looksAlike ? `${shown} ${side ? 'new' : 'old'}` : shown;
  };
  const [before, after] = pair.map(
    (document, side) => document && mapLeaves(document, (leaf, path) => shownOn(side, leaf, path)),
  );
  return { diff: hunksOf(toYaml(before), toYaml(after)), hiddenFields: [...hiddenFields] };
}

/** The same field on the other side, where an item of a list that has a name, such as a variable, may have moved. */
function counterpartOf(path: Path, own: Value | undefined, other: Value | undefined): Path | undefined {
  const result: (string | number)[] = [];
  for (const key of path) {
    own = valueAt(own, [key]);
    const name = valueAt(own, ['name']);
    const hasName = (item: Value | undefined): boolean => valueAt(item, ['name']) === name;
    const otherKey =
      Array.isArray(other) && typeof name === 'string' && !hasName(valueAt(other, [key]))
        ? other.findIndex(hasName)
        : key;
    if (otherKey === -1) return undefined;
    other = valueAt(other, [otherKey]);
    result.push(otherKey);
  }
  return result;
}

/** The lines of a value that are not shown as they are. */
function maskedLines(value: Value | undefined, shown: Value | undefined): string[] {
  const shownLines = new Set(String(shown).split('\n'));
  return String(value)
    .split('\n')
    .filter((line) => !shownLines.has(line));
}

/** Unlike the library's own writer, this keeps any text of several lines on several lines. */
function toYaml(document: Value | undefined): string {
  return document
    ? stringify(document, { sortMapEntries: true, lineWidth: 0, aliasDuplicateObjects: false, compat: 'yaml-1.1' })
    : '';
}

function hunksOf(before: string, after: string): string {
  const [oldLines, newLines] = [before, after].map((text) => text.split('\n').slice(0, -1));
  const patch =
    before && after
      ? structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITS })
      : undefined;
  const hunks = patch?.hunks ?? [
    {
      oldStart: before ? 1 : 0,
      oldLines: oldLines.length,
      newStart: after ? 1 : 0,
      newLines: newLines.length,
      lines: [...oldLines.map((line) => `-${line}`), ...newLines.map((line) => `+${line}`)],
    },
  ];
  return hunks
    .map(
      (hunk) =>
        `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join('\n')}\n`,
    )
    .join('');
}
