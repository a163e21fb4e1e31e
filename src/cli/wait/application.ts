// Judges one reading of an Application.
import { failureOf, nameOf, shortMessage, summarize } from './messages';
import {
  ComparedApplication,
  isAttempted,
  isCompared,
  isHydrating,
  syncsOlderRevision,
  syncsSameSources,
  syncsWithSameOptions,
} from './same-spec';
import { Change, Target, Verdict, WaitSettings } from './verdict';
import { isAutomated, LOCAL_CLUSTER } from '../../argocd/application';
import { Application, ApplicationCondition } from '../../argocd/types.generated';

/** Who Argo CD's history says started a sync. */
const USERNAME = 'cdktf-argocd';
const SYNC_AGAIN =
  'Argo CD does not retry a failed revision by itself. Change the source, sync by hand, or set waitOptions.sync.';
const SYNC_BY_HAND = 'Sync it by hand, or set waitOptions.sync.';

export const isLocal = ({ spec: { destination } }: Application): boolean =>
  destination.server === LOCAL_CLUSTER.server || destination.name === LOCAL_CLUSTER.name;

/** Whether a sync that a watcher started is under way. */
export const isStartedByWatcher = ({ operation }: Application): boolean =>
  operation?.initiatedBy?.username === USERNAME;

/** The Applications and ApplicationSets among an application's resources, except those that wait to be pruned. */
export function childrenOf({ metadata, status }: Application): Target[] {
  return (status?.resources ?? [])
    .filter(({ group, requiresPruning, hook }) => group === 'argoproj.io' && !requiresPruning && !hook)
    .flatMap(({ kind, namespace, name }): Target[] => {
      const isItself = kind === 'Application' && namespace === metadata.namespace && name === metadata.name;
      const isAwaited = (kind === 'Application' || kind === 'ApplicationSet') && !isItself;
      return isAwaited ? [{ kind, namespace: namespace!, name: name! }] : [];
    });
}

/** What holds up the source hydrator, whose commit must be there before a comparison means anything. */
export function judgeHydration(application: Application, { sensitive }: WaitSettings): Verdict | undefined {
  if (!application.spec.sourceHydrator) return undefined;
  const { phase, message } = isHydrating(application)
    ? application.status!.sourceHydrator!.currentOperation!
    : { phase: '', message: '' };
  if (phase === 'Failed') return { state: 'failing', reason: `${shortMessage(message, sensitive)} (hydration failed)` };
  return phase === 'Hydrated' ? undefined : { state: 'waiting', reason: 'waiting for the source hydrator' };
}

/**
 * Judges an application whose status Argo CD has refreshed since the deploy wrote it. `maySync` allows it to start a
 * sync.
 */
export function judgeApplication(application: Application, settings: WaitSettings, maySync: boolean): Verdict {
  const errors = errorsOf(application);
  if (errors.length > 0) {
    return {
      state: 'failing',
      reason: summarize(
        errors.map(({ type, message }) => `${shortMessage(message, settings.sensitive)} (${type})`),
        '; ',
      ),
    };
  }
  if (!isCompared(application)) return { state: 'waiting', reason: 'waiting for Argo CD to compare the new spec' };
  if (isBusy(application)) return judgeOperation(application, settings);
  const verdict =
    application.status.sync.status === 'Synced'
      ? judgeSynced(application, settings)
      : judgeOutOfSync(application, settings);
  return maySync && verdict.syncWouldHelp
    ? { state: 'waiting', reason: 'syncing', change: startSync(application) }
    : verdict;
}

/** The verdict on an application that has no operation running. */
interface IdleVerdict extends Verdict {
  readonly syncWouldHelp?: boolean;
}

const isBusy = ({ operation, status }: ComparedApplication): boolean =>
  operation !== undefined || ['Running', 'Terminating'].includes(status.operationState?.phase ?? '');
const conditionsOf = ({ status }: Application): ApplicationCondition[] => status?.conditions ?? [];
const hasFailed = (application: ComparedApplication): boolean =>
  isAttempted(application) && application.status.operationState!.phase !== 'Succeeded';

