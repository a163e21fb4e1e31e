// The changes to the resources of one application.
import { isDeepStrictEqual } from 'node:util';
import { differenceOf, Pair, withPlainData } from './difference';
import { alignMarks, Marked, markRandom } from './random';
import { ResourceChange } from './report';
import { withValue } from '../../values/pointer';
import { Tree } from '../../values/value';
import { PreparedApplication } from '../render/application';
import { treeAt } from '../render/data';
import { NotRendered } from '../render/errors';
import { isFollowed } from '../render/inventory';
import { idOf } from '../render/resources';
import { IsSecret } from '../render/secrets';

const VERSION_LABELS = ['helm.sh/chart', 'app.kubernetes.io/version', 'chart'];

export const OLD_SIDE = 'before the change: ';

/** Throws an error like this one, marked as one of the old side. */
export function onOldSide(error: Error): never {
  throw new (error instanceof NotRendered ? NotRendered : Error)(OLD_SIDE + error.message);
}

/** Renders both sides. If they differ and Helm is involved, it renders them again to find what is random. */
export async function renderPair(applications: Pair<PreparedApplication>): Promise<Pair<Marked[]>> {
  const render = async (): Promise<Pair<Tree[]>> =>
    // One after the other, so that the two renderings which are compared are the closest in time.
    [
      (await applications[0]?.render().catch(onOldSide))?.map(withPlainData),
      (await applications[1]?.render())?.map(withPlainData),
    ];
  const mark = (resources: Tree[], again: Tree[]): Marked[] =>
    resources.map((plain, index) => ({
      plain,
      marked: again.length === resources.length ? (markRandom(plain, again[index]) as Tree) : plain,
    }));

  const first = await render();
  const mayVary = applications.some((application) => application?.builds.some((build) => build.mayVary));
  const second = mayVary && first[0] && first[1] && !isDeepStrictEqual(first[0], first[1]) ? await render() : first;
  return [second[0] && mark(second[0], first[0]!), first[1] && mark(first[1], second[1]!)];
}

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

export function describeResource(pair: Pair<Tree>, secrets: Pair<IsSecret>): ResourceChange {
  const [before, after] = pair;
  const resource = (after ?? before)!;
  const change = before && after ? 'changed' : after ? 'added' : 'removed';
  // A child application has a section of its own.
  const difference = isFollowed(resource) ? { diff: '', hiddenFields: [] } : differenceOf(pair, secrets);
  const versionLabelsOnly =
    before && after && isDeepStrictEqual(withoutVersionLabels(before), withoutVersionLabels(after));
  return { ...idOf(resource), change, ...difference, versionLabelsOnly: versionLabelsOnly || undefined };
}

/** Those of a pod template count as a real change, since they restart the pods. */
function withoutVersionLabels(resource: Tree): Tree {
  const labels = Object.entries(treeAt(resource, 'metadata', 'labels')).filter(
    ([key]) => !VERSION_LABELS.includes(key),
  );
  return withValue(resource, ['metadata', 'labels'], Object.fromEntries(labels));
}
