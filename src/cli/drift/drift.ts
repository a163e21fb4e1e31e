// The one comparison of a declared object with the live one.
import { comparable, withoutAdditions } from './comparable';
import { describeDifferences, DriftedField } from './describe';
import { Difference, differences } from './differences';
import { managersOf, REWRITERS, TERRAFORM } from './managers';
import { OnDeploy, onDeploy } from './on-deploy';
import { prune } from '../../argocd/zero-values';
import { startsWith, withValue } from '../../values/pointer';
import { isUnknown } from '../../values/unknown';
import { Manifest, Path, Tree, Value, valueAt } from '../../values/value';
import { Declared } from '../input/declared';
import { listAt } from '../render/data';

export type { DriftedField } from './describe';

export interface Drift {
  /** Each field in which the cluster differs. They hold no secret. */
  readonly fields: DriftedField[];
  /** The names of the fields that are not known until apply, and so were not compared. */
  readonly unknown: string[];
  /** The live object as an author would write it, secrets included. */
  readonly before: Tree;
  /** `before` with the declared value of each field that the deploy reverts, or may. All else keeps its live value. */
  readonly after: Tree;
}

const COMPARED_FIELDS: Path[] = [
  ...['labels', 'annotations', 'finalizers'].map((field) => ['metadata', field]),
  ...['spec', 'stringData', 'type', 'immutable'].map((field) => [field]),
];

/**
 * `live` is the object as the API server gives it, with `managedFields`. `deployed` is the manifest in Terraform's
 * state, for a caller that has a plan.
 */
export function findDrift(declared: Declared, live: Tree, deployed?: Tree): Drift {
  const manifest = comparable(declared.manifest);
  const before = withoutAdditions(comparable(live), manifest, (path) => managersOf(live, path));
  const ignored = (declared.resource?.ignoreChanges ?? []).map(([root, ...rest]) => [
    root === 'data' ? 'stringData' : root,
    ...rest,
  ]);
  const isIgnored = ({ path }: Difference): boolean => ignored.some((prefix) => startsWith(path, prefix));
  const all = COMPARED_FIELDS.flatMap((path) => differences(valueAt(manifest, path), valueAt(before, path), path)).map(
    (difference): Difference => (isTakenOver(difference, live) ? { ...difference, change: 'changed' } : difference),
  );
  const [unknown, known] = [true, false].map((wanted) =>
    all.filter((difference) => !isIgnored(difference) && (difference.change === 'unknown') === wanted),
  );
  const owned = known.map((one) => ({ ...one, managers: managersOf(live, ownedPath(one), one.live ?? one.declared) }));
  const answers = onDeploy({
    declared,
    manifest,
    live,
    deployed: deployed && comparable(deployed),
    differences: owned,
  });
  const judged = owned.map((difference, index) => ({ ...difference, onDeploy: answers[index] }));
  return {
    ...describeDifferences({ ...declared, manifest }, before, judged, unknown),
    before,
    after: afterDeploy(before, manifest, judged),
  };
}

/** Whatever value Terraform gave a field that is unknown here, it no longer owns it once someone has changed it. */
function isTakenOver({ change, path, unit, declared }: Difference, live: Tree): boolean {
  const hasOwnManager = path.length === unit.length && path.every((key) => typeof key === 'string');
  if (change !== 'unknown' || !hasOwnManager || !isUnknown(declared)) return false;
  const managers = managersOf(live, path);
  const isByOthers = managers.length > 0 && !managers.some((manager) => REWRITERS.includes(manager));
  return isByOthers && managersOf(live, ['spec']).includes(TERRAFORM);
}

/** The API server knows nothing of the keys in a text. */
function ownedPath({ path, unit }: Difference): Path {
  return typeof path[unit.length] === 'string' ? unit : path;
}

function afterDeploy(live: Manifest, declared: Manifest, judged: (Difference & { onDeploy: OnDeploy })[]): Tree {
  const reverted = judged.filter((difference) => difference.onDeploy !== 'kept');
  if (reverted.length === 0) return live;
  return prune(
    reverted.reduce(
      (result, difference) => withValue(result, difference.unit, revertedValue(difference, result, declared)),
      live,
    ),
  );
}

/** Each finalizer comes and goes by itself. */
function revertedValue(difference: Difference, live: Manifest, declared: Manifest): Value | undefined {
  const { path, unit } = difference;
  if (unit.join('.') !== 'metadata.finalizers' || path.length === unit.length) return valueAt(declared, unit);
  const others = listAt(live, ...unit).filter((name) => name !== difference.live);
  return difference.declared === undefined ? others : [...others, difference.declared];
}
