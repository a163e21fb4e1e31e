/**
 * Clusters and namespaces that a project's applications may deploy to.
 *
 * Each field is a glob, and a `!` in front inverts it. An entry matches if `server` or `name` does, and `namespace`
 * too.
 */
export interface ProjectDestination {
  /**
   * The URL of the cluster's API server. The cluster that Argo CD runs in is `https://kubernetes.default.svc`.
   * @default - the cluster is given by `name`
   */
  readonly server?: string;

  /**
   * The name under which the cluster is registered with Argo CD.
   * @default - the cluster is given by `server`
   */
  readonly name?: string;

  /**
   * The namespace, or `*` for any.
   * @default - only applications without a destination namespace, which deploy nothing namespaced
   */
  readonly namespace?: string;
}

/** A kind of Kubernetes resource. */
export interface GroupKind {
  /** The API group, as a glob. The core group is the empty string. */
  readonly group: string;

  /** The kind, as a glob. */
  readonly kind: string;
}

/** Cluster-scoped resources of one kind. */
export interface ClusterResourceRestriction extends GroupKind {
  /**
   * The name of the resources, as a glob. Needs Argo CD 3.3.
   * @default - any
   */
  readonly name?: string;
}

/** The service account that Argo CD acts as when it syncs to a destination. */
export interface DestinationServiceAccount {
  /** The URL of the cluster's API server, as a glob. */
  readonly server: string;

  /**
   * The destination namespace, as a glob.
   * @default - only applications without a destination namespace
   */
  readonly namespace?: string;

  /** The account, as `name` in the destination namespace or as `namespace:name`. */
  readonly defaultServiceAccount: string;
}

/** Resources that are not reported as orphaned. */
export interface OrphanedResourceKey {
  /**
   * The API group, as a glob.
   * @default - the core group only
   */
  readonly group?: string;

  /**
   * The kind, as a glob.
   * @default - any
   */
  readonly kind?: string;

  /**
   * The name, as a glob.
   * @default - any
   */
  readonly name?: string;
}

/** How Argo CD reports resources that are in an application's namespace and belong to no application. */
export interface OrphanedResourcesOptions {
  /**
   * Put a warning on the applications that have such resources.
   * @default false
   */
  readonly warn?: boolean;

  /**
   * Resources not to report.
   * @default - none
   */
  readonly ignore?: OrphanedResourceKey[];
}
