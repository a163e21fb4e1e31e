// Server-side apply turns a block that loses its last field into a null, which the API server refuses: `automated: { prune: true }`
// could never become `automated: {}`. So both back ends put into each empty block a field that means the same as none.
import { childType, specType, Type } from '../manifest/field-table';
import { startsWith } from '../manifest/pointer';
import { isTree, Manifest, mapChildren, Path, Tree, Value } from '../manifest/value';

/** By the name of the block. Argo CD drops a zero value when it rewrites the object, unless the field is a pointer in its Go types. */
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
export function fillEmptyBlocks(manifest: Manifest, ignoreChanges: Path[]): { manifest: Manifest; mayBeDropped: Path[] } {
  const mayBeDropped: Path[] = [];

  // A list is replaced as a whole, so the blocks inside one need nothing.
  function fill(value: Value, type: Type | undefined, path: Path): Value {
    if (type?.kind !== 'struct' || !isTree(value)) return value;
    if (Object.keys(value).length) return mapChildren(value, (child, key) => fill(child, childType(type, key), [...path, key]));
    const filler = FILLERS[path.at(-1)!];
    if (!filler || ignoreChanges.some((ignored) => startsWith(path, ignored) || startsWith(ignored, path))) return value;
    if (filler.isDropped) mayBeDropped.push([...path, ...Object.keys(filler.fields)]);
    return filler.fields;
  }

  const type = specType(manifest.kind);
  return { manifest: type ? { ...manifest, spec: fill(manifest.spec, type, ['spec']) } : manifest, mayBeDropped };
}
