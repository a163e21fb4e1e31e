// The object that a Terraform resource manages, from its arguments in a configuration or in a plan.
import { asAuthored, Declared, isArgoObject, isClusterSecret, UNKNOWN_KIND } from './declared';
import { isUnknown, unknown } from '../../values/unknown';
import { isTree, Tree, Value } from '../../values/value';
import { parseYaml } from '../../yaml/values';
import { listAt, stringsIn, textAt, treeAt } from '../render/data';

export const RESOURCE_TYPES = ['kubernetes_manifest', 'kubectl_manifest', 'kubernetes_secret_v1', 'kubernetes_secret'];

/** The field manager of the resource that only waits for an object. */
const WAIT_MANAGER = 'cdktf-argocd-wait';

/** The resource that applies one of the library's objects a second time. */
export const REAPPLY_ADDRESS = /(^|\.)kubectl_manifest\.reapply_/;

const ARGO_API_OR_LABEL = /argoproj\.io\/(v1alpha1|secret-type)/;
/** In YAML, JSON or HCL, with or without quotes. */
const LITERAL_API_VERSION = /\bapiVersion\\*"?\s*[:=]\s*\\*["']?([\w.-]+\/)?v\d/;

export type FoundObject = Pick<Declared, 'manifest' | 'sensitive' | 'problem'>;

/**
 * Nothing, if the resource is none of Argo CD's objects. `code` is its text in the configuration, which may say more
 * than its values where those are unknown.
 */
export function objectOf(type: string, address: string, values: Tree, code?: string): FoundObject | undefined {
  if (values.field_manager === WAIT_MANAGER || (values.apply_only === true && REAPPLY_ADDRESS.test(address))) {
    return undefined;
  }
  const manifest = manifestOf(type, address, values);
  const sensitive = listAt(values, 'sensitive_fields').includes('spec');
  if (isArgoObject(manifest)) return { manifest: asAuthored(manifest), sensitive };

  const { apiVersion, kind, metadata } = isTree(manifest) ? manifest : ({} as Tree);
  const secretType = kind === 'Secret' ? [metadata, textAt(metadata, 'labels')] : [];
  if (isTree(manifest) && ![apiVersion, kind, ...secretType].some(isUnknown)) return undefined;
  const text = code ?? stringsIn(values.yaml_body).join();
  return mayHoldArgoObject(type, text)
    ? unreadable(address, code ?? '', 'its manifest is not known until apply')
    : undefined;
}

/** Whether a resource that cannot be read may be one of Argo CD's objects, going by its text. */
export function mayHoldArgoObject(type: string, code: string): boolean {
  if (code.includes(WAIT_MANAGER)) return false;
  return ARGO_API_OR_LABEL.test(code) || (type.endsWith('_manifest') && !LITERAL_API_VERSION.test(code));
}

/** Stands for an object that cannot be read, so that it is named. It changes when its code does. */
export function unreadable(address: string, code: string, reason: string, identity?: Tree): FoundObject {
  const metadata = { ...(identity ? treeAt(identity, 'metadata') : { name: address }), finalizers: unknown() };
  const manifest = { kind: UNKNOWN_KIND, ...identity, metadata, spec: unknown(code || undefined) };
  return { manifest, problem: { status: 'not-rendered', reason } };
}

/** Nothing, for YAML that cannot be parsed. */
function manifestOf(type: string, address: string, values: Tree): Value | undefined {
  if (type === 'kubernetes_manifest') return values.manifest;
  if (type === 'kubectl_manifest') {
    const { documents, error } = parseYaml(textAt(values, 'yaml_body'));
    const [manifest] = error ? [] : documents;
    const { override_namespace: namespace } = values;
    if (!namespace || !isTree(manifest)) return manifest;
    return { ...manifest, metadata: { ...treeAt(manifest, 'metadata'), namespace } };
  }
  const [metadata] = [values.metadata ?? {}].flat();
  const keys = values.data_wo_revision
    ? { stringData: writeOnlyKeys(metadata, `${address} ${values.data_wo_revision}`) }
    : { stringData: values.data ?? {}, ...(isTree(values.binary_data) && { data: values.binary_data }) };
  return { apiVersion: 'v1', kind: 'Secret', metadata, ...keys };
}

/** A plan has none of a write-only Secret's keys. What stands for them changes with `version`, as they may. */
function writeOnlyKeys(metadata: Value, version: string): Tree {
  const readBySets = isClusterSecret({ metadata }) ? ['name', 'server', 'project'] : [];
  return Object.fromEntries([unknown(), ...readBySets].map((key) => [key, unknown(`${version} ${key}`)]));
}
