// The Terraform functions that the library puts around a manifest's parts. An unknown part stays in its place, so the
// rest can be read.
import { isUnknown, unknown } from './spec';
import { isTree, Tree, Value } from '../../values/value';
import { writeYaml } from '../../yaml/writer';

type Implementation = (first: Value, ...rest: Value[]) => Value | undefined;

const FUNCTIONS = new Map(
  Object.entries<Implementation>({
    sensitive: (value) => value,
    nonsensitive: (value) => value,
    tostring: (value) => (typeof value === 'object' ? undefined : String(value)),
    yamlencode: (value) => (isTree(value) ? writeYaml(value) : undefined),
    jsonencode: (value) => (isUnknown(value) ? value : JSON.stringify(value)),
    jsondecode: (text) => (isUnknown(text) ? text : JSON.parse(String(text))),
    base64encode: (text) => (isUnknown(text) ? text : Buffer.from(String(text)).toString('base64')),
    concat: (...lists) => lists.flat(),
    merge: (...maps) =>
      Object.fromEntries(
        maps.flatMap((map) => Object.entries(isUnknown(map) ? { [String(map)]: unknown() } : ((map ?? {}) as Tree))),
      ),
  }),
);

/** The result of a call, or nothing if only Terraform can work it out. */
export function callFunction(name: string, [first = null, ...rest]: Value[]): Value | undefined {
  return FUNCTIONS.get(name)?.(first, ...rest);
}
