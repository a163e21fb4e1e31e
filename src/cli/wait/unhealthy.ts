// From Argo CD 3.0, an Application does not say which of its resources is unhealthy. The resources' own conditions do.
import { isLocal } from './application';
import { nameOf, shortMessage, summarize } from './messages';
import { ObjectMeta } from '../../argocd/object-meta';
import { Application, ResourceStatus } from '../../argocd/types.generated';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';

/** Any resource. Those that report their state mostly do it in conditions of this form. */
interface Resource {
  readonly kind: string;
  readonly metadata: ObjectMeta;
  readonly status?: { readonly conditions?: unknown };
}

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

/** Which of an application's resources are unhealthy and why, or nothing where that cannot be found out. */
export async function explainHealth(
  cluster: Cluster,
  application: Application,
  sensitive: boolean,
): Promise<string | undefined> {
  const listed = (application.status?.resources ?? []).filter(({ hook }) => !hook);
  const reported = listed
    .filter(({ health }) => health && health.status === application.status?.health?.status)
    .map((resource) => `${nameOf(resource, sensitive)}: ${shortMessage(resource.health?.message, sensitive)}`);
  if (reported.length > 0 || !isLocal(application)) return summarize(reported, '; ') || undefined;

  const candidates = listed
    .filter(({ group, kind = '' }) =>
      group ? !GROUPS_WITHOUT_HEALTH.includes(group) : CORE_KINDS_WITH_HEALTH.includes(kind),
    )
    .slice(0, MAX_READ);
  const resources: Resource[] = [];
  let readError: string | undefined;
  // Each kind is read apart, so that one which may not be read does not hide the others.
  const batchOf = ({ namespace = 'default', kind, version, group = '' }: ResourceStatus): string =>
    `${namespace}/${kind}.${version}.${group}`;
  for (const batch of new Set(candidates.map(batchOf))) {
    const [namespace, type] = batch.split('/');
    try {
      resources.push(
        ...(await cluster.getAll<Resource>(
          namespace,
          candidates.filter((other) => batchOf(other) === batch).map(({ name }) => `${type}/${name}`),
        )),
      );
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      readError = `its resources cannot be read: ${shortMessage(error.message, sensitive)}`;
      if (error.failure === 'unreachable') break;
    }
  }
  return summarize(problemsOf(resources, sensitive), '; ') || readError;
}
