// The hashes that a provider's own wait needs.
import { withAnnotations, withoutAnnotations, Workaround } from './workaround';
import { sourcesOf } from '../../argocd/application';
import { evaluate, hash, text } from '../../values/operations';
import { withValue } from '../../values/pointer';
import { Path, Value, valueAt } from '../../values/value';

/**
 * Argo CD's status does not say which version of the spec it is about, but `comparedTo` repeats the source that was
 * compared, name included. So a hash of the spec becomes the name of the source at `sourcePath` in the spec.
 */
export const sourceNameHash: Workaround<[sourcePath: Path]> = {
  apply: (manifest, sourcePath) => withValue(manifest, ['spec', ...sourcePath, 'name'], hashedName(manifest.spec)),

  undo: (manifest) =>
    sourcesOf(manifest.spec)
      .filter(({ source: { name } }) => typeof name === 'string' && /^tf-[0-9a-f]{16}$/.test(name))
      .reduce((result, { path }) => withValue(result, ['spec', ...path, 'name'], undefined), manifest),
};

/**
 * `kubernetes_manifest` lets a computed field change during an apply only if the configuration of that field changes
 * too. With this annotation, and `metadata` computed, any update leaves the controller free to write annotations and
 * finalizers during the wait.
 */
export const metadataHash: Workaround = {
  apply: (manifest) => withAnnotations(manifest, { 'cdktf-argocd/hash': evaluate(hash(manifest)) }),
  undo: (manifest) => withoutAnnotations(manifest, /^cdktf-argocd\/hash$/),
};

/** The `kubectl_manifest` that waits must apply something: one annotation, with a hash of what it waits for. */
export const awaitedHash: Workaround<[awaited: Value]> = {
  apply: (manifest, awaited) => withAnnotations(manifest, { 'cdktf-argocd/awaited': evaluate(hash(awaited)) }),
  undo: (manifest) => withoutAnnotations(manifest, /^cdktf-argocd\/awaited$/),
};

/**
 * It covers what `comparedTo` holds, and the project, which may refuse the application. A change to anything else
 * brings no new status.
 */
function hashedName(spec: Value): Value {
  const compared = ['source', 'sources', 'destination', 'ignoreDifferences'].map(
    (field) => valueAt(spec, [field]) ?? null,
  );
  const project = valueAt(spec, ['project']) ?? 'default';
  return evaluate(text('tf-', evaluate(hash(project === 'default' ? compared : [...compared, project]))));
}
