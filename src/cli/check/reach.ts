// Which applications a change can give a finding although it leaves them as they are. A diff renders no others.
import { isDeepStrictEqual } from 'node:util';
import { Installations } from './installations';
import { RenderedApplication } from './judge';
import { Tree, Value, valueAt } from '../../values/value';
import { renderedSources } from '../render/application';
import { listAt, stringsIn, textAt } from '../render/data';
import { Entry } from '../render/inventory';
import { idOf, keyOf } from '../render/resources';

/** Hundreds of applications may share a namespace or a chart. `check` compares them all. */
const MAX_NEIGHBOURS = 20;

/** Whether a project may refuse a resource that it used to permit. */
export function mayRefuseMore(before: Tree | undefined, after: Tree): boolean {
  if (!before) return false;
  const onlyIn = (one: Tree, other: Tree, list: string): Value[] =>
    listAt(one, 'spec', list).filter(
      (item) => !listAt(other, 'spec', list).some((kept) => isDeepStrictEqual(item, kept)),
    );
  const [had, has] = [before, after].map((project) => valueAt(project, ['spec', 'namespaceResourceWhitelist']));
  const lost = ['clusterResourceWhitelist', 'destinations', ...(has ? ['namespaceResourceWhitelist'] : [])];
  return (
    Boolean(has && !had) ||
    lost.some((list) => onlyIn(before, after, list).length > 0) ||
    ['clusterResourceBlacklist', 'namespaceResourceBlacklist'].some((list) => onlyIn(after, before, list).length > 0) ||
    stringsIn(onlyIn(after, before, 'destinations')).some((pattern) => pattern.startsWith('!'))
  );
}

/**
 * The candidates that are likely to have a resource which an application gains: they deploy into its namespace or, if
 * it has none, from the same chart or folder.
 */
export function neighboursOf<T extends Entry>(
  applications: RenderedApplication[],
  entries: T[],
  isCandidate: (entry: T) => boolean,
): T[] {
  const installations = new Installations({ entries, liveOf: () => undefined });
  const marksOf = (entry: Entry, namespace: string): string[] =>
    (namespace ? [namespace] : sourceNamesOf(entry)).map((mark) => `${installations.destinationOf(entry)} ${mark}`);
  const wanted = new Set(
    applications.flatMap(({ entry, resources, resourcesBefore = [] }) => {
      const had = new Set(resourcesBefore.map(keyOf));
      const namespaces = resources.filter((one) => !had.has(keyOf(one))).map((one) => idOf(one).namespace);
      return [...new Set(namespaces)].flatMap((namespace) => marksOf(entry, namespace));
    }),
  );
  const isNear = (entry: Entry): boolean =>
    [textAt(entry.manifest, 'spec', 'destination', 'namespace'), '']
      .flatMap((namespace) => marksOf(entry, namespace))
      .some((mark) => wanted.has(mark));
  return wanted.size === 0 ? [] : entries.filter(isCandidate).filter(isNear).slice(0, MAX_NEIGHBOURS);
}

function sourceNamesOf({ manifest }: Entry): string[] {
  return renderedSources(manifest.spec)
    .filter(({ chart, path }) => chart || path)
    .map(({ repoURL, chart, path }) => JSON.stringify([repoURL, chart, path]));
}
