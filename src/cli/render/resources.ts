// The resources of an application, and how Argo CD tells them apart.
import type { ServedKind } from './argo-settings';
import { listAt, textAt, treeAt } from './data';
import { BUILT_IN_KINDS } from '../../argocd/built-in-kinds';
import { withValue } from '../../values/pointer';
import { Tree, Value } from '../../values/value';

/** Kubernetes' own kinds that have no namespace, with those of its older and newer versions. */
const BUILT_IN_CLUSTER_KINDS = new Set([
  ...BUILT_IN_KINDS.filter(({ namespaced }) => !namespaced).map(({ group, kind }) => `${group}/${kind}`),
  'admissionregistration.k8s.io/MutatingAdmissionPolicy',
  'admissionregistration.k8s.io/MutatingAdmissionPolicyBinding',
  'certificates.k8s.io/ClusterTrustBundle',
  'policy/PodSecurityPolicy',
]);

export function isClusterScopedBuiltIn(group: string, kind: string): boolean {
  return BUILT_IN_CLUSTER_KINDS.has(`${group}/${kind}`);
}

export interface ResourceId {
  readonly group: string;
  readonly kind: string;
  /** Empty for a resource of the whole cluster. */
  readonly namespace: string;
  readonly name: string;
}

export function idOf(resource: Value): ResourceId {
  return {
    group: textAt(resource, 'apiVersion').replace(/\/?[^/]*$/, ''),
    kind: textAt(resource, 'kind'),
    namespace: textAt(resource, 'metadata', 'namespace'),
    name: textAt(resource, 'metadata', 'name') || textAt(resource, 'metadata', 'generateName'),
  };
}

/** The same for two forms of one live resource. */
export function keyOf(resource: Value): string {
  return JSON.stringify(idOf(resource));
}

/** Such as `Deployment shop/web`. */
export function labelOf({ kind, namespace, name }: Omit<ResourceId, 'group'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/**
 * What a tool has printed as Argo CD applies it: lists unpacked, the destination's namespace filled in, and the last of
 * two alike kept. A kind whose scope is not known is taken to have a namespace.
 */
export function toResources(documents: Value[], namespace: string, served: ServedKind[] = []): Tree[] {
  const isList = (document: Tree): boolean =>
    Array.isArray(document.items) || (document.items === null && !document.spec && !document.status);
  const resources = documents.flatMap((document) =>
    isList(treeAt(document)) ? listAt(document, 'items') : [document],
  );
  const otherKinds = clusterScopedKinds(resources);
  for (const { group, kind, namespaced } of served) if (!namespaced) otherKinds.add(`${group}/${kind}`);

  return [
    ...new Map(
      resources.map((resource, index): [string, Tree] => {
        const { group, kind, name, namespace: own } = idOf(resource);
        if (!kind) throw new Error(`rendered document ${index + 1} has no kind`);
        const { namespace: _own, ...metadata } = treeAt(resource, 'metadata');
        const isClusterScoped = [BUILT_IN_CLUSTER_KINDS, otherKinds].some((kinds) => kinds.has(`${group}/${kind}`));
        const finalNamespace = isClusterScoped ? '' : own || namespace;
        const key = JSON.stringify([group, kind, finalNamespace, metadata.name ? name : index]);
        return [
          key,
          { ...treeAt(resource), metadata: finalNamespace ? { ...metadata, namespace: finalNamespace } : metadata },
        ];
      }),
    ).values(),
  ];
}

/** The kind of a CRD's resources, as `group/kind`. */
export function kindDefinedBy(definition: Value): string {
  return `${textAt(definition, 'spec', 'group')}/${textAt(definition, 'spec', 'names', 'kind')}`;
}

/** The kinds, as `group/kind`, that have no namespace by a CRD among these resources. */
export function clusterScopedKinds(resources: Value[]): Set<string> {
  return new Set(
    resources
      .filter((one) => textAt(one, 'kind') === 'CustomResourceDefinition' && textAt(one, 'spec', 'scope') === 'Cluster')
      .map(kindDefinedBy),
  );
}

/** A resource without its namespace, if it is of one of these kinds. */
export function withScope(resource: Tree, clusterScoped: Set<string>): Tree {
  const { group, kind } = idOf(resource);
  return clusterScoped.has(`${group}/${kind}`) ? withValue(resource, ['metadata', 'namespace'], undefined) : resource;
}
