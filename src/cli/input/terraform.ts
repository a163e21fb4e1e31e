// The object that a Terraform resource manages, from its arguments in a configuration or in a plan.
import { Declared, isArgoObject, withoutStamps } from './declared';
import { isUnknown } from './spec';
import { API_VERSION } from '../../argocd/application';
import { isTree, Tree, Value } from '../../values/value';
import { Memo } from '../io/tasks';
import { documentsIn, listAt, textAt } from '../render/data';

export const RESOURCE_TYPES = ['kubernetes_manifest', 'kubectl_manifest', 'kubernetes_secret_v1', 'kubernetes_secret'];

/** The field manager of the resource that only waits for an object. */
const WAIT_MANAGER = 'cdktf-argocd-wait';

export interface TerraformResource {
  readonly type: string;
  readonly address: string;
  readonly origin: string;
  readonly values: Tree;
}

/** Parsed YAML by its text. The two sides of a diff have most of theirs in common. */
export type Bodies = Memo<Value | undefined>;

/** Nothing, if the resource is none of Argo CD's objects. */
export function objectOf({ type, address, origin, values }: TerraformResource, bodies: Bodies): Declared | undefined {
  if (values.field_manager === WAIT_MANAGER) return undefined;
  const manifest = manifestOf(type, values, address, bodies);
  const sensitive = listAt(values, 'sensitive_fields').includes('spec');
  if (isArgoObject(manifest)) return { manifest: withoutStamps(manifest), origin, address, sensitive };
  if (!isUnknown(manifest)) return undefined;

  // Only its address says what it is.
  const kind = /application_?set/i.test(address)
    ? 'ApplicationSet'
    : /application/i.test(address)
      ? 'Application'
      : undefined;
  return kind
    ? { manifest: { apiVersion: API_VERSION, kind, metadata: { name: address }, spec: manifest! }, origin, address }
    : undefined;
}

function manifestOf(type: string, values: Tree, address: string, bodies: Bodies): Value | undefined {
  if (type === 'kubernetes_manifest') return values.manifest;
  if (type === 'kubectl_manifest') {
    const body = textAt(values, 'yaml_body');
    return /^\(.*\)$/.test(body) ? body : bodies.get([body], () => documentsIn(body, address)[0]);
  }
  const [metadata] = [values.metadata].flat();
  const secret: Tree = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: values.data ?? {} };
  return isTree(metadata) ? secret : undefined;
}
