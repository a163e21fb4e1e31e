// The changes to the resources of one application.
import { isDeepStrictEqual } from 'node:util';
import { differenceOf } from './difference';
import { IgnoredField, isIgnored, withIgnoredFields } from './filters';
import { alignMarks, fieldsThatMayChange, Marked } from './random';
import { ResourceChange } from './report';
import { Pair } from './sides';
import { respell } from './spelling';
import { formatPath, withValue } from '../../values/pointer';
import { Path, Tree } from '../../values/value';
import { stringsIn, treeAt } from '../render/data';
import { isFollowed } from '../render/inventory';
import { idOf } from '../render/resources';
import { Conceal, KnownSecrets } from '../render/secrets';

const VERSION_LABELS = ['helm.sh/chart', 'app.kubernetes.io/version', 'chart'];

/** What Kustomize appends to a generated name, or a checksum that a chart appends. */
const HASH_SUFFIX = /-([2456789bcdfghkmt]{10}|(?=\d*[a-f])[\da-f]{6,64})$/;

/** The old and the new form of a resource, and its random fields that may change. */
export type ResourcePair = [...Pair<Tree>, mayChange: Path[]];

/** Each resource that differs, or may. */
export function pairResources([before = [], after = []]: Pair<Marked[]>, ignored?: IgnoredField[]): ResourcePair[] {
  const [old, current] = [before, after].map((resources) => {
    const byKey = new Map<string, Marked>();
    const counts = new Map<string, number>();
    for (const resource of resources) {
      // Resources with a generated or a random name can share an id.
      const id = JSON.stringify(idOf(resource.marked));
      counts.set(id, (counts.get(id) ?? 0) + 1);
      byKey.set(id + counts.get(id), resource);
    }
    return byKey;
  });
  followRenames(old, current);
  return [...new Set([...current.keys(), ...old.keys()])]
    .map((key): ResourcePair => {
      const [one, other] = [old.get(key), current.get(key)];
      if (!one || !other) return [one?.marked, other?.marked, []];
      const aligned = withIgnoredFields(respell(alignMarks(one, other), other.marked), other.marked, ignored);
      const mayChange = fieldsThatMayChange(one, other).filter((path) => !isIgnored(other.marked, path, ignored));
      return [aligned, other.marked, mayChange];
    })
    .filter(([one, other, mayChange]) => mayChange.length > 0 || !isDeepStrictEqual(one, other));
}

/** Gives a ConfigMap or a Secret with a hash in its name the key of the one that takes its place. */
function followRenames(old: Map<string, Marked>, current: Map<string, Marked>): void {
  const [removed, added] = [keysByStem(old, current), keysByStem(current, old)];
  if (removed.size === 0) return;
  const texts = new Set([...current.values()].flatMap(({ plain }) => stringsIn(plain)));
  for (const [stem, [key, ...others]] of removed) {
    const successors = added.get(stem) ?? [];
    const resource = old.get(key)!;
    // One that is still in use has not been replaced.
    if (others.length > 0 || successors.length !== 1 || texts.has(idOf(resource.plain).name)) continue;
    old.delete(key);
    old.set(successors[0], resource);
  }
}

/** The keys of the hash-named resources that the other side lacks, by their ids without the hash. */
function keysByStem(side: Map<string, Marked>, other: Map<string, Marked>): Map<string, string[]> {
  const keys = new Map<string, string[]>();
  for (const [key, { marked }] of side) {
    const { group, kind, namespace, name } = idOf(marked);
    if (other.has(key) || group || !['ConfigMap', 'Secret'].includes(kind) || !HASH_SUFFIX.test(name)) continue;
    const stem = JSON.stringify([kind, namespace, name.replace(HASH_SUFFIX, '')]);
    keys.set(stem, [...(keys.get(stem) ?? []), key]);
  }
  return keys;
}

export function describeResource([before, after, mayChange]: ResourcePair, secrets: KnownSecrets): ResourceChange {
  const pair: Pair<Tree> = [before, after];
  const conceal = pair.map((one) => one && secrets.inResource(one)) as Pair<Conceal>;
  const resource = (after ?? before)!;
  const change = before && after ? 'changed' : after ? 'added' : 'removed';
  // A child application has a section of its own.
  const difference = isFollowed(resource) ? { diff: '', hiddenFields: [] } : differenceOf(pair, conceal);
  const versionLabelsOnly =
    before &&
    after &&
    mayChange.length === 0 &&
    isDeepStrictEqual(withoutVersionLabels(before), withoutVersionLabels(after));
  const oldName = idOf(before ?? resource).name;
  return {
    ...idOf(resource),
    change,
    renamedFrom: oldName === idOf(resource).name ? undefined : oldName,
    ...difference,
    mayChange: mayChange.length ? mayChange.map((path) => secrets.inMessage(formatPath(path))) : undefined,
    onlyMayChange: isDeepStrictEqual(before, after) || undefined,
    versionLabelsOnly: versionLabelsOnly || undefined,
  };
}

/** The labels of a pod template stay, since a change to them restarts the pods. */
function withoutVersionLabels(resource: Tree): Tree {
  const labels = Object.entries(treeAt(resource, 'metadata', 'labels')).filter(
    ([key]) => !VERSION_LABELS.includes(key),
  );
  return withValue(resource, ['metadata', 'labels'], Object.fromEntries(labels));
}
