import { renderHydrator, SourceHydrator } from './hydrator';
import { Source } from './source';
import { renderSyncPolicy, SyncPolicy } from './sync-policy';
import { LOCAL_CLUSTER, RESOURCES_FINALIZER } from '../../argocd/application';
import { Fault } from '../../values/value';

/** Where an application deploys to. */
export interface Destination {
  /**
   * The URL of the cluster's API server. Give this or `name`.
   * @default - the cluster that Argo CD runs in, unless `name` is given
   */
  readonly server?: string;

  /**
   * The name under which the cluster is registered with Argo CD. Give this or `server`.
   * @default - the cluster is given by `server`
   */
  readonly name?: string;

  /**
   * The namespace for resources that have none of their own.
   * @default - every namespaced resource must name its namespace
   */
  readonly namespace?: string;
}

/**
 * Fields that Argo CD leaves out when it compares resources with their source. It needs at least one of the three
 * lists.
 */
export interface IgnoreDifferences {
  /**
   * The API group of the resources, as a glob.
   * @default - the core group only
   */
  readonly group?: string;

  /** The kind of the resources, as a glob. */
  readonly kind: string;

  /**
   * The name of the resource.
   * @default - any
   */
  readonly name?: string;

  /**
   * The namespace of the resources.
   * @default - any
   */
  readonly namespace?: string;

  /**
   * The fields to ignore, as JSON pointers such as `/spec/replicas`.
   * @default - none
   */
  readonly jsonPointers?: string[];

  /**
   * The fields to ignore, as jq paths.
   * @default - none
   */
  readonly jqPathExpressions?: string[];

  /**
   * Ignore the fields that these field managers own, such as `kube-controller-manager`.
   * @default - none
   */
  readonly managedFieldsManagers?: string[];
}

/** A line on the application's page in Argo CD's UI. */
export interface InfoItem {
  /** The line's title. */
  readonly name: string;

  /** The line's text or URL. */
  readonly value: string;
}

/** What happens to an application's workloads when the application is deleted. */
export enum DeletionPolicy {
  /** Argo CD deletes them, and their dependents first. */
  CASCADE = 'CASCADE',
  /** Argo CD deletes them, and Kubernetes deletes their dependents afterwards. */
  CASCADE_BACKGROUND = 'CASCADE_BACKGROUND',
  /** They keep running. */
  ORPHAN = 'ORPHAN',
}

/** What an application is: the options that a construct, a rendered manifest and a set's template have in common. */
export interface ApplicationOptions {
  /**
   * The name of the project that the application belongs to.
   * @default "default"
   */
  readonly project?: string;

  /**
   * Where the manifests come from. Give one of `source`, `sources` and `sourceHydrator`.
   * @default - none
   */
  readonly source?: Source;

  /**
   * Several sources, whose manifests are combined. Give one of `source`, `sources` and `sourceHydrator`.
   * @default - none
   */
  readonly sources?: Source[];

  /**
   * A source that Argo CD renders into Git first. Give one of `source`, `sources` and `sourceHydrator`.
   * @default - none
   */
  readonly sourceHydrator?: SourceHydrator;

  /**
   * Where the application deploys to.
   * @default - the cluster that Argo CD runs in, with no namespace
   */
  readonly destination?: Destination;

  /**
   * When and how the application is synced.
   * @default - sync is manual
   */
  readonly syncPolicy?: SyncPolicy;

  /**
   * Fields that Argo CD leaves out when it compares resources with their source.
   * @default - none
   */
  readonly ignoreDifferences?: IgnoreDifferences[];

  /**
   * Lines for the application's page in Argo CD's UI.
   * @default - none
   */
  readonly info?: InfoItem[];

  /**
   * How many past syncs are kept for rollback.
   * @default - Argo CD's default, 10
   */
  readonly revisionHistoryLimit?: number;

  /**
   * What happens to the workloads when the application is deleted.
   * @default DeletionPolicy.CASCADE
   */
  readonly deletionPolicy?: DeletionPolicy;
}

const FINALIZERS: Record<DeletionPolicy, string[]> = {
  CASCADE: [RESOURCES_FINALIZER],
  CASCADE_BACKGROUND: [`${RESOURCES_FINALIZER}/background`],
  ORPHAN: [],
};

export function renderFinalizers(policy: DeletionPolicy | undefined): unknown {
  return (
    FINALIZERS[policy ?? DeletionPolicy.CASCADE] ??
    new Fault(`cannot be made from the deletionPolicy ${JSON.stringify(policy)}`, 'use a member of DeletionPolicy')
  );
}

export function renderSpec(options: ApplicationOptions): object {
  const { source, sources, sourceHydrator, destination } = options;
  return {
    project: options.project || 'default',
    source: source && Source._render(source),
    sources: Array.isArray(sources)
      ? sources.map(Source._render)
      : sources && new Fault('must be a list that is known at synth', 'write it out, with a Source for each'),
    sourceHydrator: renderHydrator(sourceHydrator),
    // An empty `server` or `name` is left for the checks: it must not fall back to the local cluster.
    destination:
      destination?.server == null && destination?.name == null
        ? { ...destination, server: LOCAL_CLUSTER.server }
        : destination,
    syncPolicy: renderSyncPolicy(options.syncPolicy),
    ignoreDifferences: Array.isArray(options.ignoreDifferences)
      ? options.ignoreDifferences.map(renderIgnoreDifferences)
      : options.ignoreDifferences,
    info: options.info,
    revisionHistoryLimit: options.revisionHistoryLimit,
    ...conflictOfSources(options),
  };
}

/** A fault for the first of the three props that give the sources, if another is set too. */
function conflictOfSources({ source, sources, sourceHydrator }: ApplicationOptions): Record<string, Fault> | undefined {
  const given = [source && 'source', sources?.length && 'sources', sourceHydrator && 'sourceHydrator'].filter(Boolean);
  if (given.length < 2) return undefined;
  return {
    [given[0]!]: new Fault(
      `is given together with ${given.slice(1).join(' and ')}`,
      'give only one of source, sources and sourceHydrator',
    ),
  };
}

export function renderIgnoreDifferences(entry: IgnoreDifferences): unknown {
  if (entry?.jsonPointers ?? entry?.jqPathExpressions ?? entry?.managedFieldsManagers) return entry;
  const problem = `has nothing to ignore for the kind ${JSON.stringify(entry?.kind)}`;
  return new Fault(problem, 'give jsonPointers, jqPathExpressions or managedFieldsManagers');
}
