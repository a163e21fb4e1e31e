// From Argo CD 3.0, an Application does not say which of its resources is unhealthy. The resources' own conditions do.
import { isLocal } from './application';
import { nameOf, shortMessage, summarize } from './messages';
import { ObjectMeta } from '../../argocd/object-meta';
import { Application, ResourceStatus } from '../../argocd/types.generated';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';

/** Any resource. Those that report their state mostly do it in conditions of this form. */
export interface Resource {
  readonly kind: string;
  readonly metadata: ObjectMeta;
  readonly status?: { readonly conditions?: unknown };
}

/** Gives those that exist of some resources, which are of one kind and in one namespace. */
export type ReadResources = (batch: ResourceStatus[]) => Promise<Resource[]>;

type Condition = Partial<Record<'type' | 'status' | 'reason' | 'message', string>>;

const MAX_READ = 100;
const CORE_KINDS_WITH_HEALTH = ['Pod', 'PersistentVolumeClaim'];
const GROUPS_WITHOUT_HEALTH = [
  'rbac.authorization.k8s.io',
  'apiextensions.k8s.io',
  'admissionregistration.k8s.io',
  'networking.k8s.io',
];

/**
 * Conditions as `type=status`. The first list means failure, and the second may only mean that a resource is not ready
 * yet.
 */
const FAILED = [
  'ReplicaFailure=True',
  'Progressing=False',
  'Failed=True',
  'Degraded=True',
  'Stalled=True',
  'InvalidSpec=True',
];
const NOT_READY = [
  'Ready=False',
  'Available=False',
  'Healthy=False',
  'Synced=False',
  'AbleToScale=False',
  'ScalingActive=False',
];

/** What these resources say is wrong with them. */
export function problemsOf(resources: Resource[], sensitive: boolean): string[] {
  const [failed, notReady] = [FAILED, NOT_READY].map((states) =>
    resources.flatMap(({ kind, metadata, status }) => {
      const conditions: Condition[] = Array.isArray(status?.conditions) ? status.conditions : [];
      const [found] = states.flatMap((state) =>
        conditions.filter((condition) => `${condition.type}=${condition.status}` === state),
      );
      return found
        ? [
            `${nameOf({ kind, ...metadata }, sensitive)}: ${found.reason ?? found.type}: ${shortMessage(found.message, sensitive)}`,
          ]
        : [];
    }),
  );
  return failed.length > 0 ? failed : notReady;
}

/** Reads each resource by its name, which needs only the right to get it. */
export function readByName(cluster: Cluster): ReadResources {
  return (batch) =>
    cluster.getAll<Resource>(
      batch[0].namespace ?? 'default',
      batch.map(({ kind, version, group = '', name }) => `${kind}.${version}.${group}/${name}`),
    );
}

/** The resources whose own conditions can say why an application is unhealthy. There are none if it says so itself. */
export function resourcesToRead(application: Application): ResourceStatus[] {
  if (reportedAsCause(application).length > 0 || !isLocal(application)) return [];
  return (application.status?.resources ?? [])
    .filter(({ hook }) => !hook)
    .filter(({ group, kind = '' }) =>
      group ? !GROUPS_WITHOUT_HEALTH.includes(group) : CORE_KINDS_WITH_HEALTH.includes(kind),
    )
    .slice(0, MAX_READ);
}

/** `reason`, after the resources that are unhealthy and why, where that can be found out. */
export async function explainHealth(
  read: ReadResources,
  application: Application,
  reason: string,
  sensitive: boolean,
): Promise<string> {
  const reported = reportedAsCause(application).map(
    (resource) => `${nameOf(resource, sensitive)}: ${shortMessage(resource.health?.message, sensitive)}`,
  );
  const candidates = resourcesToRead(application);
  const resources: Resource[] = [];
  let readError: string | undefined;
  // Each kind is read apart, so that one which may not be read does not hide the others.
  const batchOf = ({ namespace, kind, version, group }: ResourceStatus): string =>
    [namespace, kind, version, group].join();
  for (const batch of new Set(candidates.map(batchOf))) {
    try {
      resources.push(...(await read(candidates.filter((other) => batchOf(other) === batch))));
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      readError = `its resources cannot be read: ${shortMessage(error.message, sensitive)}`;
      if (error.failure === 'unreachable') break;
    }
  }
  const cause = summarize([...reported, ...problemsOf(resources, sensitive)], '; ') || readError;
  return cause ? `${cause} (${reason})` : reason;
}

function reportedAsCause({ status }: Application): ResourceStatus[] {
  return (status?.resources ?? []).filter(
    ({ hook, health }) => !hook && health && health.status === status?.health?.status,
  );
}
