// What `addOverride` does to a manifest.
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';
import { capture } from '../values/capture';
import { formatPointer, parsePointer, PathError, setValue, startsWith, withValue } from '../values/pointer';
import { copyOf, isSameScalar, itemsOf, Manifest, Path, Value, valueAt } from '../values/value';

/** The Terraform address and the checks across objects depend on these, so no override may change them. */
const IDENTITY: Path[] = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];

export interface Override {
  readonly pointer: string;
  /** A null removes the field. */
  readonly value: Value;
}

export interface Overridden {
  readonly manifest: Manifest;
  readonly findings: Finding[];
  /** Whether an override may have written a field: the field itself, what holds it, or what it holds. */
  wrote(path: Path): boolean;
}

export function applyOverrides(original: Manifest, overrides: Override[]): Overridden {
  if (overrides.length === 0) return { manifest: original, findings: [], wrote: () => false };
  const manifest = copyOf(original);
  const findings: Finding[] = [];
  const targets = new Set<string>();
  const parents = new Set<string>();

  for (const { pointer, value } of overrides) {
    const refuse = (problem: string, fix: string): unknown =>
      findings.push({
        rule: CONSTRUCT_RULES.invalidProp,
        path: ['addOverride'],
        value: capture(pointer),
        problem,
        fix,
      });
    const path = typeof capture(pointer) === 'string' ? parsePointer(pointer) : undefined;
    if (!path) {
      refuse(
        'needs a JSON pointer that is known at synth',
        'write it as "/spec/source/targetRevision", with "~1" for a "/" in a key',
      );
      continue;
    }
    const written = path.map((key, index) =>
      key === '-' ? itemsOf(valueAt(manifest, path.slice(0, index))).length : key,
    );
    targets.add(formatPointer(written));
    for (const prefix of prefixesOf(written)) parents.add(prefix);
    try {
      const changed = changedIdentity(manifest, path, value ?? undefined);
      if (changed) refuse(`may not change ${formatPointer(changed)}`, 'use the props name and argocdNamespace');
      else setValue(manifest, path, value === null ? undefined : copyOf(value));
    } catch (error) {
      if (!(error instanceof PathError)) throw error;
      refuse(`cannot follow its pointer, since ${error.message}`, 'override that whole value instead');
    }
  }
  return {
    manifest,
    findings,
    wrote: (path) => parents.has(formatPointer(path)) || prefixesOf(path).some((prefix) => targets.has(prefix)),
  };
}

function changedIdentity(manifest: Manifest, path: Path, value: Value | undefined): Path | undefined {
  return IDENTITY.find(
    (field) =>
      startsWith(field, path) &&
      !isSameScalar(valueAt(withValue(manifest, path, value), field), valueAt(manifest, field)),
  );
}

function prefixesOf(path: Path): string[] {
  return path.map((_, index) => formatPointer(path.slice(0, index + 1)));
}
