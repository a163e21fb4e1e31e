// The resources of an application, and how Argo CD tells them apart.
import { listAt, textAt, treeAt } from './data';
import { Tree, Value } from '../../values/value';

/** With no cluster to ask, these are taken to have no namespace: Kubernetes' own, and any named `Cluster...`. */
const CLUSTER_KINDS = new RegExp(
  `^(${[
    'Cluster[A-Z].*',
    'Namespace',
    'Node',
    'PersistentVolume',
    'CustomResourceDefinition',
    'APIService',
    'CSIDriver',
    'CSINode',
    'FlowSchema',
    '(Storage|Priority|Ingress|Runtime|Gateway|VolumeSnapshot|VolumeAttributes|Device)Class',
    'PriorityLevelConfiguration',
    'PodSecurityPolicy',
    '(Mutating|Validating)(WebhookConfiguration|AdmissionPolicy|AdmissionPolicyBinding)',
  ].join('|')})$`,
);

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

/** Such as `Deployment shop/web`. */
export function labelOf({ kind, namespace, name }: Omit<ResourceId, 'group'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/**
 * What a tool has printed as Argo CD applies it: lists unpacked, the destination's namespace filled in, and the last of
 * two alike kept.
 */
export function toResources(documents: Value[], namespace: string): Tree[] {
  const isList = (document: Tree): boolean =>
    Array.isArray(document.items) || (document.items === null && !document.spec && !document.status);
  const resources = documents.flatMap((document) =>
    isList(treeAt(document)) ? listAt(document, 'items') : [document],
  );
  const declaredKinds = resources
    .filter(
      (resource) =>
        textAt(resource, 'kind') === 'CustomResourceDefinition' && textAt(resource, 'spec', 'scope') === 'Cluster',
    )
    .map((definition) => `${textAt(definition, 'spec', 'group')}/${textAt(definition, 'spec', 'names', 'kind')}`);

  return [
    ...new Map(
      resources.map((resource, index): [string, Tree] => {
        const { group, kind, name, namespace: own } = idOf(resource);
        if (!kind) throw new Error(`rendered document ${index + 1} has no kind`);
        const { namespace: _own, ...metadata } = treeAt(resource, 'metadata');
        const finalNamespace =
          CLUSTER_KINDS.test(kind) || declaredKinds.includes(`${group}/${kind}`) ? '' : own || namespace;
        const key = JSON.stringify([group, kind, finalNamespace, metadata.name ? name : index]);
        return [
          key,
          { ...treeAt(resource), metadata: finalNamespace ? { ...metadata, namespace: finalNamespace } : metadata },
        ];
      }),
    ).values(),
  ];
}
