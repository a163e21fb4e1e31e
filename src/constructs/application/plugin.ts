import { SourceOptions } from './source-options';
import { entries } from '../../values/operations';

/** A parameter for a config management plugin. It may have more than one kind of value. */
export interface PluginParameter {
  /** The parameter's name. */
  readonly name: string;

  /**
   * The value, as a string.
   * @default - none
   */
  readonly string?: string;

  /**
   * The value, as a list.
   * @default - none
   */
  readonly array?: string[];

  /**
   * The value, as a map.
   * @default - none
   */
  readonly map?: Record<string, string>;
}

/** The options of `Source.plugin`. */
export interface PluginSourceOptions extends SourceOptions {
  /**
   * The folder in the repository. Give this or `chart`.
   * @default - the plugin renders `chart`
   */
  readonly path?: string;

  /**
   * The name of a chart in a Helm repository, for a plugin that renders charts. Give this or `path`.
   * @default - the plugin renders `path`
   */
  readonly chart?: string;

  /**
   * The plugin's name, with `-<version>` after it if the plugin has a version. Argo CD calls it `plugin.name`.
   * @default - Argo CD asks each plugin whether it fits
   */
  readonly pluginName?: string;

  /**
   * Environment variables. The plugin sees each with `ARGOCD_ENV_` before its name.
   * @default - none
   */
  readonly env?: Record<string, string>;

  /**
   * The plugin's parameters.
   * @default - none
   */
  readonly parameters?: PluginParameter[];
}

/** The `plugin` block, from the options that are not the source's own. */
export function pluginBlock(options: Omit<PluginSourceOptions, keyof SourceOptions | 'chart' | 'path'>): object {
  const { pluginName, env, ...same } = options;
  return { ...same, name: pluginName, env: entries(env, 'value') };
}
