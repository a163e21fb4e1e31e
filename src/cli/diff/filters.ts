// `--selector` and `--ignore`. They change what is shown, and never what is found to be deleted.
import { exactRow } from '../../argocd/application-set/row';
import { select } from '../../argocd/application-set/selector';
import { parsePointer } from '../../values/pointer';
import { isUnknown } from '../../values/unknown';
import { contains, isTree, Path, put, Tree, Value, valueAt } from '../../values/value';
import { treeAt } from '../render/data';
import { Entry, isChosen } from '../render/inventory';

/** A field of each resource of a kind. `*` stands for any kind, key or index. */
export interface IgnoredField {
  readonly kind: string;
  readonly keys: string[];
}

export interface Filters {
  /** The names given with `--app`. */
  readonly apps?: string[];
  /** As the `matchExpressions` of a label selector. */
  readonly selector?: Tree[];
  readonly ignore?: IgnoredField[];
}

const REQUIREMENT = /^(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([\w.,\s-]*)\))?$/;

/** A selector as kubectl takes it. Nothing, if it is malformed. */
export function parseSelector(text: string): Tree[] | undefined {
  const expressions: Tree[] = [];
  for (const part of text.split(/,(?![^(]*\))/)) {
    const [, not, key, sign, value, word, list] = REQUIREMENT.exec(part.trim()) ?? [];
    const comparison = sign ?? word;
    if (!key || (not && comparison)) return undefined;
    const operator = comparison ? (/^(!=|notin)$/.test(comparison) ? 'NotIn' : 'In') : not ? 'DoesNotExist' : 'Exists';
    expressions.push({ key, operator, values: (value ?? list)?.split(',').map((item) => item.trim()) ?? [] });
  }
  return expressions;
}

/** Nothing, if the text is not `KIND:POINTER`. */
export function parseIgnoredField(text: string): IgnoredField | undefined {
  const [, kind, pointer] = /^(\w+|\*):(.*)$/s.exec(text) ?? [];
  const keys = kind ? parsePointer(pointer) : undefined;
  return keys && { kind: kind.toLowerCase(), keys };
}

/** A label that is not known until apply may match, so its object is shown. */
export function isSelected(entry: Entry, { apps = [], selector }: Filters): boolean {
  if (!isChosen(entry, apps)) return false;
  const labels = valueAt(entry.manifest, ['metadata', 'labels']);
  if (!selector || contains(labels, isUnknown)) return true;
  return select([exactRow(treeAt(labels))], { matchExpressions: selector }, () => {}).length > 0;
}

/** The old document, with each ignored field as the new one has it. */
export function withIgnoredFields(before: Tree, after: Tree, fields: IgnoredField[] = []): Tree {
  return pointersFor(after, fields).reduce((result, keys) => takeOver(result, after, keys) as Tree, before);
}

export function isIgnored(document: Tree, path: Path, fields: IgnoredField[] = []): boolean {
  return pointersFor(document, fields).some((keys) => keys.every((key, at) => key === '*' || key === String(path[at])));
}

/** A diff has a Secret's `stringData` in its `data`. */
function pointersFor(document: Tree, fields: IgnoredField[]): string[][] {
  return fields
    .filter(({ kind }) => kind === '*' || kind === String(document.kind).toLowerCase())
    .map(({ keys }) => (document.kind === 'Secret' && keys[0] === 'stringData' ? ['data', ...keys.slice(1)] : keys));
}

function takeOver(before: Value | undefined, after: Value | undefined, keys: string[]): Value | undefined {
  if (keys.length === 0) return after;
  const [wanted, ...rest] = keys;
  const child = (key: string | number): Value | undefined => {
    const old = valueAt(before, [key]);
    return wanted === '*' || wanted === String(key) ? takeOver(old, valueAt(after, [key]), rest) : old;
  };
  if (Array.isArray(before)) {
    // An item that is added or removed is a change, unless the item itself is ignored.
    const length = Math.max(before.length, Array.isArray(after) && rest.length === 0 ? after.length : 0);
    return Array.from({ length }, (_, index) => child(index)).filter((item) => item !== undefined);
  }
  if (before !== undefined && !isTree(before)) return before;
  const result: Tree = {};
  for (const key of new Set([...Object.keys(treeAt(before)), ...Object.keys(treeAt(after))])) {
    const value = child(key);
    if (value !== undefined) put(result, key, value);
  }
  // A map that held only the ignored field goes with it.
  return Object.keys(result).length === 0 && (before === undefined || after === undefined) ? undefined : result;
}
