import { Token } from 'cdktf';
import { CapabilityOptions, SourceOptions } from './source-options';
import { concat, entries, layers, sorted, yaml } from '../../values/operations';
import { Fault } from '../../values/value';

/** The options of `Source.helm`. */
export interface HelmSourceOptions extends SourceOptions, CapabilityOptions {
  /**
   * The name of the chart in a Helm repository. Give this or `path`.
   * @default - the chart is at `path`
   */
  readonly chart?: string;

  /**
   * The folder of the chart in a Git repository or an OCI artifact. Give this or `chart`.
   * @default - the chart comes from a Helm repository
   */
  readonly path?: string;

  /**
   * The name of the Helm release.
   * @default - the application's name
   */
  readonly releaseName?: string;

  /**
   * The chart's values, which win over `valueFiles`. Strings are literal text, and tokens of any type work.
   *
   * A null deletes a default of the chart. In Python and Go write `Token.nullValue()`, since `None` and `nil` are
   * refused.
   * @default - none
   */
  readonly values?: Record<string, any>;

  /**
   * Values below `values`, such as a team's and then an environment's. A later layer wins.
   *
   * They are merged as Helm merges the files of `-f`: maps deeply, while a list or a null replaces what was there.
   * @default - none
   */
  readonly valueLayers?: Record<string, any>[];

  /**
   * The chart's values as YAML text, in the place of `values`.
   * @default - none
   */
  readonly valuesYaml?: string;

  /**
   * The chart's values, written to `helm.valuesObject` and not as text. Use it to adopt an application that has this
   * field as it is.
   *
   * Argo CD ignores `values` and `valuesYaml` beside it. If it holds a null, it is written as text all the same,
   * except for an application on the kubectl back end.
   * @default - none
   */
  readonly valuesObject?: Record<string, any>;

  /**
   * Files of values; a later one wins. Each is a path relative to the chart, a URL, or the result of `Source.file`.
   * @default - none
   */
  readonly valueFiles?: string[];

  /**
   * Go on if one of `valueFiles` does not exist.
   * @default false
   */
  readonly ignoreMissingValueFiles?: boolean;

  /**
   * Values by name, as with `helm --set`. They win over `values`.
   * @default - none
   */
  readonly parameters?: Record<string, string>;

  /**
   * Values by name that stay strings, as with `helm --set-string`.
   * @default - none
   */
  readonly stringParameters?: Record<string, string>;

  /**
   * Values by name, each the content of the file at the given path, as with `helm --set-file`.
   * @default - none
   */
  readonly fileParameters?: Record<string, string>;

  /**
   * The namespace that the templates see, which Argo CD calls `helm.namespace`. Needs Argo CD 2.13.
   * @default - the destination's namespace
   */
  readonly templateNamespace?: string;

  /**
   * The major version of Helm, such as `v3`, which Argo CD calls `helm.version`. The chart's version is
   * `targetRevision`.
   * @default - Argo CD's default
   */
  readonly helmVersion?: string;

  /**
   * Send the repository's credentials to every domain, as with `helm --pass-credentials`.
   * @default false
   */
  readonly passCredentials?: boolean;

  /**
   * Leave out the chart's `crds` folder.
   * @default false
   */
  readonly skipCrds?: boolean;

  /**
   * Do not check the values against the chart's schema. Needs Argo CD 2.14.
   * @default false
   */
  readonly skipSchemaValidation?: boolean;

  /**
   * Leave out the chart's tests. Needs Argo CD 2.14.
   * @default false
   */
  readonly skipTests?: boolean;
}

/** The `helm` block, from the options that are not the source's own. */
export function helmBlock(options: Omit<HelmSourceOptions, keyof SourceOptions | 'chart' | 'path'>): object {
  const {
    values,
    valueLayers,
    valuesYaml,
    parameters,
    stringParameters,
    fileParameters,
    templateNamespace,
    helmVersion,
    ...same
  } = options;
  return {
    ...same,
    // As text, because the Kubernetes provider loses a null inside `valuesObject` and then replaces the application.
    values: valuesText(values, valueLayers ?? [], valuesYaml),
    parameters:
      (parameters ?? stringParameters) &&
      sorted(concat(entries(parameters, 'value'), entries(stringParameters, 'value', { forceString: true }))),
    fileParameters: entries(fileParameters, 'path'),
    ...(templateNamespace !== undefined && { namespace: templateNamespace }),
    ...(helmVersion !== undefined && { version: helmVersion }),
  };
}

function valuesText(values: unknown, valueLayers: unknown[], valuesYaml: string | undefined): unknown {
  if (!Array.isArray(valueLayers)) {
    return new Fault('needs valueLayers as a list that is known at synth', 'write it as [base, environment]');
  }
  if (values == null && valueLayers.length === 0) return valuesYaml;
  if (valuesYaml != null) {
    return new Fault(
      `is given as both ${values == null ? 'valueLayers' : 'values'} and valuesYaml`,
      'keep one of them',
    );
  }
  if (typeof values === 'string' && !Token.isUnresolved(values)) {
    return new Fault('is text, and the prop values takes an object', 'give YAML text as valuesYaml');
  }
  return yaml(valueLayers.length ? layers(...valueLayers, values ?? {}) : values);
}
