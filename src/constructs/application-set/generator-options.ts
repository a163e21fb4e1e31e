import { PullRequestProvider } from './pull-request-provider';
import { ScmProvider } from './scm-provider';
import { LabelSelector } from './selector';
import { ApplicationTemplate } from './template';

/** The options that every generator has. */
export interface GeneratorOptions {
  /**
   * Keep only the rows whose parameters match. It is the `selector` that Argo CD has beside a generator.
   * @default - all rows
   */
  readonly postSelector?: LabelSelector;

  /**
   * What differs from the set's template for this generator's applications. Not inside a matrix or a merge.
   * @default - the set's template as it is
   */
  readonly template?: ApplicationTemplate;
}

/** The options of `Generator.list`. */
export interface ListGeneratorOptions extends GeneratorOptions {
  /**
   * The rows. Without `goTemplate`, every value must be a string, but for a map of strings named `values`.
   * @default - only those of `elementsYaml`
   */
  readonly elements?: Array<Record<string, any>>;

  /**
   * More rows, as YAML or JSON text: from `Fn.jsonencode`, say, or from a parameter of the first generator of a matrix.
   * @default - none
   */
  readonly elementsYaml?: string;
}

/** The options of `Generator.clusters`. */
export interface ClustersGeneratorOptions extends GeneratorOptions {
  /**
   * The labels that a cluster must have. The local cluster has labels only if it has a Secret.
   * @default - every cluster, the local one included
   */
  readonly selector?: LabelSelector;

  /**
   * More parameters, as `values.<key>`. They may use the generator's own.
   * @default - none
   */
  readonly values?: Record<string, string>;

  /**
   * Give one row, with all clusters in the parameter `clusters`. Needs Argo CD 2.14.
   * @default false
   */
  readonly flatList?: boolean;
}

/** Folders or files in a repository. */
export interface GitPath {
  /** A glob, from the root of the repository. */
  readonly path: string;

  /**
   * Leave out what it matches. For files it needs Argo CD 3.1.
   * @default false
   */
  readonly exclude?: boolean;
}

/** The options of `Generator.git`. */
export interface GitGeneratorOptions extends GeneratorOptions {
  /** The URL of the repository. */
  readonly repoUrl: string;

  /**
   * A branch, a tag or a commit.
   * @default "HEAD"
   */
  readonly revision?: string;

  /**
   * Give a row for each of these folders. Give this or `files`.
   * @default - none
   */
  readonly directories?: GitPath[];

  /**
   * Give a row for the content of each of these JSON or YAML files. Give this or `directories`.
   * @default - none
   */
  readonly files?: GitPath[];

  /**
   * A prefix for the `path` parameters, so that two Git generators can share a matrix.
   * @default - none
   */
  readonly pathParamPrefix?: string;

  /**
   * More parameters, as `values.<key>`. They may use the generator's own.
   * @default - none
   */
  readonly values?: Record<string, string>;

  /**
   * The seconds between polls. With 0, Argo CD does not poll.
   * @default - Argo CD's default, 3 minutes
   */
  readonly requeueAfterSeconds?: number;
}

/** The kind of URL that a generator gives for a repository. */
export enum CloneProtocol {
  /** An SSH URL. */
  SSH = 'ssh',
  /** An HTTPS URL. */
  HTTPS = 'https',
  /** An HTTPS URL of a FIPS endpoint. Only for AWS CodeCommit. */
  HTTPS_FIPS = 'https-fips',
}

/** Conditions on a repository, which must all hold. */
export interface ScmFilter {
  /**
   * A regular expression for the repository's name.
   * @default - any
   */
  readonly repositoryMatch?: string;

  /**
   * A regular expression for the branch's name.
   * @default - any
   */
  readonly branchMatch?: string;

  /**
   * A regular expression for at least one label.
   * @default - any
   */
  readonly labelMatch?: string;

  /**
   * Paths that must all exist.
   * @default - none
   */
  readonly pathsExist?: string[];

  /**
   * Paths of which none may exist.
   * @default - none
   */
  readonly pathsDoNotExist?: string[];
}

/** The options of `Generator.scmProvider`. */
export interface ScmProviderGeneratorOptions extends GeneratorOptions {
  /** The Git host, and what to scan there. */
  readonly provider: ScmProvider;

  /**
   * A repository must pass one of these.
   * @default - every repository
   */
  readonly filters?: ScmFilter[];

  /**
   * The kind of URL in the parameter `url`.
   * @default - SSH, where the host has it
   */
  readonly cloneProtocol?: CloneProtocol;

  /**
   * More parameters, as `values.<key>`. They may use the generator's own.
   * @default - none
   */
  readonly values?: Record<string, string>;

  /**
   * The seconds between polls. With 0, Argo CD does not poll.
   * @default - Argo CD's default, 30 minutes
   */
  readonly requeueAfterSeconds?: number;
}

/** Conditions on a pull request, which must all hold. */
export interface PullRequestFilter {
  /**
   * A regular expression for the source branch.
   * @default - any
   */
  readonly branchMatch?: string;

  /**
   * A regular expression for the target branch.
   * @default - any
   */
  readonly targetBranchMatch?: string;

  /**
   * A regular expression for the title. Needs Argo CD 3.2.
   * @default - any
   */
  readonly titleMatch?: string;
}

/** The options of `Generator.pullRequest`. */
export interface PullRequestGeneratorOptions extends GeneratorOptions {
  /** The repository. */
  readonly provider: PullRequestProvider;

  /**
   * A pull request must pass one of these.
   * @default - every pull request
   */
  readonly filters?: PullRequestFilter[];

  /**
   * Give no rows, and no error, if the repository is not found. Needs Argo CD 3.2.
   * @default false
   */
  readonly continueOnRepoNotFoundError?: boolean;

  /**
   * More parameters, as `values.<key>`. They may use the generator's own. Needs Argo CD 3.0.
   * @default - none
   */
  readonly values?: Record<string, string>;

  /**
   * The seconds between polls. With 0, Argo CD does not poll.
   * @default - Argo CD's default, 30 minutes
   */
  readonly requeueAfterSeconds?: number;
}

/** The options of `Generator.clusterDecisionResource`. */
export interface ClusterDecisionResourceGeneratorOptions extends GeneratorOptions {
  /** The name of the ConfigMap that describes the resource's kind. */
  readonly configMapRef: string;

  /**
   * The name of the resource. Give this or `labelSelector`.
   * @default - none
   */
  readonly name?: string;

  /**
   * The labels of the resources. Give this or `name`.
   * @default - none
   */
  readonly labelSelector?: LabelSelector;

  /**
   * More parameters, as `values.<key>`.
   * @default - none
   */
  readonly values?: Record<string, string>;

  /**
   * The seconds between polls. With 0, Argo CD does not poll.
   * @default - Argo CD's default, 3 minutes
   */
  readonly requeueAfterSeconds?: number;
}

/** The options of `Generator.plugin`. */
export interface PluginGeneratorOptions extends GeneratorOptions {
  /** The name of the ConfigMap with the plugin's URL and token. */
  readonly configMapRef: string;

  /**
   * What is sent to the plugin, which Argo CD calls `input.parameters`.
   * @default - nothing
   */
  readonly parameters?: Record<string, any>;

  /**
   * More parameters, as `values.<key>`. They may use the generator's own.
   * @default - none
   */
  readonly values?: Record<string, string>;

  /**
   * The seconds between polls. With 0, Argo CD does not poll.
   * @default - Argo CD's default, 30 minutes
   */
  readonly requeueAfterSeconds?: number;
}
