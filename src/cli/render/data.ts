// Helpers for the plain data that manifests and tools give.
import { isTree, itemsOf, mapChildren, Path, Tree, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';

/** The text at a path, or the empty string. */
export function textAt(root: Value | undefined, ...path: Path): string {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : '';
}

/** The map at a path, or an empty one. */
export function treeAt(root: Value | undefined, ...path: Path): Tree {
  const value = valueAt(root, path);
  return isTree(value) ? value : {};
}

/** The list at a path, or an empty one. */
export function listAt(root: Value | undefined, ...path: Path): Value[] {
  return itemsOf(valueAt(root, path));
}

/** A copy with `change` applied to each value that is neither a list nor a map. */
export function mapLeaves(value: Value, change: (leaf: Value, path: Path) => Value, path: Path = []): Value {
  if (typeof value !== 'object' || value === null) return change(value, path);
  return mapChildren(value, (child, key) => mapLeaves(child, change, [...path, key]));
}

/** Every string in a value, without the keys. */
export function stringsIn(value: Value | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The documents in YAML or JSON text. `name` stands for the text in an error. */
export function documentsIn(text: string, name: string): Value[] {
  const { documents, error } = parseYaml(text, name);
  if (error) throw new Error(`${error.location}: ${error.problem}`);
  return documents;
}
