// The fields in which two manifests differ. Both are in the form that comparable.ts gives.
import { isDeepStrictEqual } from 'node:util';
import { keepsZero } from '../../argocd/zero-values';
import { evaluate, json } from '../../values/operations';
import { isUnknown, isWhollyUnknown, mayBecome } from '../../values/unknown';
import { contains, isTree, itemsOf, Path, Tree, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';

export interface Difference {
  /** `added` and `missing` are said of the live object. An `unknown` field may differ, but only Terraform can tell. */
  readonly change: 'changed' | 'added' | 'missing' | 'unknown';
  /** It also leads into the text of Helm values. A list index is the live object's, unless the item is missing. */
  readonly path: Path;
  /** What must be written to undo the difference: the field itself, or the list or the text that it is in. */
  readonly unit: Path;
  readonly declared?: Value;
  readonly live?: Value;
  /** The `name` of the innermost list item on the path, such as that of a parameter or a role. */
  readonly item?: string;
}

interface Place {
  readonly path: Path;
  readonly unit?: Path;
  readonly item?: string;
}

/** The fields below which the user chooses the keys, so that an empty map may have a meaning. */
const FREE_FORM_FIELDS = ['values', 'valuesObject', 'elements', 'input'];

/** Each field at or below `path` in which the two values differ. */
export function differences(declared: Value | undefined, live: Value | undefined, path: Path): Difference[] {
  return compare(declared, live, { path });
}

function compare(declared: Value | undefined, live: Value | undefined, place: Place): Difference[] {
  if (isDeepStrictEqual(declared, live)) return [];
  const { path } = place;
  if (isHelmValues(path)) {
    const [ours, theirs] = [declared, live].map(parseValues);
    if (ours && theirs) return compareMaps(ours, theirs, { ...place, unit: place.unit ?? path });
  }
  if (isUnknown(declared)) {
    const mayBeSame = isWhollyUnknown(declared) || mayBecome(declared as string, String(live ?? ''));
    if (mayBeSame) return [{ ...differenceAt(place, declared, live), change: 'unknown' }];
  }
  const sides = [declared, live].filter((side) => side !== undefined);
  if (sides.length === 2 || !mattersIfEmpty(path)) {
    if (sides.every(Array.isArray)) return compareLists(itemsOf(declared), itemsOf(live), place);
    if (sides.every(isTree)) return compareMaps((declared ?? {}) as Tree, (live ?? {}) as Tree, place);
  }
  return isSameScalar(declared, live, path) ? [] : [differenceAt(place, declared, live)];
}

function differenceAt({ path, unit = path, item }: Place, declared?: Value, live?: Value): Difference {
  const change = declared === undefined ? 'added' : live === undefined ? 'missing' : 'changed';
  return { change, path, unit, declared, live, item };
}

/** Whether a field is the text of Helm's inline values. */
export function isHelmValues(path: Path): boolean {
  return path.at(-1) === 'values' && path.at(-2) === 'helm' && !path.includes('valuesObject');
}

/** Nothing, unless the text is one map. */
export function parseValues(text: Value = ''): Tree | undefined {
  if (typeof text !== 'string') return undefined;
  const { documents, error } = parseYaml(text);
  const values = documents[0] ?? {};
  return !error && documents.length <= 1 && isTree(values) ? values : undefined;
}

const isFreeForm = (path: Path): boolean => path.slice(0, -1).some((key) => FREE_FORM_FIELDS.includes(String(key)));

function mattersIfEmpty(path: Path): boolean {
  const [parent, field] = path.filter((key) => typeof key === 'string').slice(-2);
  return isFreeForm(path) || keepsZero(parent, field);
}

/** Terraform turns text into a number or a boolean, and back, as the CRD's schema asks. Helm tells them apart. */
function isSameScalar(declared: Value | undefined, live: Value | undefined, path: Path): boolean {
  if (isFreeForm(path) || [declared, live].some((side) => typeof side === 'object')) return false;
  return String(declared) === String(live) && declared !== undefined && live !== undefined;
}

function compareMaps(declared: Tree, live: Tree, place: Place): Difference[] {
  const known = Object.keys(declared).filter((key) => !isUnknown(key));
  const isOpen = known.length < Object.keys(declared).length;
  const found = [...new Set([...known, ...(isOpen ? [] : Object.keys(live))])].flatMap((key) =>
    compare(valueAt(declared, [key]), valueAt(live, [key]), { ...place, path: [...place.path, key] }),
  );
  return isOpen ? [...found, { ...differenceAt(place, declared, live), change: 'unknown' }] : found;
}

function compareLists(declared: Value[], live: Value[], place: Place): Difference[] {
  const { path } = place;
  const isSet = path.join('.') === 'metadata.finalizers';
  const hasUnknowns = contains(declared, isUnknown);
  const isInLine = (item: Value, index: number): boolean =>
    nameOf(item) === nameOf(live[index]) || nameOf(item) === undefined || nameOf(live[index]) === undefined;
  if (declared.length === live.length && declared.every(isInLine) && (hasUnknowns || !isSet)) {
    return declared.flatMap((item, index) => compare(item, live[index], placeOfItem(place, index, live[index])));
  }
  // One token may stand for any number of items.
  if (declared.some(isWhollyUnknown)) return [{ ...differenceAt(place, declared, live), change: 'unknown' }];
  if (contains(declared.map(keyOf), isUnknown)) return [differenceAt(place, declared, live)];

  const whole = { ...place, unit: place.unit ?? path };
  const [declaredKeys, liveKeys] = [declared, live].map((items) => new Map(items.map((item) => [keyOf(item), item])));
  const found = [
    ...live.flatMap((item, index) => {
      const [counterpart, at] = [declaredKeys.get(keyOf(item)), placeOfItem(whole, index, item)];
      return counterpart === undefined ? [differenceAt(at, undefined, item)] : compare(counterpart, item, at);
    }),
    ...declared.flatMap((item, index) =>
      liveKeys.has(keyOf(item)) ? [] : [differenceAt(placeOfItem(whole, index, item), item)],
    ),
  ];
  // With the same items, it is their order or their number that differs.
  return isSet || found.some(({ change }) => change !== 'unknown') ? found : [differenceAt(place, declared, live)];
}

function placeOfItem(list: Place, index: number, item: Value): Place {
  return { ...list, path: [...list.path, index], item: nameOf(item) ?? list.item };
}

function nameOf(item: Value): string | undefined {
  const name = valueAt(item, ['name']);
  return typeof name === 'string' && !isUnknown(name) ? name : undefined;
}

/** What tells an item from the others of its list. */
function keyOf(item: Value): Value {
  return nameOf(item) ?? evaluate(json(item));
}
