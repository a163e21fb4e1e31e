// The two sides of a diff as data: what rendering gives, and all that `diff` needs.
import { Marked } from './random';
import { Stack } from '../input/declared';
import { Entry } from '../render/inventory';
import { PublicValues } from '../render/secrets';

/** One thing before and after the change. An added or a removed one has only one. */
export type Pair<T> = [before: T | undefined, after: T | undefined];

export interface RenderedObject extends Entry {
  /** An application's resources. Both sides lack them if there is a `problem`, and may if their inputs are equal. */
  readonly resources?: Marked[];
  /** Only a sensitive application whose resources have changed has these. */
  readonly publicValues?: PublicValues;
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

/** A change that marks an object as sensitive must not show its old values. */
export function asSensitiveOnBoth<T extends Entry>(pair: Pair<T>): Pair<T> {
  return pair.some((entry) => entry?.sensitive)
    ? (pair.map((entry) => entry && { ...entry, sensitive: true }) as Pair<T>)
    : pair;
}
