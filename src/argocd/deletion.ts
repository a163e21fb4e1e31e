// Which of an application's resources Argo CD deletes: when a sync prunes, and when the application itself is deleted.
import { CASCADE_FINALIZERS, isAutomated, SYNC_WAVE } from './application';
import { isUnknown } from '../values/unknown';
import { itemsOf, Tree, Value, valueAt } from '../values/value';

const HOOK = 'argocd.argoproj.io/hook';
const HELM_HOOK = 'helm.sh/hook';
const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

const SYNC_PHASES = ['PreSync', 'Sync', 'PostSync', 'SyncFail'];
const HELM_SYNC_PHASES = ['pre-install', 'pre-upgrade', 'post-install', 'post-upgrade'];

/** `prunable` waits for someone to sync with prune, and `unconfirmed` for someone to confirm the deletion. */
export type Removal = 'deleted' | 'prunable' | 'unconfirmed' | 'kept';

/** What a change leaves an application to do. */
export interface PendingSync {
  readonly spec: Value | undefined;
  /** The resources that it has now. */
  readonly wanted: Tree[];
  /** Those of them that are new or differ. */
  readonly changed: Tree[];
  /** The resources that it no longer has. */
  readonly dropped: Tree[];
}

/** Whether deleting an application deletes its resources. Nothing, if that is not known until apply. */
export function cascades(application: Tree): boolean | undefined {
  const finalizers = [valueAt(application, ['metadata', 'finalizers'])].flat();
  if (finalizers.some((finalizer) => CASCADE_FINALIZERS.includes(finalizer as string))) return true;
  return finalizers.some(isUnknown) ? undefined : false;
}

/** Whether a resource runs at some point of a sync, and is no part of what Argo CD compares. */
export function isHook(resource: Tree): boolean {
  if (annotationOf(resource, HOOK) !== undefined) return !isSkipped(resource);
  return ![undefined, 'crd-install'].includes(annotationOf(resource, HELM_HOOK));
}

/** Whether a resource is part of a sync. Helm's tests never are, nor the hooks of a deletion. */
export function isApplied(resource: Tree): boolean {
  if (!isHook(resource)) return !isSkipped(resource);
  return hasAny(resource, HOOK, SYNC_PHASES) || hasAny(resource, HELM_HOOK, HELM_SYNC_PHASES);
}

/** Whether a resource is in the cluster after a sync, unlike a hook that is cleaned up. */
export function isLeftBySync(resource: Tree): boolean {
  const isCleanedUp =
    hasAny(resource, `${HOOK}-delete-policy`, ['HookSucceeded']) ||
    hasAny(resource, `${HELM_HOOK}-delete-policy`, ['hook-succeeded']);
  return isApplied(resource) && !(isHook(resource) && isCleanedUp);
}

/** Whether a resource goes when an application that cascades is deleted. */
export function goesWithApplication(resource: Tree, spec: Value | undefined): boolean {
  const isKept = optionOf('Delete', resource, spec) === 'false';
  return !isKept && !isDefinition(resource) && !listIn(resource, 'helm.sh/resource-policy').includes('keep');
}

/** Whether the deletion of an application that cascades waits for a confirmation. One resource holds up all of them. */
export function deletionNeedsConfirmation(resources: Tree[], spec: Value | undefined): boolean {
  return resources.some(
    (resource) =>
      isLeftBySync(resource) &&
      goesWithApplication(resource, spec) &&
      ['Delete', 'Prune'].some((name) => optionOf(name, resource, spec) === 'confirm'),
  );
}

/** What a sync does to each resource that the application has dropped. */
export function pruning({ spec, wanted, changed, dropped }: PendingSync): Map<Tree, Removal> {
  const extra = dropped.filter((resource) => isLeftBySync(resource) && !isHook(resource) && !isDefinition(resource));
  const isOutOfSync =
    changed.some((resource) => !isHook(resource)) ||
    extra.some((resource) => !listIn(resource, 'argocd.argoproj.io/compare-options').includes('IgnoreExtraneous'));
  const isOn = (flag: string): boolean => Boolean(valueAt(spec, ['syncPolicy', 'automated', flag]));
  const mayStart = isOn('allowEmpty') || wanted.some((resource) => !isHook(resource));
  const prunesByItself = isAutomated(spec) && isOn('prune') && isOutOfSync && mayStart;

  // A resource that needs a confirmation holds up all that would be pruned in the same step.
  const stepOf = (resource: Tree): string =>
    `${Number(annotationOf(resource, SYNC_WAVE)) || 0} ${optionOf('PruneLast', resource, spec) === 'true'}`;
  const heldUp = new Set(extra.filter((resource) => optionOf('Prune', resource, spec) === 'confirm').map(stepOf));

  const removals = new Map(dropped.map((resource): [Tree, Removal] => [resource, 'kept']));
  for (const resource of extra.filter((one) => optionOf('Prune', one, spec) !== 'false')) {
    removals.set(resource, !prunesByItself ? 'prunable' : heldUp.has(stepOf(resource)) ? 'unconfirmed' : 'deleted');
  }
  return removals;
}

/** What a set's `applicationsSync` lets its controller do to an application that exists. */
export function setMay(action: 'update' | 'delete', set: Tree): boolean {
  const policy = valueAt(set, ['spec', 'syncPolicy', 'applicationsSync']);
  return policy !== 'create-only' && policy !== (action === 'update' ? 'create-delete' : 'create-update');
}

/** Argo CD does not mark a CRD as an application's, and so never deletes one. */
export function isDefinition({ apiVersion, kind }: Tree): boolean {
  return kind === 'CustomResourceDefinition' && String(apiVersion).startsWith('apiextensions.k8s.io/');
}

/** The sync options in a resource's annotation. */
export function syncOptionsIn(resource: Tree): string[] {
  return listIn(resource, SYNC_OPTIONS);
}

function isSkipped(resource: Tree): boolean {
  return listIn(resource, HOOK).join() === 'Skip';
}

/** The resource's own option comes before the application's. */
function optionOf(name: string, resource: Tree, spec: Value | undefined): string | undefined {
  const options = [...syncOptionsIn(resource), ...itemsOf(valueAt(spec, ['syncPolicy', 'syncOptions']))];
  return options
    .map(String)
    .find((option) => option.startsWith(`${name}=`))
    ?.slice(name.length + 1);
}

function annotationOf(resource: Tree, key: string): string | undefined {
  return valueAt(resource, ['metadata', 'annotations', key])?.toString();
}

function hasAny(resource: Tree, key: string, values: string[]): boolean {
  return listIn(resource, key).some((one) => values.includes(one));
}

function listIn(resource: Tree, key: string): string[] {
  return (annotationOf(resource, key) ?? '').split(',').map((item) => item.trim());
}
