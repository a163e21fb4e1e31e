// What the author of an unknown or mistyped field most likely meant.
import { closest } from './suggest';
import { childType, Type } from '../argocd/field-table';
import { formatPath } from '../values/pointer';
import { isTree, Opaque, Path, Value, valueAt } from '../values/value';

/** What other tools call a field. */
const SYNONYMS = new Map([
  ...['revision', 'branch', 'tag', 'version', 'chartVersion'].map((word) => [word, 'targetRevision'] as const),
  ...['repo', 'repository', 'url'].map((word) => [word, 'repoURL'] as const),
  ['cluster', 'name'],
  ['set', 'parameters'],
  ['valuesYaml', 'values'],
  ['autoSync', 'automated'],
  ['options', 'syncOptions'],
  // A plugin's parameter, unlike its variable or a parameter of Helm, has no `value`.
  ['value', 'string'],
]);

/** Sync options that people write as fields of `syncPolicy`. */
const SYNC_OPTIONS = [
  'CreateNamespace',
  'Validate',
  'ServerSideApply',
  'Replace',
  'PruneLast',
  'ApplyOutOfSyncOnly',
  'PrunePropagationPolicy',
];

/** How many levels down to look for the right place of a misplaced field. */
const MAX_STEPS = 4;

export const TYPE_NAMES: Record<Type['kind'], string> = {
  string: 'text',
  integer: 'a whole number',
  boolean: 'true or false',
  'int-or-string': 'a whole number or text',
  list: 'a list',
  map: 'a map',
  struct: 'a map',
  object: 'a map',
  any: 'anything',
};

/** Whether a value has this type, whatever it holds. */
export function fits(value: Value, type: Type): boolean {
  if (value instanceof Opaque) return true;
  switch (type.kind) {
    case 'string':
      return typeof value === 'string';
    case 'boolean':
      return typeof value === 'boolean';
    case 'integer':
      return isInt64(value);
    case 'int-or-string':
      return typeof value === 'string' || isInt64(value);
    case 'list':
      return Array.isArray(value);
    case 'any':
      return true;
    default:
      return isTree(value);
  }
}

function isInt64(value: Value): boolean {
  return Number.isInteger(value) && Math.abs(value as number) < 2 ** 63;
}

/** A manifest field's name, followed by the construct's prop if that is spelled differently. */
export function fieldWithPropName(field: string): string {
  return field === 'repoURL' ? '"repoURL" (repoUrl in props)' : `"${field}"`;
}

export interface TypedValue {
  readonly value: Value | undefined;
  readonly type: Type;
}

/** The fix for an unknown key. `path` leads to the key, and its first `depth` steps to `root`. */
export function unknownFieldFix(root: TypedValue, depth: number, path: Path, value: Value): string {
  const key = String(path.at(-1));
  const ancestors = [root];
  for (const step of path.slice(depth, -1)) {
    const above = ancestors.at(-1)!;
    ancestors.push({ value: valueAt(above.value, [step]), type: childType(above.type, step)! });
  }
  const parent = ancestors.at(-1)!.type;
  const siblings = parent.kind === 'struct' ? [...parent.fields.keys()] : [];

  const same = siblings.find((name) => name.toLowerCase() === key.toLowerCase() || name === SYNONYMS.get(key));
  if (same) return `did you mean ${fieldWithPropName(same)}?`;
  const option =
    siblings.includes('syncOptions') && SYNC_OPTIONS.find((name) => name.toLowerCase() === key.toLowerCase());
  if (option) return `give it in syncOptions, as the option ${option}`;
  const home = nearestLocation(ancestors, path.slice(0, -1), key, value);
  if (home) return `move it to ${home}`;
  const near = closest(key, siblings);
  return near ? `did you mean ${fieldWithPropName(near)}?` : `remove it; the fields here are ${siblings.join(', ')}`;
}

/** The valid field of this name and type that is the fewest levels away from `path`. */
function nearestLocation(ancestors: TypedValue[], path: Path, key: string, value: Value): string | undefined {
  let best: Path | undefined;
  let fewest = Infinity;
  for (let up = 0; up < ancestors.length; up++) {
    const ancestor = ancestors[ancestors.length - 1 - up];
    for (const { steps, type } of locationsOf(key, ancestor.type)) {
      // Prefer a block that the manifest already has. Do not suggest one that is both absent and far away.
      const present = steps.length === 1 || valueAt(ancestor.value, steps.slice(0, 1)) !== undefined;
      const distance = up + steps.length + (present ? 0 : 2);
      if (distance < fewest && (present || up === 0 || ancestor === ancestors[0]) && fits(value, type)) {
        fewest = distance;
        best = [...path.slice(0, path.length - up), ...steps];
      }
    }
  }
  return best && formatPath(best);
}

interface FieldLocation {
  readonly steps: Path;
  readonly type: Type;
}

/** Every field of this name below a struct, nearest first. */
function locationsOf(key: string, root: Type): FieldLocation[] {
  const queue: FieldLocation[] = root.kind === 'struct' ? [{ steps: [], type: root }] : [];
  for (const { steps, type } of queue) {
    if (steps.length >= MAX_STEPS) break;
    if (type.kind === 'list') queue.push({ steps: [...steps, 0], type: type.item });
    for (const [name, field] of type.kind === 'struct' ? type.fields : []) {
      queue.push({ steps: [...steps, name], type: field.type });
    }
  }
  return queue.filter(({ steps }) => steps.at(-1) === key);
}

/** The fix for a value of another type than `type`. */
export function wrongTypeFix(value: Value, type: Type, key: string | number | undefined): string {
  if (value === null) return 'remove the empty item';
  if (type.kind === 'string') {
    // Parsing turns 1.10 into 1.1, so the fix must not suggest the parsed number in quotes.
    if (typeof value === 'number') {
      return 'quote it, with every digit as you wrote it: a number loses the zeros at its ends';
    }
    if (typeof value === 'boolean') return 'quote it';
    if (key === 'values' && isTree(value)) return 'write "values: |" before YAML text, or put the map in valuesObject';
    if (key === 'patch') return 'write "patch: |" before YAML text';
    if (Array.isArray(value) && (key === 'include' || key === 'exclude')) return 'join the globs as "{a,b}"';
    if (isTree(value)) return 'give text; in YAML, quote text that starts with "{" or holds ": "';
  }
  if (key === 'source' && Array.isArray(value)) return 'put a list under sources';
  if (key === 'valuesObject' && typeof value === 'string') return 'put YAML text in values, or drop the "|"';
  if (key === 'automated' && typeof value === 'boolean') return 'write {} to turn it on, or leave it out';
  if (type.kind === 'list' && fits(value, type.item)) return 'make it a list of one item';
  if (
    typeof value === 'string' &&
    (type.kind === 'boolean' ? /^(true|false)$/i : /^-?\d+$/).test(value) &&
    /^(boolean|integer)$/.test(type.kind)
  ) {
    return 'remove the quotes';
  }
  return type.kind === 'struct'
    ? `give a map with some of ${[...type.fields.keys()].join(', ')}`
    : `give ${TYPE_NAMES[type.kind]}`;
}
