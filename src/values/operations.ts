// Operations on values that may hold tokens. Each constructor here takes the user's input as it is and gives a `Call`;
// `capture` turns that into its result where the arguments are known, and terraform/expression.ts writes the rest as
// HCL.
import { createHash } from 'node:crypto';
import { mergeLayers } from './layers';
import { Call, Fault, isKnown, isTree, Opaque, Operation, put, Tree, Value } from './value';

function call(operation: Operation, args: unknown[]): Call {
  return new Call(operation, args as Value[]);
}

/** The parts as one string. */
export function text(...parts: unknown[]): Call {
  return call('text', parts);
}

/** The keys of all the maps; a later map wins. */
export function merge(...maps: unknown[]): Call {
  return call(
    'merge',
    maps.filter((map) => map != null),
  );
}

/** Helm values, each merged deeply over those before it. */
export function layers(...values: unknown[]): Call {
  return call('layers', values);
}

/** The items of all the lists. */
export function concat(...lists: unknown[]): Call {
  return call(
    'concat',
    lists.filter((list) => list != null),
  );
}

/** A map as a list of `{ name, [valueKey], ...extra }`, sorted by name. */
export function entries(map: unknown, valueKey: string, extra: Tree = {}): Call | undefined {
  return map == null ? undefined : call('entries', [map, valueKey, extra]);
}

/** A list of `{ name }` in the order of the names, where they are known. */
export function sorted(list: unknown): Call {
  return call('sorted', [list]);
}

/** A list's items as one string. */
export function join(list: unknown, separator: string): Call | undefined {
  return list == null ? undefined : call('join', [list, separator]);
}

/** Several globs as one: `a`, or `{a,b}`. */
export function glob(list: unknown): Call | undefined {
  return list == null ? undefined : call('glob', [list]);
}

/**
 * An object as YAML text. It stays a call, so that the object can still be read and merged, until `build` writes the
 * text.
 */
export function yaml(value: unknown): Call {
  return call('yaml', [value]);
}

/** The object that was passed to `yaml`, if the value is such a call. */
export function objectBehind(value: Value | undefined): Value | undefined {
  return value instanceof Call && value.operation === 'yaml' ? value.args[0] : undefined;
}

/** A value as JSON text with sorted keys. */
export function json(value: unknown): Call {
  return call('json', [value]);
}

/** Text in base64. */
export function base64(value: unknown): Call | undefined {
  return value == null ? undefined : call('base64', [value]);
}

/** Sixteen hexadecimal digits that change when the value does. */
export function hash(value: unknown): Call {
  return call('hash', [value]);
}

/** The result of a call on captured arguments, or the call itself if Terraform must compute it. */
export function evaluate(pending: Call): Value {
  return EVALUATE[pending.operation](pending.args) ?? pending;
}

const EVALUATE: Record<Operation, (args: readonly Value[]) => Value | undefined> = {
  text: (parts) => {
    if (parts.some((part) => typeof part === 'object' && !(part instanceof Opaque))) {
      const fix = 'make text of it first, with Fn.join or Fn.jsonencode';
      return new Fault('has a list, a map or null in the middle of a string', fix, 'unwritable-value');
    }
    return parts.every(isKnown) ? parts.join('') : undefined;
  },
  object: (pairs) => {
    if (pairs.some((key, index) => index % 2 === 0 && key instanceof Opaque)) return undefined;
    const result: Tree = {};
    for (let index = 0; index < pairs.length; index += 2) put(result, String(pairs[index]), pairs[index + 1]);
    return result;
  },
  merge: (maps) =>
    withArgumentsOfType('a map', maps, isTree, () => Object.fromEntries((maps as Tree[]).flatMap(Object.entries))),
  layers: mergeLayers,
  concat: (lists) => withArgumentsOfType('a list', lists, Array.isArray, () => (lists as Value[][]).flat()),
  entries: ([map, valueKey, extra]) =>
    withArgumentsOfType('a map', [map], isTree, () =>
      Object.keys(map as Tree)
        .sort()
        .map((name) => ({ name, [valueKey as string]: (map as Tree)[name], ...(extra as Tree) })),
    ),
  sorted: ([list]) =>
    Array.isArray(list) ? [...(list as Tree[])].sort((a, b) => compare(a.name as string, b.name as string)) : list,
  join: ([list, separator]) =>
    withArgumentsOfType('a list', [list], Array.isArray, () => joined(list as Value[], separator as string)),
  glob: ([list]) =>
    withArgumentsOfType('a list', [list], Array.isArray, () => {
      const all = joined(list as Value[], ',');
      return (list as Value[]).length > 1 ? evaluate(text('{', all, '}')) : all;
    }),
  yaml: ([value]) =>
    withArgumentsOfType('an object', [value], isTree, () => (Object.keys(value as Tree).length ? undefined : '')),
  json: ([value]) => (isKnown(value) ? sortedJson(value) : undefined),
  base64: ([value]) => (value instanceof Opaque ? undefined : Buffer.from(String(value)).toString('base64')),
  hash: ([value]) =>
    isKnown(value) ? createHash('sha256').update(sortedJson(value)).digest('hex').slice(0, 16) : undefined,
};

/** Calls `result` if all arguments are known. An argument of the wrong type gives a `Fault`. */
function withArgumentsOfType(
  what: string,
  args: readonly Value[],
  hasType: (value: Value) => boolean,
  result: () => Value | undefined,
): Value | undefined {
  const wrong = args.find((arg) => !(arg instanceof Opaque) && !hasType(arg));
  if (wrong !== undefined) {
    const got =
      wrong === null ? 'null' : Array.isArray(wrong) ? 'a list' : isTree(wrong) ? 'a map' : `a ${typeof wrong}`;
    return new Fault(`must be given as ${what}, got ${got}`, `pass ${what}, as the prop's type says`);
  }
  return args.some((arg) => arg instanceof Opaque) ? undefined : result();
}

function joined(list: Value[], separator: string): Value {
  return list.length === 1
    ? list[0]
    : evaluate(
        new Call(
          'text',
          list.flatMap((item, index) => (index ? [separator, item] : [item])),
        ),
      );
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function sortedJson(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(',')}]`;
  if (!isTree(value)) return JSON.stringify(value);
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${sortedJson(value[key])}`)
    .join(',')}}`;
}
