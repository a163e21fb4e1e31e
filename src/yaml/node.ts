import { Rule } from '../findings/finding';
import { Path, Value } from '../values/value';

/** A finding without a path yet. It is reported only if its node ends up in a manifest. */
export interface Note {
  readonly rule: Rule;
  readonly problem: string;
  readonly fix: string;
}

/**
 * A value as kubectl reads it, with its place and its spelling. Aliases share their content, so a node is never
 * changed.
 */
export interface Node {
  /** In a map, the line of its key. */
  readonly line: number;
  readonly value: string | number | boolean | null | Node[] | Map<string, Node>;
  /** How a number or a boolean was written. */
  readonly written?: string;
  readonly notes?: Note[];
  /** For a block of text after `|`, whose lines are those of the file: the line that it starts in. */
  readonly textLine?: number;
  /** Whether an anchor is defined here. An alias of it has none. */
  readonly hasAnchor?: boolean;
}

export function nodeAt(root: Node | undefined, ...path: Path): Node | undefined {
  let node = root;
  for (const key of path) {
    const value = node?.value;
    node = value instanceof Map ? value.get(String(key)) : Array.isArray(value) ? value[Number(key)] : undefined;
  }
  return node;
}

/** Those of a map. Anything else has none. */
export function entriesOf({ value }: Node): [string, Node][] {
  return value instanceof Map ? [...value] : [];
}

/** A scalar as it was written. Null, a list and a map give nothing. */
export function textAt(root: Node | undefined, ...path: Path): string | undefined {
  const node = nodeAt(root, ...path);
  return typeof node?.value === 'string' ? node.value : node?.written;
}

export function plainValue({ value }: Node): Value {
  if (Array.isArray(value)) return value.map(plainValue);
  return value instanceof Map ? Object.fromEntries([...value].map(([key, child]) => [key, plainValue(child)])) : value;
}

/** The line of a field or, if it is missing, of the nearest thing that would hold it. */
export function lineAt(root: Node, path: Path): number {
  return nodeAt(root, ...path)?.line ?? lineAt(root, path.slice(0, -1));
}
