// Server-side apply turns a block that loses its last field into a null, which the API server refuses: `automated: {
// prune: true }` could never become `automated: {}`. So both back ends put into each empty block a field that means the
// same as none.
import { childType, specType, Type } from '../../argocd/field-table';
import { startsWith, withValue } from '../../values/pointer';
import { isTree, Manifest, Path, Tree, Value } from '../../values/value';

/**
 * By the name of the block. Argo CD drops a zero value when it rewrites the object, unless the field is a pointer in
 * its Go types.
 */
const FILLERS: Record<string, { readonly fields: Tree; readonly isDropped?: boolean }> = {
  automated: { fields: { prune: false }, isDropped: true },
  retry: { fields: { backoff: { factor: 2 } } },
  // Argo CD puts this annotation on every namespace that it manages.
  managedNamespaceMetadata: { fields: { annotations: { 'argocd.argoproj.io/sync-options': 'ServerSideApply=true' } } },
  plugin: { fields: { name: '' }, isDropped: true },
  orphanedResources: { fields: { warn: false } },
  rollingSync: { fields: { steps: [] }, isDropped: true },
  // In the template of a set.
  metadata: { fields: { name: '' }, isDropped: true },
  destination: { fields: { namespace: '' }, isDropped: true },
  // Of a project.
  spec: { fields: { description: '' }, isDropped: true },
};

/** The manifest without empty blocks, and the added fields whose absence from the live object is no drift. */
export function fillEmptyBlocks(
  original: Manifest,
  ignoreChanges: Path[],
): { manifest: Manifest; mayBeDropped: Path[] } {
  let manifest = original;
  const mayBeDropped: Path[] = [];
  for (const path of emptyBlocksIn(original.spec, specType(original.kind), ['spec'])) {
    const filler = FILLERS[path.at(-1)!];
    if (!filler || ignoreChanges.some((ignored) => startsWith(path, ignored) || startsWith(ignored, path))) continue;
    if (filler.isDropped) mayBeDropped.push([...path, ...Object.keys(filler.fields)]);
    manifest = withValue(manifest, path, filler.fields);
  }
  return { manifest, mayBeDropped };
}

/** A list is replaced as a whole, so the blocks inside one need nothing. */
function emptyBlocksIn(value: Value, type: Type | undefined, path: Path): Path[] {
  if (type?.kind !== 'struct' || !isTree(value)) return [];
  const keys = Object.keys(value);
  return keys.length
    ? keys.flatMap((key) => (isTree(value[key]) ? emptyBlocksIn(value[key], childType(type, key), [...path, key]) : []))
    : [path];
}