const hasFailedPostSyncHook = ({ status: { operationState } }: ComparedApplication): boolean =>
  operationState?.phase !== 'Succeeded' &&
  (operationState?.syncResult?.resources ?? []).some(
    ({ hookType, hookPhase }) => hookType === 'PostSync' && (hookPhase === 'Failed' || hookPhase === 'Error'),
  );

/**
 * A SyncError mostly repeats the last operation, so it is not among these. An invalid spec is not compared, so any
 * other error is then old.
 */
function errorsOf(application: Application): ApplicationCondition[] {
  const errors = conditionsOf(application).filter(({ type }) => type.endsWith('Error') && type !== 'SyncError');
  const invalid = errors.filter(({ type }) => type === 'InvalidSpecError');
  return invalid.length > 0 ? invalid : errors;
}

function syncFailure({ status }: ComparedApplication, { sensitive }: WaitSettings): IdleVerdict {
  return {
    state: 'failed',
    reason: `${failureOf(status.operationState!, sensitive)} (the sync failed)`,
    advice: SYNC_AGAIN,
    syncWouldHelp: true,
  };
}

function judgeOperation(application: ComparedApplication, settings: WaitSettings): Verdict {
  const { operationState, sync } = application.status;
  const { phase, retryCount = 0, finishedAt, message = '', operation } = operationState ?? {};
  if (phase === 'Terminating') return { state: 'waiting', reason: 'waiting for the last sync to be terminated' };
  if (phase !== 'Running') return { state: 'waiting', reason: 'syncing' };

  // After a change of sync options alone, Argo CD would start no new sync, so the old one is ended only if the watcher
  // will.
  const isOlder =
    !syncsSameSources(application) ||
    syncsOlderRevision(application) ||
    (settings.sync && !syncsWithSameOptions(application));
  if (isOlder && retryCount > 0 && operation?.initiatedBy?.automated) {
    return { state: 'waiting', reason: 'waiting for the last sync to be terminated', change: terminate(application) };
  }
  // Until the resources are in sync, the health is still that of the last rollout.
  const health = sync.status === 'Synced' ? judgeHealth(application, settings) : undefined;
  if (health?.state === 'failing' || (health?.state === 'done' && settings.requireOperation === false)) return health;
  if (isOlder) {
    return {
      state: 'waiting',
      reason: 'waiting for the sync of an older spec or revision to end',
      advice: 'argocd app terminate-op ends it.',
    };
  }
  if (finishedAt) {
    return {
      state: 'waiting',
      reason: `${failureOf(operationState!, settings.sensitive)} (attempt ${retryCount} failed; retrying)`,
      needsRefreshes: true,
    };
  }
  const isInformative = /^(waiting for|Sync operation blocked)/i.test(message) && !settings.sensitive;
  return { state: 'waiting', reason: isInformative ? `syncing: ${shortMessage(message, false)}` : 'syncing' };
}

function judgeSynced(application: ComparedApplication, settings: WaitSettings): IdleVerdict {
  const { requireOperation } = settings;
  const phase = application.status.operationState?.phase;
  // Hooks are never out of sync, so only the operation shows that one failed.
  if (requireOperation !== false && hasFailed(application)) return syncFailure(application, settings);
  if (requireOperation !== false && hasFailedPostSyncHook(application)) {
    const advice = `A change to a hook alone starts no sync, so what runs has never passed it. ${SYNC_BY_HAND}`;
    return { ...syncFailure(application, settings), advice };
  }
  if (requireOperation && phase !== 'Succeeded') {
    return {
      state: isAutomated(application.spec) ? 'failing' : 'waiting',
      reason: 'in sync, so Argo CD starts no operation, but requireOperation asks for one that succeeded',
      advice: `${SYNC_BY_HAND} Without requireOperation, it passes as it is.`,
      syncWouldHelp: true,
    };
  }
  const verdict = judgeHealth(application, settings);
  const isAfterFailure = verdict.state === 'done' && (phase === 'Failed' || phase === 'Error');
  return isAfterFailure
    ? { ...verdict, reason: `${verdict.reason}, with no new sync since the one that failed` }
    : verdict;
}

