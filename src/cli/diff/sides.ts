// The two sides of a diff as data: what rendering gives, and all that `diff` needs.
import { Marked } from './random';
import { Tree } from '../../values/value';
import { Stack } from '../input/declared';
import { PreparedApplication } from '../render/application';
import { GivenValue } from '../render/given-values';
import { Entry } from '../render/inventory';

/** One thing before and after the change. An added or a removed one has only one. */
export type Pair<T> = [before: T | undefined, after: T | undefined];

export interface RawRendering {
  readonly prepared: PreparedApplication;
  readonly resources: Tree[];
}

export interface RenderedObject extends Entry {
  /** Whether it cannot be rendered, which is no `problem` since the change does not touch it. */
  readonly untouched?: boolean;
  /** An application's resources. Both sides lack them if there is a `problem`, and may if their inputs are equal. */
  readonly resources?: Marked[];
  /** The same as the tools gave them, for the judges. */
  readonly rendering?: RawRendering;
  /** Whether it has been rendered only for the applications among its resources. */
  readonly hasSameInputs?: boolean;
  /** The resources of an application that lacks `resources`, on the old side, if a deletion may reach them. */
  readonly unchanged?: Tree[];
  /** The names of a set's applications, on the new side, if something else may declare one of them too. */
  readonly generated?: string[];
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
