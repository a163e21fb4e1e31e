// From Argo CD 3.0, an Application does not say which of its resources is unhealthy. The resources' own conditions do.
import { isLocal } from './application';
import { nameOf, quote, summarize } from './messages';
import { Cluster, LiveObject } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';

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
export function complaintsOf(resources: LiveObject[], sensitive: boolean): string[] {
  const [failed, notReady] = [FAILED, NOT_READY].map((signs) =>
    resources.flatMap(({ kind, metadata, status }) => {
      const conditions: LiveObject[] = Array.isArray(status?.conditions) ? status.conditions : [];
      const [found] = signs.flatMap((sign) =>
        conditions.filter((condition) => `${condition.type}=${condition.status}` === sign),
      );
      return found
        ? [
            `${nameOf({ kind, ...metadata }, sensitive)}: ${found.reason ?? found.type}: ${quote(found.message, sensitive)}`,
          ]
        : [];
    }),
  );
  return failed.length > 0 ? failed : notReady;
}

/** Which of an application's resources are unhealthy and why, or nothing where that cannot be found out. */
export async function explainHealth(
  cluster: Cluster,
  application: LiveObject,
  sensitive: boolean,
): Promise<string | undefined> {
  const listed = ((application.status.resources as LiveObject[]) ?? []).filter(({ hook }) => !hook);
  const reported = listed
    .filter(({ health }) => health?.status === application.status.health.status)
    .map((resource) => `${nameOf(resource, sensitive)}: ${quote(resource.health.message, sensitive)}`);
  if (reported.length > 0 || !isLocal(application)) return summarize(reported, '; ') || undefined;

  const candidates = listed
    .filter(({ group, kind }) =>
      group ? !GROUPS_WITHOUT_HEALTH.includes(group) : CORE_KINDS_WITH_HEALTH.includes(kind),
    )
    .slice(0, MAX_READ);
  const resources: LiveObject[] = [];
  let obstacle: string | undefined;
  // Each kind is read apart, so that one which may not be read does not hide the others.
  const batchOf = ({ namespace = 'default', kind, version, group = '' }: LiveObject): string =>
    `${namespace}/${kind}.${version}.${group}`;
  for (const batch of new Set(candidates.map(batchOf))) {
    const [namespace, type] = batch.split('/');
    try {
      resources.push(
        ...(await cluster.getAll(
          namespace,
          candidates.filter((other) => batchOf(other) === batch).map(({ name }) => `${type}/${name}`),
        )),
      );
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      obstacle = `its resources cannot be read: ${quote(error.message, sensitive)}`;
      if (error.failure === 'unreachable') break;
    }
  }
  return summarize(complaintsOf(resources, sensitive), '; ') || obstacle;
}
