import { evaluate, json, merge } from '../../values/operations';
import { startsWith, withValue } from '../../values/pointer';
import { isTree, Manifest, Path, Value } from '../../values/value';

/** A change to a manifest that only a Terraform provider needs. It never changes what Argo CD does with the object. */
export interface Workaround<Options extends unknown[] = []> {
  apply(manifest: Manifest, ...options: Options): Manifest;
  /**
   * Takes the change out of a manifest that Terraform has evaluated, such as one in a plan. Where the author wrote the
   * very thing that `apply` writes, that goes too, which leaves a manifest with the same meaning.
   */
  undo(manifest: Manifest): Manifest;
}

/** The manifest with more annotations. Either side may be computed by Terraform. */
export function withAnnotations(manifest: Manifest, annotations: Value): Manifest {
  return withValue(manifest, ['metadata', 'annotations'], evaluate(merge(manifest.metadata.annotations, annotations)));
}

/** The manifest without the annotations whose key matches, and without `annotations` if they were the only ones. */
export function withoutAnnotations(manifest: Manifest, key: RegExp): Manifest {
  const annotations = manifest.metadata?.annotations;
  if (!isTree(annotations) || !Object.keys(annotations).some((name) => key.test(name))) return manifest;
  const kept = Object.entries(annotations).filter(([name]) => !key.test(name));
  return withValue(manifest, ['metadata', 'annotations'], kept.length ? Object.fromEntries(kept) : undefined);
}

/** Whether a value is this data, whatever the order of its keys. */
export function isSameData(value: Value | undefined, data: Value): boolean {
  return value !== undefined && evaluate(json(value)) === evaluate(json(data));
}

/** Whether `ignoreChanges` leaves the field at a path, or a part of it, to others. */
export function isPartlyIgnored(path: Path, ignoreChanges: Path[]): boolean {
  return ignoreChanges.some((ignored) => startsWith(path, ignored) || startsWith(ignored, path));
}
