// The two sides of a diff as data: what rendering gives, and all that `diff` needs.
import { Marked } from './random';
import { Stack } from '../input/declared';
import { GivenValue } from '../render/given-values';
import { Entry } from '../render/inventory';

/** One thing before and after the change. An added or a removed one has only one. */
export type Pair<T> = [before: T | undefined, after: T | undefined];

export interface RenderedObject extends Entry {
  /** An application's resources. Both sides lack them if there is a `problem`, and may if their inputs are equal. */
  readonly resources?: Marked[];
  /** Those in the files that Helm took its values from. */
  readonly fileValues?: GivenValue[];
}

export interface Side {
  /** By their `key`, with the applications that sets and other applications give. */
  readonly objects: ReadonlyMap<string, RenderedObject>;
  readonly stacks: Stack[];
}

/** The new one, or else the old one. */
export function either<T>(pair: Pair<T>): T {
  return (pair[1] ?? pair[0])!;
}
