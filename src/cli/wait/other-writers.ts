// Whether the spec in the cluster is still the one that the deploy wrote, and who has changed it if not.
import { isDeepStrictEqual } from 'node:util';
import { DEPLOYED_FIELDS, Difference, differences, SOURCE_FIELDS } from './differences';
import { fieldName, summarize } from './messages';
import { Verdict, WatchedObject } from './verdict';
import { formatPointer, startsWith } from '../../values/pointer';
import { isTree, Path, Tree, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';
import { textAt } from '../render/data';

/** What the deploy wrote. */
export interface Declared {
  readonly manifest: Tree;
  readonly ignoreChanges: Path[];
}

export interface OtherWrites {
  /** Set if what runs is not what the code says. */
  readonly failure?: Verdict;
  /** A line for each field of the sources that the code lacks. */
  readonly notes: string[];
}

/** These also send back fields that others wrote, and then own them if they are inside a list. */
const REWRITERS = ['Terraform', 'argocd-application-controller'];

const IMAGE_LIST = 'argocd-image-updater.argoproj.io/image-list';

export function findOtherWrites(declared: Declared, live: WatchedObject, sensitive: boolean): OtherWrites {
  const isSet = declared.manifest.kind === 'ApplicationSet';
  const specPath = isSet ? ['spec', 'template', 'spec'] : ['spec'];
  const found = [
    ...DEPLOYED_FIELDS.map((field) => [...specPath, field]),
    ...(isSet ? ['generators', 'templatePatch'].map((field) => ['spec', field]) : []),
  ].flatMap((path) => differences(valueAt(declared.manifest, path), valueAt(live, path), path));

  const conflicts: { path: Path; text: string }[] = [];
  const notes: string[] = [];
  for (const difference of found) {
    const { path, isAdded } = difference;
    const managers = managersOf(live, path);
    const isExempt =
      declared.ignoreChanges.some((ignored) => startsWith(path, ignored)) || isFromImageUpdater(live, path, managers);
    const field = describeField(live, difference, managers, sensitive);
    if (!isAdded) {
      if (!isExempt) conflicts.push({ path, text: `${field} is not what this deploy wrote` });
    } else if (SOURCE_FIELDS.some((name) => startsWith(path, [...specPath, name]))) {
      const isConflict = !isExempt && overridesCode(declared.manifest, live, path, specPath);
      if (isConflict) conflicts.push({ path, text: `${field} overrides a value that the code sets` });
      else notes.push(`${field} is in the cluster, and not in the code`);
    }
  }
  if (conflicts.length === 0) return { notes };
  const [{ path }] = conflicts;
  const example = sensitive
    ? 'the field'
    : `"${formatPointer(typeof path.at(-1) === 'number' ? path.slice(0, -1) : path)}"`;
  return {
    notes,
    failure: {
      state: 'failed',
      reason: summarize([...new Set(conflicts.map(({ text }) => text))], '; '),
      advice: `Undo that change and deploy again, or add ${example} to ignoreChanges to leave it to others.`,
    },
  };
}

/** Such as `spec.source.helm.parameters[0] ("image.tag", set by argocd-server)`. It never shows a value. */
function describeField(
  live: WatchedObject,
  { path, isAdded }: Difference,
  managers: string[],
  sensitive: boolean,
): string {
  const parameter = sensitive ? '' : textAt(live, ...(path.at(-1) === 'value' ? path.slice(0, -1) : path), 'name');
  const writers = isAdded ? managers.filter((manager) => !REWRITERS.includes(manager)) : managers;
  const details = [
    ...(parameter ? [JSON.stringify(parameter)] : []),
    ...(writers.length > 0 ? [`set by ${writers.join(' and ')}`] : []),
  ];
  return fieldName(path, sensitive) + (details.length > 0 ? ` (${details.join(', ')})` : '');
}

/** The field managers of a field. Argo CD's lists are atomic, so whoever owns a list owns all that is in it. */
function managersOf({ metadata }: WatchedObject, path: Path): string[] {
  const index = path.findIndex((key) => typeof key === 'number');
  const keys = (index < 0 ? path : path.slice(0, index)).map((key) => `f:${key}`);
  const owners = (metadata.managedFields ?? []).filter(({ fieldsV1 }) => valueAt(fieldsV1, keys));
  return [...new Set(owners.flatMap(({ manager }) => manager ?? []))];
}

/** Inside `sources`, a rewrite loses the record of who wrote a field. Then Image Updater's annotation must do. */
function isFromImageUpdater({ metadata }: WatchedObject, path: Path, managers: string[]): boolean {
  if (!path.includes('parameters') && !path.includes('images')) return false;
  if (managers.some((manager) => manager.includes('image-updater'))) return true;
  const isWriterLost = path[1] === 'sources' && managers.every((manager) => REWRITERS.includes(manager));
  return isWriterLost && metadata.annotations?.[IMAGE_LIST] !== undefined;
}

/** Whether a field that the code lacks makes Argo CD disregard a value that the code has. */
function overridesCode(manifest: Tree, live: WatchedObject, path: Path, specPath: Path): boolean {
  // Argo CD takes `sources` before `sourceHydrator`, and that before `source`.
  const field = path[specPath.length];
  const has = (name: string): boolean => valueAt(manifest, [...specPath, name]) != null;
  if (!has(String(field))) {
    return field === 'sources' ? has('source') || has('sourceHydrator') : field === 'sourceHydrator' && has('source');
  }

  const helmPath = path.slice(0, path.indexOf('helm') + 1);
  const helm = valueAt(manifest, helmPath);
  if (helmPath.length === 0 || !isTree(helm)) return false;
  const values = helm.valuesObject ?? parseYaml(textAt(helm, 'values')).documents[0];
  if (!isTree(values)) return false;
  switch (path[helmPath.length]) {
    case 'valuesObject':
      // With a `valuesObject`, Argo CD does not read `values` at all.
      return !helm.valuesObject && !isDeepStrictEqual(values, valueAt(live, [...helmPath, 'valuesObject']));
    case 'parameters':
    case 'fileParameters':
      return replacesValue(values, helmKeys(textAt(live, ...path, 'name')), valueAt(live, [...path, 'value']));
    default:
      return false;
  }
}

/** The keys in the name of a Helm parameter, such as `hosts[0].name` or `annotations.example\.com/team`. */
function helmKeys(name: string): string[] {
  return (name.match(/(?:\\.|[^\\.[\]])+/g) ?? []).map((key) => key.replace(/\\(.)/g, '$1'));
}

/** Whether setting `value` at these keys changes or removes anything in `values`. */
function replacesValue(values: Value | undefined, keys: string[], value: Value | undefined): boolean {
  if (values === undefined) return false;
  const isCollection = typeof values === 'object' && values !== null;
  if (keys.length === 0) return isCollection || String(values) !== value;
  return !isCollection || replacesValue(valueAt(values, [keys[0]]), keys.slice(1), value);
}
