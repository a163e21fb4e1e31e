// What the tools share: a source whose files have been fetched, and what a tool makes of it.
import { Tree, Value } from '../../../values/value';
import { Checkout, InputPath } from '../files';
import { Context } from '../session';

export interface FetchedSource {
  readonly context: Context;
  /** The source, with its `.argocd-source` files applied. */
  readonly source: Tree;
  readonly checkout: Checkout;
  /** The folder that the source's `path` names. */
  readonly folder: string;
  /** The application's name, without its namespace. */
  readonly name: string;
  /** The destination's namespace. */
  readonly namespace: string;
  /** Fills in build variables such as `$ARGOCD_APP_NAME`. */
  substitute(text: string): string;
  /** The files of the source with this `ref`, if there is one. */
  referenced(ref: string): Promise<Checkout> | undefined;
}

/** A source that is ready to render. */
export interface Build {
  /** With the source's fields, these decide the result. */
  readonly inputs: InputPath[];
  /** Whether the tool fetches more by itself. */
  readonly hasRemoteInputs?: boolean;
  /** Whether two runs can differ, as with Helm's random values. */
  readonly mayVary?: boolean;
  run(): Promise<Value[]>;
}
