// The objects that a PATH or a plan declares.
import { sourcesOf } from '../../argocd/application';
import { Finding } from '../../findings/finding';
import { Sensitivity } from '../../findings/secrets';
import { undoWorkarounds } from '../../terraform/workarounds';
import { OtherChecks, RecordedChecks } from '../../values/manifests-file';
import { withValue } from '../../values/pointer';
import { isUnknown } from '../../values/unknown';
import { isTree, Path, Tree, Value, valueAt } from '../../values/value';
import { Node } from '../../yaml/node';
import type { DriftedField } from '../drift/describe';
import type { ArgoCdFacts } from '../render/argo-settings';
import { textAt, treeAt } from '../render/data';
import { Problem } from '../render/errors';
import { InputPath } from '../render/files';

export const SECRET_TYPE_LABEL = 'argocd.argoproj.io/secret-type';

/** The kind of a Terraform resource that may hold one of Argo CD's objects, but cannot be read. */
export const UNKNOWN_KIND = 'Resource';

const ARGO_KINDS = ['Application', 'ApplicationSet', 'AppProject'];
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export type TerraformAction = 'forget' | 'destroy';

/** The Terraform resource that holds an object. */
export interface ResourceRef {
  readonly stack: string;
  readonly address: string;
  /** The provider's arguments that say which cluster it reaches. Only synth records them. */
  readonly cluster?: Tree;
  /** The stack's folder. A plan in a file has none. */
  readonly folder?: string;
  /** The alias of the provider's block. */
  readonly providerAlias?: string;
  /** What a plan has read for each data source, by type and name. It may hold credentials. */
  readonly dataSources?: Tree;
  /** The fields that are left to others. Only synth records them. */
  readonly ignoreChanges?: Path[];
  /** What a plan does to the resource, beside an update. */
  readonly action?: TerraformAction;
  /** Whether the resource takes over an object that exists. Only synth records it. */
  readonly importExisting?: boolean;
  /** Whether a plan has found the object in the state, but not in the cluster. */
  readonly missing?: boolean;
  /** Whether the object is in the cluster, but not in the state. */
  readonly taken?: boolean;
  /** Whether a plan updates the resource in place. */
  readonly updated?: boolean;
}

/** An object as it stands in a YAML file. */
export interface Document {
  /** As the user would name it: from the working directory, or absolute. */
  readonly file: string;
  /** With the mistakes that `asAuthored` would drop. */
  readonly manifest: Tree;
  /** What reading it has found. */
  readonly findings: Finding[];
  readonly node: Node;
}

export interface Declared extends Sensitivity {
  readonly manifest: Tree;
  /** Its file, or its stack and provider. It tells objects of one name apart, which belong to different Argo CDs. */
  readonly origin: string;
  readonly resource?: ResourceRef;
  /** The `version` of its `ArgoCd`. Only synth records it. */
  readonly argoCdVersion?: string;
  /** What is known of the Argo CD that holds it. */
  readonly argoCd?: ArgoCdFacts;
  /** On the new side of a live diff: the fields that someone has edited in the cluster. */
  readonly edits?: DriftedField[];
  readonly problem?: Problem;
  readonly document?: Document;
  /** Its `metadata` as a chart, a kustomization or its parent gives it, with the mistakes that `asAuthored` drops. */
  readonly renderedMetadata?: Tree;
  /** What the chart or the kustomization reads that has given it. */
  readonly builtFrom?: InputPath[];
  /** Only synth records them. */
  readonly checks?: RecordedChecks;
}

/** What a stack's configuration says about addresses that it no longer has. */
export interface Stack {
  readonly name: string;
  /** Those that Terraform forgets without destroying anything. */
  readonly forgotten: ReadonlySet<string>;
  /** The new address of each one that has moved. */
  readonly moved: ReadonlyMap<string, string>;
}

/** A part of a PATH that may hold objects, but cannot be read. */
export interface Unread {
  readonly kind: 'File' | 'Folder';
  /** Its name within the PATH. */
  readonly origin: string;
  /** Its text, or a hash of its files. It tells whether a change has touched it, and is never printed. */
  readonly content?: string;
  readonly problem: Problem;
  /** For a file that declares objects: what is wrong with it. */
  readonly findings?: Finding[];
  /** For a chart that only an application can render: its absolute path. */
  readonly chart?: string;
}

