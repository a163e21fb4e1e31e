// What a judge of rendered applications is given, and what it gives back.
import { Finding } from '../../findings/finding';
import { Tree } from '../../values/value';
import { LiveArgoCd } from '../live/argo-cd';
import { PreparedApplication } from '../render/application';
import { Checkout } from '../render/files';
import { Entry } from '../render/inventory';
import { Context } from '../render/session';

/** An application that has rendered without a failure. */
export interface RenderedApplication {
  readonly entry: Entry;
  /** Its fetched sources, which can be rendered again. */
  readonly prepared: PreparedApplication;
  readonly context: Context;
  /** As `prepared.render()` gave them, secrets included. */
  readonly resources: Tree[];
  /** In a diff, its resources before the change, if it had any. */
  readonly resourcesBefore?: Tree[];
  /** In a diff, its fetched sources before the change, if they rendered. */
  readonly preparedBefore?: PreparedApplication;
}

/** All that is known beside the application that is judged. One run gives the same object to each call. */
export interface Surroundings {
  /** Every object, also those that sets and applications give. */
  readonly entries: Entry[];
  /** Every application that has been rendered, the judged one included. A diff leaves out most that do not change. */
  readonly applications: RenderedApplication[];
  /** In `check --live`, the cluster's applications that are not among the entries, with their `status.resources`. */
  readonly undeclared: Entry[];
  /** Nothing, unless the cluster that holds this object has been reached. */
  liveOf(entry: Entry): LiveArgoCd | undefined;
  /** Tells the user what could not be checked. It fails nothing, and is printed once however often it is given. */
  note(text: string): void;
}

/**
 * A finding about an application. Its `path` is a field of the application's manifest, and may go on into the YAML
 * text of `helm.values`. The application's secrets are masked in `problem` and `fix`, and `value` is never shown.
 */
export interface Judgement extends Finding {
  /** Where the mistake stands, if that is in a file of a repository. `file` is absolute. */
  readonly source?: { readonly checkout: Checkout; readonly file: string; readonly line?: number };
}

/**
 * Judges one aspect of a rendered application. Several calls run at a time. A diff shows a finding unless the old side
 * has one with the same rule, field and problem.
 */
export type Judge = (application: RenderedApplication, surroundings: Surroundings) => Promise<Judgement[]>;
