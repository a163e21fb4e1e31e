import { Path, Value } from '../values/value';

/** An error is certain to fail. A warning is what Argo CD ignores, or what cannot be known for sure without it. */
export type Level = 'error' | 'warning';

/** One kind of mistake. */
export interface Rule {
  /** Users list it in `skipChecks`, so it never changes. */
  readonly id: string;
  readonly level: Level;
  /** What trips it, for the list of rules. */
  readonly summary: string;
  /** Whether nothing sound can be written while it is broken, so that it cannot be skipped. */
  readonly fatal?: boolean;
}

/** One mistake. Every stage returns its mistakes as a list of these. */
export interface Finding {
  readonly rule: Rule;
  /** The field in the manifest, or the name of a prop that is not part of it. */
  readonly path: Path;
  /** The field as a team's rule has written it. It is shown in the place of the path. */
  readonly field?: string;
  /** The value at fault. Leave it out if the field is missing. Core hides it for Secrets and sensitive objects. */
  readonly value?: Value;
  /**
   * What is wrong, as the rest of a sentence that starts with the field. Lower case, no final period, and never a
   * secret.
   */
  readonly problem: string;
  /** What to do about it, as an order. */
  readonly fix: string;
  /** The place in a file, as `file` or `file:line`, if it is about one. */
  readonly location?: string;
}
