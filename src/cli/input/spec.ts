// What can be said of a manifest before anything is fetched: whether it is known, and whether its fields have the right
// types.
import { childType, specType, Type } from '../../argocd/field-table';
import { formatPath } from '../../values/pointer';
import { isTree, Path, Tree, Value } from '../../values/value';
import { mapLeaves, textAt } from '../render/data';
import { NotRendered } from '../render/errors';

const UNKNOWN = '(known after apply';

/** The text that stands for a value which only Terraform can work out. */
export function unknown(expression?: string): string {
  return expression ? `${UNKNOWN}: ${expression})` : `${UNKNOWN})`;
}

export function isUnknown(value: Value | undefined): boolean {
  return typeof value === 'string' && value.includes(UNKNOWN);
}

/** Throws if any of these fields, which have their places in the manifest, is unknown. */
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
  function check(value: Value, type: Type | undefined, path: Path): void {
    if (!type || value === null || isUnknown(value)) return;
    const [wanted, found] = [
      EXPECTED[type.kind],
      Array.isArray(value) ? 'a list' : isTree(value) ? 'a map' : `a ${typeof value}`,
    ];
    if (wanted && wanted !== found) throw new Error(`${formatPath(path)} must be ${wanted}, but is ${found}`);
    if (typeof value !== 'object') return;
    for (const [key, child] of Object.entries(value)) {
      check(child, childType(type, key), [...path, Array.isArray(value) ? Number(key) : key]);
    }
  }
  check(manifest.spec ?? null, specType(textAt(manifest, 'kind')), ['spec']);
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
