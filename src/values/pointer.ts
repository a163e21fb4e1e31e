import { Call, isTree, Opaque, Path, put, Tree, Value } from './value';

/** The keys of a JSON pointer (RFC 6901), or nothing if it is malformed. */
export function parsePointer(pointer: string): string[] | undefined {
  if (typeof pointer !== 'string' || !pointer.startsWith('/') || /~(?![01])/.test(pointer)) return undefined;
  return pointer
    .slice(1)
    .split('/')
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function formatPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** A path as people read it: `spec.sources[0].chart`, `metadata.labels["app.kubernetes.io/name"]`. */
export function formatPath(path: Path): string {
  return path
    .map((key, index) => {
      if (typeof key === 'number') return `[${key}]`;
      return /^[A-Za-z_][\w-]*$/.test(key) ? `${index ? '.' : ''}${key}` : `[${JSON.stringify(key)}]`;
    })
    .join('');
}

/** Whether `path` is `prefix` or lies below it. */
export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => String(key) === String(path[index]));
}

/** The reason why a path could not be followed. */
export class PathError extends Error {}

/**
 * Puts `value` at `path`, or removes what is there if `value` is undefined. Missing parents are made, and `-` appends
 * to a list.
 */
export function setValue(root: Tree, path: Path, value: Value | undefined): void {
  change(root, path, value, (parent) => parent);
}

/** The result of `setValue` as a copy, which shares with `root` whatever is not on the path. */
export function withValue<T extends Tree>(root: T, path: Path, value: Value | undefined): T {
  return change(root, path, value, (parent) => (Array.isArray(parent) ? [...parent] : { ...parent })) as T;
}

/** `writable` is called with each list or map on the path, and returns it or a copy to change. */
function change(
  root: Tree,
  path: Path,
  value: Value | undefined,
  writable: (parent: Tree | Value[]) => Tree | Value[],
): Value | undefined {
  function step(current: Value | undefined, depth: number): Value | undefined {
    if (depth === path.length) return value;
    if (current == null && value === undefined) return current;
    const key = String(path[depth]);
    const found = current ?? (key === '-' || key === '0' ? [] : {});
    const refuse = (reason: string): PathError => new PathError(`${formatPointer(path.slice(0, depth))} is ${reason}`);
    if (!Array.isArray(found) && !isTree(found)) throw refuse(`${describeLeaf(found)}, not an object`);

    const parent = writable(found);
    if (Array.isArray(parent)) {
      const index = key === '-' ? parent.length : /^(0|[1-9]\d*)$/.test(key) ? Number(key) : NaN;
      if (!(index <= parent.length)) throw refuse(`a list of ${parent.length}, which has no item "${key}"`);
      const item = step(parent[index], depth + 1);
      parent.splice(index, 1, ...(item === undefined ? [] : [item]));
    } else {
      const child = step(Object.hasOwn(parent, key) ? parent[key] : undefined, depth + 1);
      if (child === undefined) delete parent[key];
      else put(parent, key, child);
    }
    return parent;
  }
  return step(root, 0);
}

function describeLeaf(value: Value): string {
  if (value instanceof Call && value.operation === 'yaml') return 'YAML text';
  return value instanceof Opaque ? 'computed by Terraform' : `a ${typeof value}`;
}