export interface Input {
  readonly objects: Declared[];
  readonly unread?: Unread[];
  /** The `folderKey` of each URL that rendering the PATH itself has asked for. */
  readonly repositories?: string[];
  /** Empty for YAML, and for a plan, which gives each resource its `action`. */
  readonly stacks: Stack[];
  /** What synth has found in constructs that have no resource of their own. */
  readonly otherChecks?: (OtherChecks & { readonly stack: string })[];
  /** What the user should know about how the input was read. */
  readonly notes: string[];
  /** On the new side of a plan: how many resources change that hold none of Argo CD's objects. */
  readonly otherChanges?: number;
}

export function joinInputs(inputs: Input[]): Input {
  return {
    objects: inputs.flatMap(({ objects }) => objects),
    unread: inputs.flatMap(({ unread = [] }) => unread),
    repositories: inputs.flatMap(({ repositories = [] }) => repositories),
    stacks: inputs.flatMap(({ stacks }) => stacks),
    otherChecks: inputs.flatMap(({ otherChecks = [] }) => otherChecks),
    notes: [...new Set(inputs.flatMap(({ notes }) => notes))],
  };
}

/** The library adds the alias `cdktf-argocd` to a kubectl provider that has none. */
export function originOf(stack: string, providerAlias: string | undefined): string {
  return providerAlias && providerAlias !== 'cdktf-argocd' ? `${stack}/${providerAlias}` : stack;
}

/** Projects and Secrets can be only in Argo CD's own namespace, and applications mostly are. */
export function findArgoNamespace(objects: Declared[]): string {
  const namespacesOf = (kinds: RegExp): string[] =>
    objects
      .filter(({ manifest }) => kinds.test(String(manifest.kind)))
      .map(({ manifest }) => textAt(manifest, 'metadata', 'namespace'))
      .filter(Boolean);
  const used = new Set(namespacesOf(/^Application/));
  const own = namespacesOf(/^(AppProject|Secret)$/);
  return own.find((name) => name === 'argocd') ?? own[0] ?? (used.size === 1 ? [...used][0] : 'argocd');
}

/** Whether a document is an Application, an ApplicationSet, an AppProject, or a Secret that Argo CD reads. */
export function isArgoObject(document: Value | undefined): document is Tree {
  const kind = textAt(document, 'kind');
  if (kind === 'Secret') return SECRET_TYPE_LABEL in treeAt(document, 'metadata', 'labels');
  return ARGO_KINDS.includes(kind) && textAt(document, 'apiVersion').startsWith('argoproj.io/');
}

export function isClusterSecret(object: Tree): boolean {
  return textAt(object, 'metadata', 'labels', SECRET_TYPE_LABEL) === 'cluster';
}

/** The same for an object in the code and in the state, if one Terraform resource holds both. */
export function resourceKeyOf({ resource }: Declared): string {
  return `${resource?.stack} ${resource?.address}`;
}

/** An object that a chart, a kustomization or an application has rendered. */
export function fromRendered(resource: Tree): Pick<Declared, 'manifest' | 'renderedMetadata'> {
  return { manifest: asAuthored(resource), renderedMetadata: treeAt(resource, 'metadata') };
}

/** An object with all of its mistakes, for the rules. */
export function asWritten({ manifest, document, renderedMetadata }: Declared): Tree {
  return document?.manifest ?? (renderedMetadata ? { ...manifest, metadata: renderedMetadata } : manifest);
}

/** A manifest as its author meant it: without the server's fields, the providers' workarounds and explicit defaults. */
export function asAuthored(written: Tree): Tree {
  const { status: _status, operation: _operation, ...rest } = undoWorkarounds(written);
  const { name, namespace, labels, finalizers, annotations } = treeAt(rest, 'metadata');
  const kept = isTree(annotations) ? withValue(annotations, [LAST_APPLIED], undefined) : annotations;
  const metadata = Object.entries({ name, namespace, labels, finalizers, annotations: kept }).filter(
    ([, value]) => value && Object.keys(value).length,
  );
  const manifest: Tree = { ...rest, metadata: Object.fromEntries(metadata) };
  return [['spec'], ['spec', 'template', 'spec']]
    .flatMap((spec) => meaninglessFields(valueAt(manifest, spec)).map((path) => [...spec, ...path]))
    .reduce((result, path) => withValue(result, path, undefined), manifest);
}

/** A source's name that is unknown in a plan is the hash that a wait writes there. */
function meaninglessFields(spec: Value | undefined): Path[] {
  const names = sourcesOf(spec).flatMap(({ source, path }) => (isUnknown(source.name) ? [[...path, 'name']] : []));
  const flags = ['prune', 'selfHeal', 'allowEmpty'].map((flag) => ['syncPolicy', 'automated', flag]);
  return [...names, ...flags.filter((path) => valueAt(spec, path) === false)];
}
