// Compares the declared objects with their clusters.
import { findMembers, Member } from './family';
import { findTrouble } from './health';
import { ObjectStatus, StatusReport } from './report';
import { Application } from '../../argocd/types.generated';
import { maskMessage } from '../../findings/secrets';
import { isUnknown } from '../../values/unknown';
import { Tree } from '../../values/value';
import { ClusterError } from '../cluster/errors';
import { findDrift } from '../drift/drift';
import { UNKNOWN_KIND } from '../input/declared';
import { Tools } from '../io/tools';
import { Target, withTargets } from '../live/targets';
import { Entry } from '../render/inventory';
import { identityOf } from '../render/names';
import { NOT_IN_CLUSTER } from '../wait/verdict';

export async function statusOf(entries: Entry[], access: { context?: string; tools: Tools }): Promise<StatusReport> {
  const unreadable = entries.filter(obstacleOf);
  const reports = await withTargets(
    entries.filter((entry) => !obstacleOf(entry)),
    access,
    (targets) => Promise.all(targets.map(statusIn)),
  );
  const notChecked = unreadable.map((entry): ObjectStatus => {
    const reason = maskMessage(obstacleOf(entry)!);
    return { kind: entry.kind, ...identityOf(entry), label: entry.label, state: 'not-checked', reason, ...NO_DRIFT };
  });
  return {
    objects: [...reports.flatMap(({ objects }) => objects), ...notChecked],
    errors: [
      ...reports.flatMap(({ errors }) => errors),
      // A resource of an unknown kind need not be Argo CD's at all.
      ...unreadable
        .filter(({ kind, problem }) => kind !== UNKNOWN_KIND || problem?.status === 'failed')
        .map((entry) => `${entry.kind} ${entry.label} is not checked: ${obstacleOf(entry)}`),
    ],
  };
}

const NO_DRIFT = { fields: [], unknown: [] };

/** Why an object cannot be looked for. */
function obstacleOf({ problem, name, namespace }: Entry): string | undefined {
  return problem?.reason ?? ([name, namespace].some(isUnknown) ? 'its name is not known until apply' : undefined);
}

async function statusIn({ name, cluster, objects }: Target): Promise<StatusReport> {
  const members = await findMembers(cluster, objects as Entry[]);
  const reasons = await findTrouble(cluster, members);
  const errors = members.flatMap(({ live }) => (live instanceof ClusterError ? [`${name}: ${live.message}`] : []));
  return {
    objects: members.map((member) => ({ ...describe(member), ...stateOf(member, reasons.get(member), name) })),
    errors: [...new Set(errors)],
  };
}

type Description = Pick<ObjectStatus, 'kind' | 'name' | 'namespace' | 'stack' | 'label' | 'parent'>;

function describe(member: Member): Description {
  const { kind, name, namespace, entry, parent } = member;
  return {
    kind,
    name,
    namespace,
    stack: entry.resource?.stack,
    label: labelOf(member),
    parent: parent && { kind: parent.kind, label: labelOf(parent) },
  };
}

function labelOf({ name, namespace, entry, parent }: Member): string {
  if (!parent) return entry.label;
  return namespace === parent.namespace ? name : `${namespace}/${name}`;
}

function stateOf(member: Member, reason: string | undefined, cluster: string): Omit<ObjectStatus, keyof Description> {
  const { kind, entry, parent, live } = member;
  if (live instanceof ClusterError) return { state: 'not-checked', reason: `not read from ${cluster}`, ...NO_DRIFT };
  if (!live) return { state: 'missing', reason: NOT_IN_CLUSTER, ...NO_DRIFT };
  const { fields, unknown } = parent ? NO_DRIFT : findDrift(entry, live);
  const state = reason ? 'unhealthy' : fields.length > 0 ? 'differs' : 'ok';
  return { state, ...(kind === 'Application' && columnsOf(live)), reason, fields, unknown };
}

function columnsOf(live: Tree): Pick<ObjectStatus, 'sync' | 'health' | 'revision'> {
  const { sync, health } = (live as Application).status ?? {};
  return {
    sync: sync?.status || 'Unknown',
    health: health?.status ?? 'Unknown',
    revision: sync?.revisions?.join() || sync?.revision || undefined,
  };
}
