import { isTree, Opaque, put, Tree, Value, valueAt } from './value';

/**
 * Applies a JSON merge patch: maps merge, a null removes, and anything else replaces. What is merged into a token stays
 * unknown.
 */
export function mergePatch(target: Value | undefined, patch: Value): Value {
  if (!isTree(patch)) return patch;
  if (target instanceof Opaque) return target;
  const result: Tree = isTree(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else put(result, key, mergePatch(valueAt(result, [key]), value));
  }
  return result;
}
