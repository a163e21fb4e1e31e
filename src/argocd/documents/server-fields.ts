// What the API server and Argo CD write into an object. If the manifest declared any of it, no plan would be empty.
import { Finding } from '../../findings/finding';
import { withValue } from '../../values/pointer';
import { itemsOf, Manifest, Path, valueAt } from '../../values/value';
import { Node, nodeAt, plainValue, textAt } from '../../yaml/node';
import { INCLUDE_RULES } from '../../yaml/rules';
import { generatorsOf } from '../application-set/generators';
import { HOOK_FINALIZER, INSTALLATION_ID, SERVER_METADATA, TRACKING_ID } from '../server-fields';

const DROPPED_METADATA = [...SERVER_METADATA, 'ownerReferences', 'generateName'];
/** Annotations in which kubectl and Argo CD keep their own state. */
const STATE_ANNOTATIONS = [
  'kubectl.kubernetes.io/last-applied-configuration',
  'notified.notifications.argoproj.io',
  INSTALLATION_ID,
  TRACKING_ID,
];
/** What this library's back ends add to an object. They add it again where it is needed. */
const LIBRARY_ANNOTATION = /^cdktf-argocd\/(?:hash(?:-[\da-f]+)?|awaited)$/;
/** Annotations that ask Argo CD to do something once, or that go with such a request. */
const REQUEST_ANNOTATIONS = [
  'refresh',
  'refresh-timestamp',
  'hydrate',
  'hydrate-timestamp',
  'application-set-refresh',
  'deletion-approved',
].map((name) => `argocd.argoproj.io/${name}`);
const GARBAGE_COLLECTOR_FINALIZERS = ['foregroundDeletion', 'orphan'];

/** Whether kubectl, Argo CD or this library's back ends write this annotation for their own use. */
export function isServerAnnotation(key: string): boolean {
  return STATE_ANNOTATIONS.includes(key) || REQUEST_ANNOTATIONS.includes(key) || LIBRARY_ANNOTATION.test(key);
}

/** Whether Argo CD or Kubernetes adds this finalizer by itself. */
export function isServerFinalizer(name: string): boolean {
  return HOOK_FINALIZER.test(name) || GARBAGE_COLLECTOR_FINALIZERS.includes(name);
}

/** Whether the object was exported from a cluster, and not written by hand. */
export function isExport(root: Node): boolean {
  return ['uid', 'resourceVersion', 'creationTimestamp'].some((key) => textAt(root, 'metadata', key));
}

/**
 * Why a field is left out of the manifest, if it is. `state` is what the cluster records about the object. A `request`
 * is what Argo CD acts on and then removes, so a file that sets one gets a warning.
 */
export function serverField(path: Path, node: Node, exported: boolean): 'state' | 'request' | undefined {
  const [top, field, key] = path as string[];
  if (path.length === 1 && top === 'status') return 'state';
  if (path.length === 1 && top === 'operation') return 'request';
  if (exported && path.length === 4 && top === 'spec' && field === 'roles' && path[3] === 'jwtTokens') return 'state';
  if (top !== 'metadata' || path.length > 3) return undefined;
  if (path.length === 2 && DROPPED_METADATA.includes(field)) return 'state';
  if (field === 'annotations' && (STATE_ANNOTATIONS.includes(key) || (exported && LIBRARY_ANNOTATION.test(key)))) {
    return 'state';
  }
  if (field === 'annotations' && REQUEST_ANNOTATIONS.includes(key)) return 'request';
  const finalizer = (field === 'finalizers' && textAt(node)) || '';
  if (HOOK_FINALIZER.test(finalizer)) return 'request';
  return exported && GARBAGE_COLLECTOR_FINALIZERS.includes(finalizer) ? 'state' : undefined;
}

/**
 * Puts back the empty lists that the `argocd` CLI loses. It leaves out an empty `namespaceResourceWhitelist`, which
 * would turn "allow none" into "allow all", but still shows who owns the field. And it prints a list generator's empty
 * `elements` as null.
 */
export function restoreEmptyLists(manifest: Manifest, root: Node): Manifest {
  const whitelist = ['spec', 'namespaceResourceWhitelist'];
  const owners = nodeAt(root, 'metadata', 'managedFields');
  const isOwned = itemsOf(owners && plainValue(owners)).some((owner) =>
    valueAt(owner, ['fieldsV1', ...whitelist.map((key) => `f:${key}`)]),
  );
  if (isOwned && valueAt(manifest, whitelist) === undefined && nodeAt(root, 'spec')?.value instanceof Map) {
    return withValue(manifest, whitelist, []);
  }
  return generatorsOf(manifest.spec)
    .filter(({ kind, fields }) => kind === 'list' && fields.elements === null)
    .reduce((result, { path }) => withValue(result, [...path, 'elements'], []), manifest);
}

export function checkOwner(root: Node): Finding[] {
  const owner = ownerOf(root);
  if (!owner) return [];
  return [
    {
      rule: INCLUDE_RULES.owned,
      path: owner.path,
      problem: `says that ${owner.label} manages this object, which may undo Terraform's changes or delete it`,
      fix: 'include only the owner, or release the object from it first',
    },
  ];
}

function ownerOf(root: Node): { path: Path; label: string } | undefined {
  const references = ['metadata', 'ownerReferences'];
  const reference = nodeAt(root, ...references, 0);
  if (reference) {
    return { path: references, label: `the ${textAt(reference, 'kind') ?? 'object'} ${textAt(reference, 'name')}` };
  }
  const tracking = ['metadata', 'annotations', TRACKING_ID];
  const parent = textAt(root, ...tracking)?.split(':')[0];
  return parent ? { path: tracking, label: `the Application ${parent}` } : undefined;
}
