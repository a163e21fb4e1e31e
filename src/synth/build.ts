// The first stage: from one object's draft to its manifest.
import { withAddedValues, writeHelmValues } from './helm-values';
import { DeclaredObject } from './managed-object';
import { applyOverrides } from './overrides';
import { checkProtection, withProtection } from '../argocd/deletion-protection';
import { factsOf } from '../argocd/kinds';
import { prune } from '../argocd/zero-values';
import { faultsIn } from '../findings/faults';
import { Finding } from '../findings/finding';
import { codeIn } from '../terraform/stack-index';
import { bindLazies, bindTokens } from '../terraform/tokens';
import { isKnown, Manifest, Path, Tree, Value } from '../values/value';

export interface Built<T extends DeclaredObject = DeclaredObject> {
  readonly object: T;
  /** It has no stamps or workarounds for a provider yet. */
  readonly manifest: Manifest;
  /** The HCL of the manifest's tokens. */
  readonly code: string;
  readonly findings: Finding[];
  /** Each text of Helm values that was written here, with the object that it was written from. */
  readonly writtenValues: Map<string, Tree>;
  /** Whether an override may have written a field. */
  isOverridden(path: Path): boolean;
}

/** Binds the tokens, applies the overrides, leaves out the zero values, and writes the Helm values as text. */
export function build<T extends DeclaredObject>(object: T): Built<T> {
  const { construct, draft, resources } = object;
  const bind = (value: Value): Value =>
    construct && draft.hasTokens ? (resources ? bindTokens : bindLazies)(construct, value) : value;
  const overrides = draft.overrides.map(({ pointer, value }) => ({ pointer, value: bind(value) }));
  const overridden = applyOverrides(bind(withAddedValues(draft)) as Manifest, overrides);
  const pruned = prune(object.isProtected ? withProtection(overridden.manifest) : overridden.manifest);
  const manifest = factsOf(pruned).normalize?.(pruned) ?? pruned;
  const isOnKubectl = resources?.settings.provider?.terraformResourceType === 'kubectl';
  const { writtenValues, findings } = writeHelmValues(manifest, isOnKubectl);
  const isPlain = isKnown(manifest);
  const faults = isPlain ? [] : faultsIn(manifest);
  const all = [
    ...object.findings,
    ...overridden.findings,
    ...faults,
    ...findings,
    ...(object.isProtected ? checkProtection(manifest) : []),
  ];
  return {
    object,
    manifest,
    code: isPlain ? '' : codeIn(manifest),
    findings: all,
    writtenValues,
    isOverridden: overridden.wrote,
  };
}
