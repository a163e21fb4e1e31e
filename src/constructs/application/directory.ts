import { GitSourceOptions } from './source-options';
import { glob } from '../../values/operations';

/** An external variable or a top-level argument for Jsonnet. */
export interface JsonnetVariable {
  /** The variable's name. */
  readonly name: string;

  /** The variable's value. */
  readonly value: string;

  /**
   * Take the value as Jsonnet code and not as a string.
   * @default false
   */
  readonly code?: boolean;
}

/** How the `.jsonnet` files of a folder are evaluated. */
export interface JsonnetOptions {
  /**
   * External variables.
   * @default - none
   */
  readonly extVars?: JsonnetVariable[];

  /**
   * Top-level arguments.
   * @default - none
   */
  readonly tlas?: JsonnetVariable[];

  /**
   * Folders to search for imports, from the root of the repository.
   * @default - none
   */
  readonly libs?: string[];
}

/** The options of `Source.directory`. */
export interface DirectorySourceOptions extends GitSourceOptions {
  /**
   * Read the folders below `path` too.
   * @default false
   */
  readonly recurse?: boolean;

  /**
   * Read only the files that match one of these globs, relative to `path`.
   * @default - all YAML, JSON and Jsonnet files
   */
  readonly include?: string[];

  /**
   * Leave out the files that match one of these globs, relative to `path`. This wins over `include`.
   * @default - none
   */
  readonly exclude?: string[];

  /**
   * Read files with any ending, such as `.yaml.sealed`, and not only YAML, JSON and Jsonnet. Choose them with
   * `include`. Needs Argo CD 3.6.
   * @default false
   */
  readonly disableExtensionFilter?: boolean;

  /**
   * How `.jsonnet` files are evaluated.
   * @default - without variables or libraries
   */
  readonly jsonnet?: JsonnetOptions;
}

/** The `directory` block, from the options that are not the source's own. */
export function directoryBlock(options: Omit<DirectorySourceOptions, keyof GitSourceOptions>): object {
  return { ...options, include: glob(options.include), exclude: glob(options.exclude) };
}
