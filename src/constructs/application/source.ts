import { directoryBlock, DirectorySourceOptions } from './directory';
import { helmBlock, HelmSourceOptions } from './helm';
import { kustomizeBlock, KustomizeSourceOptions } from './kustomize';
import { pluginBlock, PluginSourceOptions } from './plugin';
import { GitSourceOptions, OciSourceOptions, RefSourceOptions, SourceOptions } from './source-options';
import { pruneSource } from '../../argocd/zero-values';
import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { Fault, isTree, Value } from '../../values/value';

type Options = SourceOptions & { readonly path?: string; readonly chart?: string; readonly repoURL?: unknown };

/**
 * Where an application's manifests come from, and the tool that renders them.
 *
 * Where a factory is given none of its tool's options, Argo CD detects the tool from the files, as it does for
 * `Source.git`.
 */
export class Source {
  /** A Helm chart, from a Helm repository (`chart`) or from Git or an OCI artifact (`path`). */
  public static helm(options: HelmSourceOptions): Source {
    return Source.withTool(options, 'helm', helmBlock);
  }

  /** A folder with a kustomization. */
  public static kustomize(options: KustomizeSourceOptions): Source {
    return Source.withTool(options, 'kustomize', kustomizeBlock);
  }

  /** A folder of plain YAML, JSON or Jsonnet files. */
  public static directory(options: DirectorySourceOptions): Source {
    return Source.withTool(options, 'directory', directoryBlock);
  }

  /** A folder or a chart that a config management plugin renders. */
  public static plugin(options: PluginSourceOptions): Source {
    return Source.withTool(options, 'plugin', pluginBlock);
  }

  /** A folder in a Git repository. Argo CD detects the tool. */
  public static git(options: GitSourceOptions): Source {
    return new Source(options);
  }

  /** An OCI artifact, whose `repoUrl` starts with `oci://`. Argo CD detects the tool. Needs Argo CD 3.1. */
  public static oci(options: OciSourceOptions): Source {
    return new Source({ ...options, path: options.path ?? '.' });
  }

  /** A Git repository that deploys nothing and holds value files for the application's other sources. */
  public static ref(options: RefSourceOptions): Source {
    return new Source(options);
  }

  /**
   * The manifest form of what should be a source.
   * @internal
   */
  public static _render(source: Source): Value {
    return source instanceof Source
      ? source.fields
      : new Fault('is not a Source', 'make it with a factory, such as Source.helm({ ... })');
  }

  private static withTool<T extends Options>(
    options: T,
    tool: string,
    block: (toolOptions: Omit<T, keyof Options>) => object,
  ): Source {
    const { repoUrl, repoURL, targetRevision, tagPrefix, name, ref, path, chart, ...toolOptions } = options;
    return new Source({
      repoUrl,
      repoURL,
      targetRevision,
      tagPrefix,
      name,
      ref,
      path,
      chart,
      [tool]: block(toolOptions),
    });
  }

  private readonly fields: Value;
  private readonly refName?: string;

  // Options that the types do not have stay in the manifest, where the checks name them.
  private constructor({ repoUrl, repoURL, ...same }: Options) {
    const fields = capture({
      repoURL: repoURL === undefined ? repoUrl : new Fault('is spelled as in YAML', 'write repoUrl'),
      ...same,
    });
    this.fields = isTree(fields) ? pruneSource(fields) : fields;
    this.refName = same.ref;
  }

  /**
   * A file of this source, as another source lists it in `valueFiles`: `$<ref>/<path>`.
   * @param path - the file's path from the root of the repository
   */
  public file(path: string): string {
    const fix = 'give the source one, such as ref: "config"';
    if (!this.refName) {
      throw new Error(`cannot refer to the file ${JSON.stringify(path)} of a source that has no 'ref'; ${fix}`);
    }
    return `$${this.refName}/${path.replace(/^\/+/, '')}`;
  }
}

markClass(Source, 'Source');
