// An object as its constructor leaves it, for the stages that run at synth.
import { ITerraformDependable } from 'cdktf';
import { IConstruct } from 'constructs';
import { Content, Definition, Document } from './definition';
import { ManifestOptions, MetadataOptions } from '../constructs/object/props';
import { ScopeSettings } from './scope';
import { checkSkipChecks } from '../constructs/object/settings';
import { Draft } from './draft';
import { Finding } from '../findings/finding';
import { Kind, KINDS } from '../argocd/kinds';
import { Marker } from '../values/marker';
import { TerraformResources } from '../terraform/resources';

/** What `build` and the checks need of an object. */
export interface DeclaredObject {
  readonly kind: Kind;
  readonly name: string;
  readonly namespace: string;
  readonly draft: Draft;
  readonly scope: ScopeSettings;
  readonly skipChecks: string[];
  /** What is wrong with its props. */
  readonly findings: Finding[];
  readonly document?: Document;
  /** An object that is only rendered has none, and its tokens stay unbound. */
  readonly construct?: IConstruct;
  /** An object that is written to a file has none. */
  readonly resources?: TerraformResources;
}

/** An object that has a construct. */
export interface PlacedObject extends DeclaredObject {
  readonly construct: IConstruct;
}

/** An object that Terraform deploys. */
export interface ManagedObject extends PlacedObject {
  readonly resources: TerraformResources;
  readonly dependsOn: ITerraformDependable[];
}

export const OBJECT = new Marker<ManagedObject>('ManagedObject');

/** Marks an object that an `ArgoManifests` writes to a file. */
export const FILE_OBJECT = new Marker<PlacedObject>('FileObject');

/** Copies the props into a draft of the manifest. */
export function declareObject(
  definition: Definition, name: string, options: ManifestOptions, scope: ScopeSettings, document?: Document,
): DeclaredObject {
  const { kind } = definition;
  const namespace = (document?.manifest.metadata.namespace as string | undefined) || (options.argocdNamespace ?? scope.namespace ?? 'argocd');
  const draft = draftOf(kind, (document?.manifest as Content | undefined) ?? definition.content(), name, namespace);
  addMetadata(draft, 'labels', definition, options);
  addMetadata(draft, 'annotations', definition, options);
  const findings = [document?.findings ?? [], definition.findings ?? [], checkSkipChecks(options.skipChecks, scope.rules)].flat();
  return { kind, name, namespace, draft, scope, skipChecks: [...scope.skipChecks, ...(options.skipChecks ?? [])], findings, document };
}

function draftOf(kind: Kind, { metadata, ...fields }: Content, name: string, namespace: string): Draft {
  return new Draft({ apiVersion: KINDS[kind].apiVersion, kind, ...fields, metadata: { ...metadata, name, namespace } });
}

function addMetadata(draft: Draft, field: keyof MetadataOptions, { defaultMetadata }: Definition, options: MetadataOptions): void {
  if (defaultMetadata?.[field] != null) draft.addDefaults(field, defaultMetadata[field]);
  if (options[field] != null) draft.addMetadata(field, options[field]);
}
