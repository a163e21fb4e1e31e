// Two ways of writing one thing are no change.
import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { withPlainData } from './difference';
import { Pair } from './sides';
import { sourcesOf } from '../../argocd/application';
import { prune } from '../../argocd/zero-values';
import { withValue } from '../../values/pointer';
import { isTree, Manifest, Path, put, Tree, Value, valueAt } from '../../values/value';
import { isArgoObject } from '../input/declared';
import { listAt, stringsIn, textAt, treeAt } from '../render/data';
import { Entry } from '../render/inventory';
import { withParsedValues } from '../render/secrets';

const WAVE_PATH = ['metadata', 'annotations', 'argocd.argoproj.io/sync-wave'];

const DEFAULT_SYNC_OPTIONS = [
  'ApplyOutOfSyncOnly=false',
  'ClientSideApplyMigration=true',
  'CreateNamespace=false',
  'FailOnSharedResource=false',
  'Force=false',
  'PruneLast=false',
  'PrunePropagationPolicy=foreground',
  'Replace=false',
  'RespectIgnoreDifferences=false',
  'ServerSideApply=false',
  'SkipDryRunOnMissingResource=false',
  'Validate=true',
];

/** A project's lists in which the order means nothing. */
const PROJECT_SETS = [
  'sourceRepos',
  'sourceNamespaces',
  'destinations',
  'clusterResourceWhitelist',
  'clusterResourceBlacklist',
  'namespaceResourceWhitelist',
  'namespaceResourceBlacklist',
];

/** A source's lists whose items are told apart by name. */
const NAMED_LISTS = [
  ['helm', 'parameters'],
  ['helm', 'fileParameters'],
  ['plugin', 'env'],
  ['kustomize', 'replicas'],
];

/** The lists whose items keep their places in the standard form. */
const ORDERED_LISTS = ['sources', 'generators', 'roles'];

/** The old document, written as the new one wherever both mean the same. A diff of the two has only real changes. */
export function respell(before: Tree, after: Tree): Tree {
  if (isDeepStrictEqual(before, after)) return after;
  return align([before, after, standardForm(before), standardForm(after)]) as Tree;
}

/**
 * The manifests of one object, with Helm's values as a map and a Secret's data as text, and the old one respelled. The
 * two have one namespace, although one may leave it out.
 */
export function comparableManifests(pair: Pair<Entry>): Pair<Tree> {
  const [before, after] = pair.map((entry) => entry && withPlainData(withParsedValues(entry.manifest)));
  if (!before || !after) return [before, after];
  // A folder of manifests puts a project into an early wave, which means nothing to Terraform.
  const isInFolderAndStack = after.kind === 'AppProject' && Boolean(pair[0]!.resource) !== Boolean(pair[1]!.resource);
  const same = [['metadata', 'namespace'], ...(isInFolderAndStack ? [WAVE_PATH] : [])];
  const old = same.reduce((result, at) => withValue(result, at, valueAt(after, at)), before);
  return [respell(old, after), after];
}

export function meansTheSame(before: Tree, after: Tree): boolean {
  return isDeepStrictEqual(respell(before, after), after);
}

/** `forms` has the old and the new value, and then the standard form of each. */
function align(forms: (Value | undefined)[], name = ''): Value | undefined {
  const [before, after, oldMeaning, newMeaning] = forms;
  if (isDeepStrictEqual(oldMeaning, newMeaning)) return after;
  const child = (key: string | number): Value | undefined =>
    align(
      forms.map((form) => valueAt(form, [key])),
      String(key),
    );
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length && ORDERED_LISTS.includes(name)) {
    return before.map((_, index) => child(index)!);
  }
  // Helm's values are a map in the standard form, whichever field holds them.
  if (!isTree(before) || !isTree(after) || before.valuesObject || after.valuesObject) return before;
  const result: Tree = {};
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const value = child(key);
    if (value !== undefined) put(result, key, value);
  }
  return result;
}

function standardForm(document: Tree): Tree {
  const metadata = Object.entries(treeAt(document, 'metadata')).filter(([, value]) => !isEmpty(value));
  const tidied = { ...document, metadata: Object.fromEntries(metadata) };
  if (!isArgoObject(document)) return tidied;

  let result: Tree = withParsedValues(tidied);
  const change = (at: Path, edit: (value: Value) => Value | undefined): void => {
    const value = valueAt(result, at);
    if (value !== undefined && value !== null) result = withValue(result, at, edit(value));
  };
  const changeList = (at: Path, edit: (items: Value[]) => Value[]): void =>
    change(at, (value) => (Array.isArray(value) ? edit(value) : value));

  changeList(['metadata', 'finalizers'], asSet);
  for (const list of PROJECT_SETS) changeList(['spec', list], (items) => asSet(items.map(withoutEmptyText)));
  listAt(result, 'spec', 'roles').forEach((_, index) =>
    changeList(['spec', 'roles', index, 'policies'], (lines) =>
      lines.map((line) => (typeof line === 'string' ? line.replace(/, */g, ', ') : line)),
    ),
  );
  // A generator's template is left alone, since a default there overrides the set's own template.
  for (const spec of [['spec'], ['spec', 'template', 'spec']]) {
    changeList([...spec, 'syncPolicy', 'syncOptions'], standardOptions);
    for (const { source, path: inner } of sourcesOf(valueAt(result, spec))) {
      const at = [...spec, ...inner];
      for (const list of NAMED_LISTS) changeList([...at, ...list], byName);
      change([...at, 'helm', 'values'], (values) => (isEmpty(values) ? undefined : values));
      // Build variables give these two fields as they are written.
      if (source.chart || source.plugin || JSON.stringify(source).includes('ARGOCD_APP_SOURCE')) continue;
      change([...at, 'targetRevision'], (revision) => (revision === 'HEAD' ? undefined : revision));
      change([...at, 'path'], (name) => (name && typeof name === 'string' ? path.posix.join(name, '.') : name));
    }
  }
  return prune(result as Manifest);
}

function isEmpty(value: Value): boolean {
  return value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}

function withoutEmptyText(item: Value): Value {
  return isTree(item) ? Object.fromEntries(Object.entries(item).filter(([, value]) => value !== '')) : item;
}

function asSet(items: Value[]): Value[] {
  const keyOf = (item: Value): string => JSON.stringify(isTree(item) ? Object.entries(item).sort() : item);
  return sortedBy([...new Map(items.map((item) => [keyOf(item), item])).values()], keyOf);
}

/** Of two options with one name the first may count, so those keep their order. */
function standardOptions(items: Value[]): Value[] {
  const options = [...new Set(stringsIn(items))];
  const nameOf = (option: string): string => option.split('=')[0];
  const isDefault = (option: string): boolean =>
    DEFAULT_SYNC_OPTIONS.includes(option) && options.filter((other) => nameOf(other) === nameOf(option)).length === 1;
  return sortedBy(
    options.filter((option) => !isDefault(option)),
    nameOf,
  );
}

/** The order counts where one item sets a part of another, as `image.tag` does of `image`. */
function byName(items: Value[]): Value[] {
  const names = new Set(items.map((item) => textAt(item, 'name')));
  const isPart = (name: string): boolean =>
    [...name.matchAll(/[.[]/g)].some(({ index }) => names.has(name.slice(0, index)));
  return [...names].some(isPart) ? items : sortedBy(items, (item) => textAt(item, 'name'));
}

function sortedBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...items].sort((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
}
