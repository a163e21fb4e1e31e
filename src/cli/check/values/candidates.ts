// The topmost keys of the given values that a chart does not know.
import { isDeepStrictEqual } from 'node:util';
import { Key, keysBelow, takesAnyName, withLinks } from './key';
import { withValue } from '../../../values/pointer';
import { contains, isTree, Tree, Value, valueAt } from '../../../values/value';
import { entriesOf, Node, plainValue } from '../../../yaml/node';

export interface UnknownKey {
  readonly key: string[];
  readonly node: Node;
  /** Whether the chart read it before a change. Such a key counts even if it is still in the defaults. */
  readonly isLost: boolean;
}

/** `readByValues` has what templates in the given values read, which may run in any chart or sub-chart. */
export function unknownKeys(
  root: Node,
  chart: Key,
  readByValues: Key,
  wasRead: (key: string[]) => boolean,
): UnknownKey[] {
  const unknown: UnknownKey[] = [];
  // An alias shares its nodes with its anchor, and one that is of use in any place must stay.
  const known = new Set<Node>();

  function visit(node: Node, key: string[], described: Key[]): void {
    known.add(node);
    const keys = described.some(({ isChart }) => isChart) ? [...described, readByValues] : described;
    for (const [name, child] of entriesOf(node)) {
      const below = takesAnyName(keys) ? keys : keysBelow(keys, name);
      const isLost = !below.some(({ isRead }) => isRead) && wasRead([...key, name]);
      if (below.length && !isLost) visit(child, [...key, name], below);
      else unknown.push({ key: [...key, name], node: child, isLost });
    }
  }
  visit(root, [], withLinks([chart]));
  return unknown.filter(({ node }) => !known.has(node) && !holdsAnchor(node));
}

/**
 * Whether a key may have held an anchor before its YAML was read as an object. It has such a name, or its content
 * stands elsewhere too.
 */
export function mayHaveHeldAnchor(root: Node, { key, node }: UnknownKey): boolean {
  const own = plainValue(node);
  const rest = withValue(plainValue(root) as Tree, key, undefined);
  // A single value, such as `enabled: true`, is often repeated by chance.
  const isRepeated = (part: Value): boolean =>
    (typeof part === 'string' ? part === own && key.length === 1 : Object.keys(part ?? {}).length > 1) &&
    contains(rest, (other) => includes(other, part));
  return /^(x-|[._])/.test(key.at(-1)!) || [own, ...(isTree(own) ? Object.values(own) : [])].some(isRepeated);
}

/** Whether a value is what an alias of the block gives, or a map into which one is merged. */
function includes(value: Value, block: Value): boolean {
  return isTree(block)
    ? Object.entries(block).every(([name, inner]) => isDeepStrictEqual(valueAt(value, [name]), inner))
    : isDeepStrictEqual(value, block);
}

function holdsAnchor({ hasAnchor, value }: Node): boolean {
  return Boolean(hasAnchor) || (typeof value === 'object' && value !== null && [...value.values()].some(holdsAnchor));
}
