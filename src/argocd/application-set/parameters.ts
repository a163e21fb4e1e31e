// How Argo CD turns the parameters of a row into text.
import { isTree, mapChildren, Opaque, Tree, Value } from '../../values/value';

/** A name as `normalize` gives it, and as the parameters that end in `Normalized` have it. */
export function normalizeName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/gu, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
}

/** Every number of a row is a float to Go, which prints 1000000 as 1e+06. */
export function needsExponent(value: number): boolean {
  return value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4);
}

/** A known value as Go's `%v` prints it. */
export function asGoText(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(asGoText).join(' ')}]`;
  if (isTree(value)) {
    const pairs = Object.keys(value)
      .sort()
      .map((key) => `${key}:${asGoText(value[key])}`);
    return `map[${pairs.join(' ')}]`;
  }
  if (typeof value !== 'number' || !needsExponent(value)) return String(value ?? '<nil>');
  return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
}

/** Nested parameters as text under names with dots, which is what selectors and sets without Go templates see. */
export function flatten(parameters: Tree): Tree {
  const leavesOf = (value: Value, name: string): [string, Value][] => {
    if (value instanceof Opaque) return [[name, value]];
    if (typeof value !== 'object' || value === null) return [[name, asGoText(value)]];
    return Object.entries(value).flatMap(([key, child]) => leavesOf(child, `${name}.${key}`));
  };
  return Object.fromEntries(Object.entries(parameters).flatMap(([name, value]) => leavesOf(value, name)));
}

/** Filling a row into free-form data, such as a `valuesObject` or a list's elements, drops keys with a null value. */
export function withoutNulls(value: Value): Value {
  const kept = isTree(value) ? Object.fromEntries(Object.entries(value).filter(([, child]) => child !== null)) : value;
  return mapChildren(kept, withoutNulls);
}

const STRING_MAPS = new WeakSet<Tree>();

/**
 * Marks a map that is a `map[string]string` in Argo CD, as labels, annotations and a generator's `values` are. In a Go
 * template, `index` gives empty text for a key that such a map lacks, and `hasKey`, `get` and `dig` refuse it.
 */
export function asStringMap(map: Tree): Tree {
  STRING_MAPS.add(map);
  return map;
}

export function isStringMap(map: Tree): boolean {
  return STRING_MAPS.has(map);
}
