// A set's `templatePatch`.
import { mergePatch } from '../../values/merge-patch';
import { isTree, itemsOf, Opaque, Tree, Value, valueAt } from '../../values/value';

/**
 * A line on which a placeholder that is no control statement stands where a key of the application or of its spec
 * would.
 */
const WRITES_KEYS =
  /^ {0,2}\{\{(?![-\s]{0,9}(?:(?:if|else|end|range|with)\b|\/\*|\$\w+ ?:?=))|^(?:spec|metadata): *\{\{|\bnindent [02]\b/m;

/** Whether the patch may set a field of an application's `metadata` or `spec`. */
export function fieldsPatchMaySet(spec: Value | undefined): (part: 'metadata' | 'spec', field: string) => boolean {
  const patch = valueAt(spec, ['templatePatch']);
  if (typeof patch !== 'string') return () => patch instanceof Opaque;
  const keys = new Set(patch.match(/\b\w+(?=["']?:)/g));
  const anything = WRITES_KEYS.test(patch) || !(keys.has('spec') || keys.has('metadata'));
  return (part, field) => anything || (keys.has(part) && keys.has(field));
}

/** An application with a filled-in patch applied. A patch adds to the finalizers, and cannot change the project. */
export function applyTemplatePatch(application: Tree, patch: Tree): Tree {
  const patched = mergePatch(application, patch) as Tree;
  const { metadata, spec } = patched;
  const [own, added] = [application, patch].map((part) => itemsOf(valueAt(part, ['metadata', 'finalizers'])));
  const isListed = Array.isArray(valueAt(patch, ['metadata', 'finalizers']));
  const project = valueAt(application, ['spec', 'project']) ?? '';
  return {
    ...patched,
    ...(isTree(metadata) &&
      isListed &&
      added.length + own.length > 0 && { metadata: { ...metadata, finalizers: [...new Set([...added, ...own])] } }),
    ...(isTree(spec) && { spec: { ...spec, project } }),
  };
}
