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
import { conceal, IsSecret, secretData } from '../render/secrets';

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
export function differenceOf(pair: Pair<Tree>, secrets: Pair<IsSecret>): Difference {
  if (isDeepStrictEqual(pair[0], pair[1])) return { diff: '', hiddenFields: [] };
  const isSecretOn = (side: number, path: Path): boolean => {
    const leaf = valueAt(pair[side], path);
    if (leaf === undefined || leaf === RANDOM || (typeof leaf === 'object' && leaf !== null)) return false;
    return Boolean(secrets[side]?.(leaf, path));
  };
  const shown = pair.map(
    (document) =>
      document && conceal(document, (leaf, path) => leaf !== RANDOM && (isSecretOn(0, path) || isSecretOn(1, path))),
  );

  const hiddenFields = new Set<string>();
  const marked = shown.map(
    (document, side) =>
      document &&
      mapLeaves(document, (leaf, path) => {
        const [own, other] = [valueAt(pair[side], path), valueAt(pair[1 - side], path)];
        if (leaf === own || own === other || !pair[1 - side]) return leaf;
        hiddenFields.add(formatPath(path));
        // Two masks that look alike would make no line of the diff.
        return leaf === valueAt(shown[1 - side], path) ? `${leaf} ${side ? 'new' : 'old'}` : leaf;
      }),
  );
  return { diff: hunksOf(toYaml(marked[0]), toYaml(marked[1])), hiddenFields: [...hiddenFields] };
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
