// The input and the output of each tool: Helm, Kustomize, Jsonnet and plain directories.
import { HelmValues } from './helm-values';
import { ApplicationSource } from '../../../argocd/types.generated';
import { Path, Value } from '../../../values/value';
import { Checkout, InputPath } from '../files';
import { Context } from '../session';

export interface FetchedSource {
  readonly context: Context;
  /** The source, with its `.argocd-source` files applied. */
  readonly source: ApplicationSource;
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

/** Changes the text of each Helm template, in a copy of its chart. */
export type EditTemplate = (text: string) => string;

/** A source that is ready to render. */
export interface Build {
  /** The files that the tool reads. With the source's fields, they decide the result. */
  readonly inputs: InputPath[];
  /** Whether the tool fetches more by itself. */
  readonly hasRemoteInputs?: boolean;
  /** Whether two runs can differ, as with Helm's random values. */
  readonly mayVary?: boolean;
  readonly helm?: HelmInputs;
  /** `omitted` are the keys of Helm values to leave out, wherever they are given. */
  run(editTemplate?: EditTemplate, omitted?: Path[]): Promise<Value[]>;
}

export interface HelmInputs {
  readonly chart: InputPath;
  /** Those that are not in the chart's folder. */
  readonly dependencies: InputPath[];
  readonly values: HelmValues;
  /** The values.yaml of a chart in Git that has sub-charts. Such a chart often only holds the values for them. */
  readonly wrapperValues?: InputPath;
}
