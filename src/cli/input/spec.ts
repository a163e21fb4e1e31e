// What can be said of a manifest before anything is fetched: whether it is known, and whether its fields have the right
// types.
import { childType, specType, Type } from '../../argocd/field-table';
import { ApplicationSpec } from '../../argocd/types.generated';
import { formatPath } from '../../values/pointer';
import { isUnknown } from '../../values/unknown';
import { isTree, Path, Tree, Value } from '../../values/value';
import { mapLeaves, textAt } from '../render/data';
import { NotRendered } from '../render/errors';

/** Throws if any of these fields is unknown. Nest them as the manifest does, since the message gives the path. */
export function checkKnown(fields: Record<string, Value | undefined>): void {
  mapLeaves(fields as Tree, (leaf, path) => {
    if (isUnknown(leaf) || path.some(isUnknown)) {
      throw new NotRendered(`${formatPath(path.filter((key) => !isUnknown(key)))} is not known until apply`);
    }
    return leaf;
  });
}

/** Throws if Kubernetes would refuse a field for its type. Such a field would otherwise be passed over here. */
export function checkTypes(manifest: Tree): void {
  const mistake = wrongType(manifest.spec ?? null, specType(textAt(manifest, 'kind')), ['spec']);
  if (mistake) throw new Error(mistake);
}

/** An Application's spec. Any field may still be unknown. It is empty for another kind, or if a type is wrong. */
export function applicationSpecOf({ kind, spec }: Tree): Partial<ApplicationSpec> {
  return kind === 'Application' && isTree(spec) && !wrongType(spec, specType(kind), []) ? spec : {};
}

/** The message for the first field of a wrong type. */
function wrongType(value: Value, type: Type | undefined, path: Path): string | undefined {
  if (!type || value === null || isUnknown(value)) return undefined;
  const wanted = EXPECTED[type.kind];
  const found = Array.isArray(value) ? 'a list' : isTree(value) ? 'a map' : `a ${typeof value}`;
  if (wanted && wanted !== found) return `${formatPath(path)} must be ${wanted}, but is ${found}`;
  for (const [key, child] of typeof value === 'object' ? Object.entries(value) : []) {
    const mistake = wrongType(child, childType(type, key), [...path, Array.isArray(value) ? Number(key) : key]);
    if (mistake) return mistake;
  }
  return undefined;
}

const EXPECTED: Partial<Record<Type['kind'], string>> = {
  string: 'a string',
  integer: 'a number',
  boolean: 'a boolean',
  list: 'a list',
  map: 'a map',
  struct: 'a map',
  object: 'a map',
};
