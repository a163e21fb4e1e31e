import { Content, Definition } from './definition';
import { ManifestOptions, MetadataOptions } from './props';
import { checkDeletionProtection, checkSkipChecks } from './settings';
import { Kind, KINDS } from '../../argocd/kinds';
import { Draft } from '../../synth/draft';
import { DeclaredObject, Document } from '../../synth/managed-object';
import { ScopeSettings } from '../../synth/scope';

/** Copies the props into a draft of the manifest. */
export function declareObject(
  definition: Definition,
  name: string,
  options: ManifestOptions,
  scope: ScopeSettings,
  document?: Document,
): DeclaredObject {
  const { kind } = definition;
  const namespace =
    (document?.manifest.metadata.namespace as string | undefined) ||
    (options.argocdNamespace ?? scope.namespace ?? 'argocd');
  const draft = draftOf(kind, (document?.manifest as Content | undefined) ?? definition.content(), name, namespace);
  addMetadata(draft, 'labels', definition, options);
  addMetadata(draft, 'annotations', definition, options);
  const findings = [
    document?.findings ?? [],
    definition.findings ?? [],
    checkDeletionProtection(definition.deletionProtection, scope),
    checkSkipChecks(options.skipChecks, scope.rules),
  ].flat();
  return {
    kind,
    name,
    namespace,
    draft,
    scope,
    skipChecks: [...scope.skipChecks, ...(options.skipChecks ?? [])],
    findings,
    document,
    isProtected: definition.deletionProtection === true,
  };
}

function draftOf(kind: Kind, { metadata, ...fields }: Content, name: string, namespace: string): Draft {
  return new Draft({ apiVersion: KINDS[kind].apiVersion, kind, ...fields, metadata: { ...metadata, name, namespace } });
}

function addMetadata(
  draft: Draft,
  field: keyof MetadataOptions,
  { defaultMetadata }: Definition,
  options: MetadataOptions,
): void {
  if (defaultMetadata?.[field] != null) draft.addDefaults(field, defaultMetadata[field]);
  if (options[field] != null) draft.addMetadata(field, options[field]);
}
