/** What every source has. */
export interface SourceOptions {
  /** The URL of the repository: Git, Helm or OCI. */
  readonly repoUrl: string;

  /**
   * The branch, tag or commit in Git; the version or range of a chart; the tag, digest or range of an OCI artifact.
   * @default - HEAD in Git; a chart needs one
   */
  readonly targetRevision?: string;

  /**
   * In Git, resolve a `targetRevision` that is a semantic version or range among the tags with this prefix. Needs Argo
   * CD 3.5.
   * @default - all tags count
   */
  readonly tagPrefix?: string;

  /**
   * The name that Argo CD's UI shows for this source. Needs Argo CD 2.14.
   * @default - none
   */
  readonly name?: string;

  /**
   * The name by which the application's other sources refer to files of this one; see `Source.file`.
   * @default - no other source can refer to this one
   */
  readonly ref?: string;
}

/** The options of `Source.git`. */
export interface GitSourceOptions extends SourceOptions {
  /** The folder in the repository. The root is `.`. */
  readonly path: string;
}

/** The options of `Source.oci`. */
export interface OciSourceOptions extends SourceOptions {
  /**
   * The folder in the artifact.
   * @default "."
   */
  readonly path?: string;
}

/** The options of `Source.ref`. */
export interface RefSourceOptions {
  /** The name by which the application's other sources refer to files of this one. */
  readonly ref: string;

  /** The URL of the Git repository. */
  readonly repoUrl: string;

  /**
   * The branch, tag or commit.
   * @default - HEAD
   */
  readonly targetRevision?: string;

  /**
   * Resolve a `targetRevision` that is a semantic version or range among the tags with this prefix. Needs Argo CD 3.5.
   * @default - all tags count
   */
  readonly tagPrefix?: string;

  /**
   * The name that Argo CD's UI shows for this source. Needs Argo CD 2.14.
   * @default - none
   */
  readonly name?: string;
}

/** What a renderer is told about the cluster. */
export interface CapabilityOptions {
  /**
   * The Kubernetes version to render charts for, such as `1.30`. Needs Argo CD 2.13.
   * @default - that of the destination cluster
   */
  readonly kubeVersion?: string;

  /**
   * The API versions to render charts for, each as `[group/]version/Kind`. Needs Argo CD 2.13.
   * @default - those of the destination cluster
   */
  readonly apiVersions?: string[];
}
