// What a deploy does about a field in which the cluster differs from the code. That depends on the back end.
import { isDeepStrictEqual } from 'node:util';
import { Difference } from './differences';
import { APPLIERS, managersOf, TERRAFORM } from './managers';
import { childType, specType, Type } from '../../argocd/field-table';
import { droppableFillers } from '../../terraform/workarounds/empty-blocks';
import { retryHash } from '../../terraform/workarounds/retry-hash';
import { startsWith } from '../../values/pointer';
import { isTree, Manifest, Path, Tree, valueAt } from '../../values/value';
import { REVISION_ANNOTATION } from '../../values/write-only';
import { parseYaml } from '../../yaml/values';
import { Declared, LAST_APPLIED } from '../input/declared';
import { textAt, treeAt } from '../render/data';

/**
 * The providers write some fields only when the code has changed since the last deploy. Only Terraform's state shows
 * whether it has, so without the state such a field is `reverted-if-code-changed`.
 */
export type OnDeploy = 'reverted' | 'kept' | 'reverted-if-code-changed';

export interface OwnedDifference extends Difference {
  readonly managers: string[];
}

export interface Deploy {
  readonly declared: Declared;
  /** The declared manifest, in the form that was compared. */
  readonly manifest: Manifest;
  /** As the API server gives it. */
  readonly live: Tree;
  /** What the code said at the last deploy, in the same form, if that is known. */
  readonly deployed?: Manifest;
  readonly differences: OwnedDifference[];
}

const REVISION = ['metadata', 'annotations', REVISION_ANNOTATION];

