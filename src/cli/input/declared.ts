// The objects that a PATH or a plan declares, without what the library writes only for Terraform's sake.
import { isUnknown } from './spec';
import { sourcesOf } from '../../argocd/application';
import { generatorsOf, saysSomething } from '../../argocd/application-set/generators';
import { withValue } from '../../values/pointer';
import { isTree, Tree, Value, valueAt } from '../../values/value';
import { listAt, textAt, treeAt } from '../render/data';
import { Problem } from '../render/errors';

export const SECRET_TYPE_LABEL = 'argocd.argoproj.io/secret-type';

const ARGO_KINDS = ['Application', 'ApplicationSet', 'AppProject'];
const STAMPED_ANNOTATION = /^(cdktf-argocd\/(hash|awaited)|kubectl\.kubernetes\.io\/last-applied-configuration)/;
const STAMPED_NAME = /^tf-[0-9a-f]{16}$/;

export interface Declared {
  readonly manifest: Tree;
  /** Its file, or its stack and provider. It tells objects of one name apart, which belong to different Argo CDs. */
  readonly origin: string;
  /** Its Terraform address. */
  readonly address?: string;
  /** Whether its values must stay out of the output. */
  readonly sensitive?: boolean;
  /** Text that is known to be secret, in whichever field it stands. */
  readonly secrets?: string[];
  readonly problem?: Problem;
  /** What a plan does with the live object, where the manifests do not show it. */
  readonly action?: 'forget' | 'destroy';
}

export interface Input {
  readonly objects: Declared[];
  /** The addresses that Terraform is told to forget without deleting anything. */
  readonly forgotten: string[];
  /** What the user should know about how the input was read. */
  readonly notes: string[];
}

/** Whether a document is an Application, an ApplicationSet, an AppProject, or a Secret that Argo CD reads. */
export function isArgoObject(document: Value | undefined): document is Tree {
  const kind = textAt(document, 'kind');
  if (kind === 'Secret') return SECRET_TYPE_LABEL in treeAt(document, 'metadata', 'labels');
  return ARGO_KINDS.includes(kind) && textAt(document, 'apiVersion').startsWith('argoproj.io/');
}

/** A manifest as its author meant it: without hashes, padding, explicit defaults and the server's fields. */
export function withoutStamps({ status: _status, operation: _operation, ...written }: Tree): Tree {
  const { name, namespace, labels, finalizers, annotations } = treeAt(written, 'metadata');
  const kept = isTree(annotations)
    ? Object.fromEntries(Object.entries(annotations).filter(([key]) => !STAMPED_ANNOTATION.test(key)))
    : annotations;
  const metadata = Object.entries({ name, namespace, labels, finalizers, annotations: kept }).filter(
    ([, value]) => value && Object.keys(value).length,
  );
  let manifest: Tree = { ...written, metadata: Object.fromEntries(metadata) };
  const remove = (...path: (string | number)[]): void => {
    manifest = withValue(manifest, path, undefined);
  };

  for (const spec of [['spec'], ['spec', 'template', 'spec']]) {
    for (const { source, path } of sourcesOf(valueAt(manifest, spec))) {
      if (STAMPED_NAME.test(textAt(source, 'name')) || isUnknown(source.name)) remove(...spec, ...path, 'name');
    }
    for (const flag of ['prune', 'selfHeal', 'allowEmpty']) {
      const path = [...spec, 'syncPolicy', 'automated', flag];
      if (valueAt(manifest, path) === false) remove(...path);
    }
  }
  for (const { fields, path } of generatorsOf(manifest.spec)) {
    if (fields.template && !saysSomething(fields.template)) remove(...path, 'template');
  }
  const generators = listAt(manifest, 'spec', 'generators');
  if (generators.length === 2 && JSON.stringify(generators[1]) === '{"list":{"elements":[]}}') {
    remove('spec', 'generators', 1);
  }
  return manifest;
}
