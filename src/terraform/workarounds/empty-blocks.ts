// Server-side apply turns a block that loses its last field into a null, which the API server refuses. So
// `automated: { prune: true }` could never become `automated: {}`. Both back ends therefore put into each empty block a
// field that means the same as none.
import { isPartlyIgnored, isSameData, Workaround } from './workaround';
import { childType, specType, Type } from '../../argocd/field-table';
import { withValue } from '../../values/pointer';
import { isTree, Manifest, Path, Tree, Value, valueAt } from '../../values/value';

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

export const emptyBlockFillers: Workaround<[ignoreChanges: Path[]]> = {
  apply: (manifest, ignoreChanges) =>
    blocksToFill(manifest, ignoreChanges).reduce(
      (result, path) => withValue(result, path, FILLERS[path.at(-1)!].fields),
      manifest,
    ),

  undo: (manifest) =>
    fillableBlocks(manifest)
      .filter((path) => isSameData(valueAt(manifest, path), FILLERS[path.at(-1)!].fields))
      .reduce((result, path) => withValue(result, path, {}), manifest),
};

/** The fields that `apply` adds and that Argo CD may drop, so that their absence from the live object is no drift. */
export function droppableFillers(manifest: Manifest, ignoreChanges: Path[]): Path[] {
  return blocksToFill(manifest, ignoreChanges).flatMap((path) => {
    const { fields, isDropped } = FILLERS[path.at(-1)!];
    return isDropped ? [[...path, ...Object.keys(fields)]] : [];
  });
}

function blocksToFill(manifest: Manifest, ignoreChanges: Path[]): Path[] {
  return fillableBlocks(manifest)
    .filter((path) => Object.keys(valueAt(manifest, path) as Tree).length === 0)
    .filter((path) => !isPartlyIgnored(path, ignoreChanges));
}

function fillableBlocks({ kind, spec }: Manifest): Path[] {
  return blocksIn(spec, specType(kind), ['spec']).filter((path) => Object.hasOwn(FILLERS, path.at(-1)!));
}

/** A list is replaced as a whole, so the blocks inside one need nothing. */
function blocksIn(value: Value, type: Type | undefined, path: Path): Path[] {
  if (type?.kind !== 'struct' || !isTree(value)) return [];
  return [path, ...Object.keys(value).flatMap((key) => blocksIn(value[key], childType(type, key), [...path, key]))];
}
