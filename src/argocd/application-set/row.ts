// A row is the parameters that a generator gives for one application.
import { Path, Tree } from '../../values/value';

/** At synth, a generator that reads Git, clusters or a service has one row, with unknown values, for all its rows. */
export interface Row {
  /** Nested with `goTemplate`, and without it flat, with keys such as `path.basename`. */
  readonly parameters: Tree;
  /** How the names of further parameters may start. The empty prefix allows any. */
  readonly openPrefixes: readonly string[];
  /** The elements of lists that it is made from. */
  readonly elements: readonly Path[];
  /** Whether it is exactly one row of the set. */
  readonly certain: boolean;
  /** Whether it is read straight from lists and matrices, with no selector, merge or placeholder in between. */
  readonly literal: boolean;
}

/** Stands for rows of which nothing is known. */
export const ANY_ROW: Row = { parameters: {}, openPrefixes: [''], elements: [], certain: false, literal: false };

/** A row that has these parameters and no others. */
export function exactRow(parameters: Tree): Row {
  return { parameters, openPrefixes: [], elements: [], certain: true, literal: false };
}

/** Whether the row may have this parameter although `parameters` lacks it. */
export function mayHave({ openPrefixes }: Row, name: string): boolean {
  return openPrefixes.some((prefix) => name.startsWith(prefix));
}