/** The answer for each of the differences. */
export function onDeploy(deploy: Deploy): OnDeploy[] {
  const type = deploy.declared.resource?.address.match(/(?:^|\.)(kube\w+)\.[^.[]+(?:\[.*\])?$/)?.[1];
  if (type === 'kubectl_manifest') return onKubectlManifest(deploy);
  const judge = type === 'kubernetes_manifest' ? onKubernetesManifest : type ? onKubernetesSecret : onApply;
  return deploy.differences.map((difference) => judge(difference, deploy));
}

/** It sends the live value of each computed field, and of each field that the code has never had. */
function onKubernetesManifest(difference: OwnedDifference, deploy: Deploy): OnDeploy {
  const { change, path, unit } = difference;
  const { manifest, differences } = deploy;
  if (path[0] === 'metadata') {
    if (change === 'added') return isOnlyBy(difference, [TERRAFORM]) ? 'reverted' : 'kept';
    const computed = path.slice(0, 2);
    const isRewritten = differences.some((other) => startsWith(other.path, computed) && isOnlyBy(other, [TERRAFORM]));
    return isRewritten ? 'reverted' : ifCodeChanged(computed, deploy);
  }
  if (change === 'missing' && isEmptyBlock(path, deploy)) return ifCodeChanged(path, deploy);
  if (change !== 'added' || isInDeclaredUnit(difference, manifest)) return 'reverted';
  if (!isInDeclaredList(unit, manifest)) return isOnlyBy(difference, [TERRAFORM]) ? 'reverted' : 'kept';
  const parent = unit.slice(0, -1);
  const isSentWhole = valueAt(manifest, parent) !== undefined && typeAt(manifest, parent)?.kind !== 'struct';
  return isSentWhole ? 'reverted' : ifCodeChanged(unit, deploy);
}

/** It looks only at the values that the code has. But once it updates the object, it sends all of the manifest. */
function onKubectlManifest(deploy: Deploy): OnDeploy[] {
  const { manifest, differences } = deploy;
  const isNoticed = (difference: OwnedDifference): boolean =>
    difference.change === 'added'
      ? isOnlyBy(difference, [TERRAFORM]) || (isInDeclaredUnit(difference, manifest) && !isFinalizer(difference))
      : !isFinalizer(difference) && !isEmptyBlock(difference.path, deploy);
  const deployed = deploy.deployed ?? (hasHashOfCode(deploy) ? manifest : undefined);
  const onUpdate = differences.some(isNoticed) ? 'reverted' : ifCodeChanged([], { ...deploy, deployed });
  const fillers = fillersOf(deploy);
  return differences.map((difference) => {
    const isSent = isOverwritten(difference, manifest) || fillers.some((path) => startsWith(difference.path, path));
    // Its first apply takes over what "kubectl apply" wrote.
    return isSent || isOnlyBy(difference, [TERRAFORM, 'kubectl-client-side-apply']) ? onUpdate : 'kept';
  });
}

/** It manages the data, the labels and the annotations as wholes, but for the keys of Kubernetes itself. */
function onKubernetesSecret(difference: OwnedDifference, deploy: Deploy): OnDeploy {
  const { change, path } = difference;
  if (path[0] === 'stringData' && isWriteOnly(deploy.manifest)) return onWriteOnlyKey(difference, deploy);
  const isInternal = path[0] === 'metadata' && /^(?!app\.kubernetes\.io\/)[^/]*kubernetes\.io\//.test(String(path[2]));
  return change === 'added' && (isInternal || path[1] === 'finalizers') ? 'kept' : 'reverted';
}

function isWriteOnly(manifest: Manifest): boolean {
  return !['', '0'].includes(textAt(manifest, ...REVISION));
}

/** With `writeOnly` the provider does not read the keys. It sends them when the code changes one, or the revision. */
function onWriteOnlyKey(difference: OwnedDifference, { live, differences }: Deploy): OnDeploy {
  const hasNewRevision = differences.some(({ path }) => startsWith(path, REVISION));
  // The provider also writes the revision. If the live value is the provider's own, it is the code that has changed.
  return hasNewRevision || isOnlyBy(difference, managersOf(live, REVISION)) ? 'reverted' : 'reverted-if-code-changed';
}

/** YAML is applied by kubectl, Helm or a parent application. Each removes a field only if it has applied it before. */
function onApply(difference: OwnedDifference, { manifest, live }: Deploy): OnDeploy {
  if (isOverwritten(difference, manifest) || isOnlyBy(difference, APPLIERS)) return 'reverted';
  const [applied] = parseYaml(textAt(live, 'metadata', 'annotations', LAST_APPLIED)).documents;
  const wasApplied = isFinalizer(difference)
    ? Object.values(treeAt(applied, 'metadata').finalizers ?? []).includes(difference.live)
    : valueAt(applied, difference.unit) !== undefined;
  return wasApplied ? 'reverted' : 'kept';
}

function ifCodeChanged(path: Path, { manifest, deployed }: Deploy): OnDeploy {
  if (!deployed) return 'reverted-if-code-changed';
  return isDeepStrictEqual(valueAt(deployed, path), valueAt(manifest, path)) ? 'kept' : 'reverted';
}

/** Whether the live object has the annotation that the kubectl back end writes for this very manifest. */
function hasHashOfCode({ declared, live }: Deploy): boolean {
  const written = treeAt(retryHash.apply(declared.manifest as Manifest), 'metadata', 'annotations');
  const own = treeAt(declared.manifest, 'metadata', 'annotations');
  return Object.keys(written).some((key) => !(key in own) && key in treeAt(live, 'metadata', 'annotations'));
}

/** Whether an apply of the whole manifest replaces the field. */
function isOverwritten(difference: Difference, manifest: Manifest): boolean {
  if (difference.change !== 'added') return true;
  if (isFinalizer(difference)) return false;
  return isInDeclaredUnit(difference, manifest) || isInDeclaredList(difference.unit, manifest);
}

/** Whether the field is an item of a list that the code has, or is in Helm values that the code has as text. */
function isInDeclaredUnit({ unit }: Difference, manifest: Manifest): boolean {
  return valueAt(manifest, unit) !== undefined;
}

function isInDeclaredList(path: Path, manifest: Manifest): boolean {
  return path.some((_, depth) => Array.isArray(valueAt(manifest, path.slice(0, depth))));
}

/** Whether the field is, or holds nothing but, a block such as `automated: {}`, whose absence no provider notices. */
function isEmptyBlock(path: Path, deploy: Deploy): boolean {
  const value = valueAt(deploy.manifest, path);
  return isTree(value) && fillersOf(deploy).some((filler) => isDeepStrictEqual(filler.slice(0, -1), path));
}

function fillersOf({ manifest, declared }: Deploy): Path[] {
  return droppableFillers(manifest, declared.resource?.ignoreChanges ?? []);
}

const isFinalizer = ({ path }: Difference): boolean => startsWith(path, ['metadata', 'finalizers']);

function isOnlyBy({ managers }: OwnedDifference, names: string[]): boolean {
  return managers.length > 0 && managers.every((manager) => names.includes(manager));
}

function typeAt({ kind }: Manifest, [, ...path]: Path): Type | undefined {
  return path.reduce<Type | undefined>((type, key) => type && childType(type, key), specType(kind));
}
