// What must be remembered about one object from reading to reading. The time is passed in, and nothing here reads or
// writes a cluster.
import { isStartedByWatcher, judgeApplication, judgeHydration } from './application';
import { judgeSet } from './application-set';
import { BEING_DELETED, Change, NOT_IN_CLUSTER, Target, Verdict, WaitSettings, WatchedObject } from './verdict';
import { Application, ApplicationSet } from '../../argocd/types.generated';

/** Argo CD removes these once it has written a fresh status. */
const REFRESH = {
  Application: 'argocd.argoproj.io/refresh',
  ApplicationSet: 'argocd.argoproj.io/application-set-refresh',
};

/** The provider's wait on the kubectl back end writes this annotation, and cannot remove it when it is turned off. */
const AWAITED = 'cdktf-argocd/awaited';

/** By itself, Argo CD looks at an error again only after minutes, which is too late for the grace period. */
const RECHECK_MILLISECONDS = 10_000;

/** A set's status does not say which spec it is about, so its controller gets at least this long to catch up. */
const SET_GRACE_MILLISECONDS = 5000;

/** The rollout of one Application or ApplicationSet. */
export class Progress {
  /** The last reading, or nothing if the object is not there. */
  public object?: WatchedObject;
  private refresh?: { readonly askedAt: number; isWritten: boolean };
  private refreshCount = 0;
  /** When the last finished refresh was asked for. */
  private freshAt = -Infinity;
  private failingSince?: number;
  /** When a set's present spec was first judged. */
  private specSeenAt?: number;
  private hasSynced = false;

  /** `isRoot` is set for the object that the deploy wrote. The others are made by Argo CD, and may come and go. */
  public constructor(
    public readonly target: Target,
    private readonly isRoot: boolean,
  ) {}

  /** Takes the next reading. */
  public observe(object: WatchedObject | undefined): void {
    if (object?.metadata.uid !== this.object?.metadata.uid) {
      this.refresh = undefined;
      this.refreshCount = 0;
    }
    if (object?.metadata.generation !== this.object?.metadata.generation) this.specSeenAt = undefined;
    this.object = object;
    if (object && this.refreshCount > 0 && isStartedByWatcher(object as Application)) this.hasSynced = true;
    if (!object || !this.refresh) return;
    if (this.isRefreshing()) {
      this.refresh.isWritten = true;
    } else if (this.refresh.isWritten) {
      this.refreshCount++;
      this.freshAt = this.refresh.askedAt;
      this.refresh = undefined;
    }
  }

  /** What the readings mean now. `outdated` is the verdict on an application that lags behind its set. */
  public judge(settings: WaitSettings, now: number, outdated?: Verdict): Verdict {
    const verdict = outdated ?? this.judgeReading(settings, now);
    const isRefreshDue = now - this.freshAt >= RECHECK_MILLISECONDS;
    if (verdict.state !== 'failing') {
      this.failingSince = undefined;
      return verdict.needsRefreshes && isRefreshDue ? { ...verdict, change: this.askForRefresh(now) } : verdict;
    }
    this.failingSince ??= now;
    // The status lags behind the cluster, so a failure counts only once a refresh has confirmed it.
    const isConfirmed = this.freshAt >= this.failingSince;
    const isSet = this.target.kind === 'ApplicationSet';
    const grace = Math.max(settings.graceMilliseconds, isSet ? SET_GRACE_MILLISECONDS : 0);
    if ((isConfirmed || isSet) && now - this.failingSince >= grace) return { ...verdict, state: 'failed' };
    if (!isConfirmed) {
      return { ...verdict, reason: verdict.unconfirmedReason ?? verdict.reason, change: this.askForRefresh(now) };
    }
    return isRefreshDue ? { ...verdict, change: this.askForRefresh(now) } : verdict;
  }

  private judgeReading(settings: WaitSettings, now: number): Verdict {
    const { object } = this;
    if (!object || object.metadata.deletionTimestamp) {
      const reason = object ? BEING_DELETED : NOT_IN_CLUSTER;
      return this.isRoot
        ? { state: 'failed', reason, advice: 'Deploy again once it is gone, to create it anew.' }
        : { state: 'waiting', reason };
    }
    if (this.target.kind === 'ApplicationSet') {
      this.specSeenAt ??= now;
      // A pass of the controller that began before the deploy can finish the first refresh, but not the second.
      const isFresh = this.isRoot ? this.refreshCount >= 2 : now - this.specSeenAt >= SET_GRACE_MILLISECONDS;
      const verdict = judgeSet(object as ApplicationSet, settings, isFresh);
      return verdict.state === 'waiting' && !isFresh ? { ...verdict, change: this.askForRefresh(now) } : verdict;
    }
    const hydration = judgeHydration(object as Application, settings);
    if (hydration) return hydration;
    // Nothing in the status shows a change of project, so even one that repeats the present sources may be stale.
    if (this.refreshCount === 0) {
      const advice = "Is Argo CD's application controller running, and does it serve this namespace?";
      return {
        state: 'waiting',
        reason: 'waiting for Argo CD to compare the new spec',
        advice,
        change: this.askForRefresh(now),
      };
    }
    return judgeApplication(object as Application, settings, settings.sync && !this.hasSynced);
  }

  private isRefreshing(): boolean {
    return this.object?.metadata.annotations?.[REFRESH[this.target.kind]] !== undefined;
  }

  private askForRefresh(now: number): Change | undefined {
    const { kind } = this.target;
    // A refresh makes Argo CD rewrite a set, which leaves the application that deploys it OutOfSync.
    if (kind === 'ApplicationSet' && !this.isRoot) return undefined;
    // Someone else's refresh may have begun before the deploy, so it must finish first. A set keeps the annotation
    // while it has an error.
    const isDue =
      kind === 'Application'
        ? !this.isRefreshing()
        : !this.refresh?.isWritten || now - this.refresh.askedAt >= RECHECK_MILLISECONDS;
    if (!isDue) return undefined;
    this.refresh = { askedAt: now, isWritten: false };
    // The repo server remembers a repeated error for up to an hour, except from a hard refresh. Any new value wakes a
    // set's controller.
    const isHard = this.object?.status?.conditions?.some(({ type }) => type === 'ComparisonError');
    const value = kind === 'ApplicationSet' ? String(now) : isHard ? 'hard' : 'normal';
    const leftover = this.isRoot && this.object?.metadata.annotations?.[AWAITED] ? { [AWAITED]: null } : {};
    return { purpose: 'refresh', patch: { metadata: { annotations: { [REFRESH[kind]]: value, ...leftover } } } };
  }
}