function judgeHealth({ status }: ComparedApplication, settings: WaitSettings): Verdict {
  const health = status.health?.status ?? 'Unknown';
  if (settings.health.includes(health)) return { state: 'done', reason: `Synced and ${health}` };
  if (health === 'Degraded') return { state: 'failing', reason: 'Degraded', unhealthy: true };
  const advice =
    health === 'Suspended' ? 'If that is intended, add HealthStatus.SUSPENDED to waitOptions.health.' : undefined;
  return { state: 'waiting', reason: `Synced and ${health}`, advice, unhealthy: true };
}

function judgeOutOfSync(application: ComparedApplication, settings: WaitSettings): IdleVerdict {
  const { spec, status } = application;
  if (status.sync.status !== 'OutOfSync') return { state: 'waiting', reason: 'the sync status is Unknown' };
  if (hasFailed(application)) return syncFailure(application, settings);

  const differing = (status.resources ?? []).filter((resource) => resource.status === 'OutOfSync');
  const names = summarize(differing.map((resource) => nameOf(resource, settings.sensitive))) || 'the application';
  const onlyPruning = differing.length > 0 && differing.every(({ requiresPruning }) => requiresPruning);
  const automated = isAutomated(spec);
  if (onlyPruning && (automated ? !spec.syncPolicy?.automated?.prune : settings.sync)) {
    const advice = 'Set syncPolicy.automated.prune, or prune by hand.';
    return { state: 'failed', reason: `${names} must be pruned, and pruning is off (OutOfSync)`, advice };
  }
  const stillDiffers: IdleVerdict = {
    state: 'failing',
    reason: `${names}: ${onlyPruning ? 'not pruned' : 'still OutOfSync'}, though this revision has been synced`,
    unconfirmedReason: 'syncing',
    advice:
      'If something else changes a field, list it in ignoreDifferences. After a change of destination, set selfHeal or waitOptions.sync.',
    syncWouldHelp: true,
  };
  if (!automated) {
    if (settings.sync) return stillDiffers;
    return { state: 'waiting', reason: 'OutOfSync, and waiting for someone to sync it', advice: SYNC_BY_HAND };
  }
  if (isAttempted(application)) return stillDiffers;
  const refusal = conditionsOf(application).find(
    ({ type, message }) => type === 'SyncError' && !message.startsWith('Failed'),
  );
  if (refusal) return { state: 'failing', reason: `${shortMessage(refusal.message, settings.sensitive)} (SyncError)` };
  return {
    state: 'waiting',
    reason: 'OutOfSync, and waiting for automated sync',
    advice: "One of the project's sync windows may block it.",
  };
}

/** As `argocd app terminate-op`. The resourceVersion makes sure that it is still the operation that was judged. */
function terminate({ metadata: { resourceVersion } }: ComparedApplication): Change {
  return {
    purpose: 'terminate',
    patch: { metadata: { resourceVersion }, status: { operationState: { phase: 'Terminating' } } },
    notice: 'terminating the automated sync that is still retrying an older spec or revision',
  };
}

/**
 * As `argocd app sync`. It prunes only where it repeats an automated sync that did, so that Argo CD's guard against
 * emptying still holds.
 */
function startSync(application: ComparedApplication): Change {
  const {
    metadata: { resourceVersion },
    spec: { syncPolicy },
    status: { operationState },
  } = application;
  const repeated =
    isAttempted(application) && operationState?.operation?.initiatedBy?.automated
      ? operationState.operation.sync
      : undefined;
  const sync = { syncOptions: syncPolicy?.syncOptions, prune: repeated?.prune && syncPolicy?.automated?.prune };
  return {
    purpose: 'sync',
    patch: {
      metadata: { resourceVersion },
      operation: { initiatedBy: { username: USERNAME }, sync, retry: syncPolicy?.retry },
      status: { operationState: null },
    },
    notice: 'starting a sync',
  };
}
