// The first stage: from one object's draft to its manifest.
import { DeclaredObject } from './managed-object';
import { faultsIn } from '../manifest/faults';
import { Finding } from '../manifest/finding';
import { factsOf } from '../manifest/kinds';
import { applyOverrides } from '../manifest/overrides';
import { withSpacedPolicies } from '../manifest/policy';
import { prune } from '../manifest/prune';
import { Call, contains, Fault, isKnown, isTree, Manifest, Path, TokenValue, Tree, Value } from '../manifest/value';
import { bindTokens } from '../terraform/tokens';
import { writeYaml } from '../yaml/writer';

export interface Built<T extends DeclaredObject = DeclaredObject> {
  readonly object: T;
  /** Without anything that only a back end needs. */
  readonly manifest: Manifest;
  readonly findings: Finding[];
  /** Each text of Helm values that was written here, with the object that it was written from. */
  readonly writtenValues: Map<string, Tree>;
  /** Whether an override may have written a field. */
  isOverridden(path: Path): boolean;
}

/** Binds the tokens, applies the overrides, leaves out the zero values, and writes the Helm values as text. */
export function build<T extends DeclaredObject>(object: T): Built<T> {
  const { construct, draft } = object;
  const bind = (value: Value): Value => (construct && hasTokens(value) ? bindTokens(construct, value) : value);
  const overrides = draft.overrides.map(({ pointer, value }) => ({ pointer, value: bind(value) }));
  const overridden = applyOverrides(bind(draft.manifest) as Manifest, overrides);
  const manifest = withSpacedPolicies(prune(overridden.manifest));
  const writtenValues = writeValues(manifest);
  const faults = contains(manifest, (value) => value instanceof Fault) ? faultsIn(manifest) : [];
  return { object, manifest, findings: [...object.findings, ...overridden.findings, ...faults], writtenValues, isOverridden: overridden.wrote };
}

export function hasTokens(value: Value): boolean {
  return contains(value, (inner) => inner instanceof TokenValue);
}

/** Changes the manifest in place. Values with tokens are left for Terraform to write. */
function writeValues(manifest: Manifest): Map<string, Tree> {
  const written = new Map<string, Tree>();
  for (const { source: { helm } } of factsOf(manifest).sources?.(manifest.spec) ?? []) {
    if (!isTree(helm) || !(helm.values instanceof Call) || helm.values.operation !== 'yaml' || !isKnown(helm.values.args[0])) continue;
    const values = helm.values.args[0] as Tree;
    helm.values = writeYaml(values);
    written.set(helm.values, values);
  }
  return written;
}
