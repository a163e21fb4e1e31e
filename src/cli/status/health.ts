// What is wrong with a live object now, in the words of the wait.
import { Member } from './family';
import { readByKind } from './resources';
import { Application, ApplicationSet } from '../../argocd/types.generated';
import { Tree, valueAt } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { SecretTracer } from '../render/secret-tracing';
import { judgeApplication, judgeHydration } from '../wait/application';
import { judgeSet } from '../wait/application-set';
import { explainHealth } from '../wait/unhealthy';
import { BEING_DELETED, Verdict, WaitSettings } from '../wait/verdict';

/** The reason for each member that is in the cluster and is not well. */
export async function findTrouble(cluster: Cluster, members: Member[]): Promise<Map<Member, string>> {
  const troubled = members.flatMap((member) => {
    const { live } = member;
    if (!live || live instanceof ClusterError) return [];
    const verdict = judge(member, live);
    return verdict && verdict.state !== 'done' ? [{ member, live, ...verdict }] : [];
  });
  const unhealthy = troubled.filter((one) => one.unhealthy).map(({ live }) => live as Application);
  const read = readByKind(cluster, unhealthy);
  const reasons = new Map<Member, string>();
  for (const { member, live, reason, unhealthy: isUnhealthy } of troubled) {
    const sensitive = Boolean(member.entry.sensitive);
    const cause = isUnhealthy ? await explainHealth(read, live as Application, reason, sensitive) : reason;
    reasons.set(member, withoutSecrets(cause, member, live));
  }
  return reasons;
}

function judge({ kind, entry, generatedBy }: Member, live: Tree): Verdict | undefined {
  if (valueAt(live, ['metadata', 'deletionTimestamp'])) return { state: 'failed', reason: BEING_DELETED };
  const sensitive = Boolean(entry.sensitive);
  const settings = { health: ['Healthy'], sync: false, children: false, sensitive, graceMilliseconds: 0 };
  if (kind === 'ApplicationSet') return judgeSet(live as ApplicationSet, settings, true);
  if (kind !== 'Application') return undefined;
  const verdict = judgeNow(live as Application, settings);
  return verdict.state === 'done' ? generatedBy?.judge(live as Application, sensitive) : verdict;
}

function judgeNow(application: Application, settings: WaitSettings): Verdict {
  const { operationState, health } = application.status ?? {};
  // A sync that is in its first attempt is no trouble while the application stays Synced and Healthy.
  const isFirstAttempt =
    operationState?.phase === 'Running' && !operationState.finishedAt && !operationState.retryCount;
  const verdict =
    judgeHydration(application, settings) ??
    judgeApplication(application, { ...settings, requireOperation: isFirstAttempt ? false : undefined }, false);
  // The wait looks at the health only after the sync, but what runs may be broken already.
  if (verdict.unhealthy || health?.status !== 'Degraded') return verdict;
  return { ...verdict, reason: `Degraded; ${verdict.reason}`, unhealthy: true };
}

/** A tool's message may quote a value whose key says that it is secret. */
function withoutSecrets(message: string, { entry, parent }: Member, live: Tree): string {
  const { kind, metadata, spec } = live;
  const manifests = [{ kind, metadata, spec }, ...(parent ? [] : [entry.manifest])];
  const versions = manifests.map((manifest) => ({ key: '', manifest, resources: [] }));
  return new SecretTracer(versions).secretsOf('').inMessage(message);
}
