import type { IResolvable } from 'cdktf';
import { markClass } from './marker';

/**
 * JSON data in which every string is literal text. What is not known at synth is an `Opaque` node and never a string or
 * a number, so code that tests for the type it expects skips tokens without knowing about them.
 */
export type Value = string | number | boolean | null | Opaque | Value[] | Tree;

export interface Tree {
  [key: string]: Value;
}

/** A Kubernetes object. Only its kind has been checked: the rest is as the user wrote it. */
export interface Manifest extends Tree {
  apiVersion: string;
  kind: string;
  metadata: Tree;
}

/** The keys and list indexes that lead to a value. */
export type Path = readonly (string | number)[];

/** A value whose content cannot be read at synth. */
export abstract class Opaque {
  /** How the user wrote it, if it came from a token. */
  public original?: unknown;
}

/** A cdktf token that has not been resolved yet. */
export class TokenValue extends Opaque {
  constructor(
    public readonly token: IResolvable,
    original: unknown,
  ) {
    super();
    this.original = original;
  }
}

/** An HCL expression, such as the one that a token resolves to. */
export class Expression extends Opaque {
  constructor(public readonly hcl: string) {
    super();
  }
}

export type Operation =
  | 'text'
  | 'object'
  | 'merge'
  | 'layers'
  | 'concat'
  | 'entries'
  | 'sorted'
  | 'join'
  | 'glob'
  | 'yaml'
  | 'json'
  | 'base64'
  | 'hash';

/** An operation that Terraform must finish, because an argument is not known at synth. */
export class Call extends Opaque {
  constructor(
    public readonly operation: Operation,
    public readonly args: readonly Value[],
  ) {
    super();
  }
}

/** Takes the place of invalid input, until the checks report it with its path. */
export class Fault extends Opaque {
  constructor(
    public readonly problem: string,
    public readonly fix: string,
    public readonly rule: 'unwritable-value' | 'invalid-prop' = 'invalid-prop',
  ) {
    super();
  }
}

for (const [name, type] of Object.entries({ Opaque, TokenValue, Expression, Call, Fault })) markClass(type, name);

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Opaque);
}

/** Sets a key, and keeps `__proto__` as data. */
export function put<T>(target: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    target[key] = value;
  }
}

/** The value at a path, if there is one. */
export function valueAt(root: Value | undefined, path: Path): Value | undefined {
  let value = root;
  for (const key of path) {
    if (!(isTree(value) || Array.isArray(value)) || !Object.hasOwn(value, key)) return undefined;
    value = (value as Tree)[key];
  }
  return value;
}

/** The items of a value that is a list known at synth, else none. */
export function itemsOf(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : [];
}

/** Whether `test` holds for the value or for anything inside it, the arguments of calls included. */
export function contains(value: Value | undefined, test: (value: Value) => boolean): boolean {
  if (value === undefined) return false;
  if (test(value)) return true;
  if (typeof value !== 'object' || value === null) return false;
  const inner = !(value instanceof Opaque) ? Object.values(value) : value instanceof Call ? value.args : [];
  return inner.some((child) => contains(child, test));
}

/** Whether all of a value is known at synth. */
export function isKnown(value: Value | undefined): boolean {
  return !contains(value, (inner) => inner instanceof Opaque);
}

/**
 * Whether a value is a token that may stand for a list or a map. One that was given as a string or a number is taken to
 * be one.
 */
export function mayBeCollection(value: Value): boolean {
  const isToken = value instanceof Expression || value instanceof TokenValue;
  return isToken && typeof value.original !== 'string' && typeof value.original !== 'number';
}

/** Whether two scalars are equal, or were written with the same tokens. */
export function isSameScalar(a: Value | undefined, b: Value | undefined): boolean {
  return (
    a === b || (a instanceof Opaque && b instanceof Opaque && a.original !== undefined && a.original === b.original)
  );
}

/** A string that is the same for equal values, also when they come from the same token. For use as a map key. */
export function identity(value: Value | undefined): string {
  if (typeof value !== 'object') return JSON.stringify(value ?? null);
  return JSON.stringify(value, (key, inner) => (key === 'original' ? undefined : inner));
}

/** The deepest nesting that one value may have. */
export const MAX_DEPTH = 100;

/** A copy of a list or a map with `change` applied to each of its children. Any other value is returned as it is. */
export function mapChildren(value: Value, change: (child: Value, key: string | number) => Value): Value {
  if (Array.isArray(value)) return value.map(change);
  if (!isTree(value)) return value;
  const result: Tree = {};
  for (const key of Object.keys(value)) put(result, key, change(value[key], key));
  return result;
}

/** A copy of all the lists and maps in a value. */
export function copyOf<T extends Value>(value: T): T {
  return mapChildren(value, copyOf) as T;
}
