// The changes to the resources of one application.
import { isDeepStrictEqual } from 'node:util';
import { differenceOf } from './difference';
import { alignMarks, Marked } from './random';
import { ResourceChange } from './report';
import { Pair } from './sides';
import { withValue } from '../../values/pointer';
import { Tree } from '../../values/value';
import { treeAt } from '../render/data';
import { isFollowed } from '../render/inventory';
import { idOf } from '../render/resources';
import { Conceal, KnownSecrets } from '../render/secrets';

const VERSION_LABELS = ['helm.sh/chart', 'app.kubernetes.io/version', 'chart'];

/** Each resource that differs, with its old form. */
export function pairResources([before = [], after = []]: Pair<Marked[]>): Pair<Tree>[] {
  const [old, current] = [before, after].map((resources) => {
    const byKey = new Map<string, Marked>();
    for (const resource of resources) {
      // Resources with a generated or a random name can share a key.
      let key = JSON.stringify(idOf(resource.marked));
      while (byKey.has(key)) key += '+';
      byKey.set(key, resource);
    }
    return byKey;
  });
  return [...new Set([...current.keys(), ...old.keys()])]
    .map((key): Pair<Tree> => {
      const [one, other] = [old.get(key), current.get(key)];
      return [one && other ? alignMarks(one, other) : one?.marked, other?.marked];
    })
    .filter(([one, other]) => !isDeepStrictEqual(one, other));
}

export function describeResource(pair: Pair<Tree>, secrets: KnownSecrets): ResourceChange {
  const conceal = pair.map((one) => one && secrets.inResource(one)) as Pair<Conceal>;
  const [before, after] = pair;
  const resource = (after ?? before)!;
  const change = before && after ? 'changed' : after ? 'added' : 'removed';
  // A child application has a section of its own.
  const difference = isFollowed(resource) ? { diff: '', hiddenFields: [] } : differenceOf(pair, conceal);
  const versionLabelsOnly =
    before && after && isDeepStrictEqual(withoutVersionLabels(before), withoutVersionLabels(after));
  return { ...idOf(resource), change, ...difference, versionLabelsOnly: versionLabelsOnly || undefined };
}

/** The labels of a pod template stay, since a change to them restarts the pods. */
function withoutVersionLabels(resource: Tree): Tree {
  const labels = Object.entries(treeAt(resource, 'metadata', 'labels')).filter(
    ([key]) => !VERSION_LABELS.includes(key),
  );
  return withValue(resource, ['metadata', 'labels'], Object.fromEntries(labels));
}
