// What must be remembered about one object from reading to reading. The time is passed in, and nothing here reads or
// writes a cluster.
import { isStartedByWatcher, judgeApplication, judgeHydration } from './application';
import { judgeSet } from './application-set';
import { Change, Target, Verdict, WaitSettings, WatchedObject } from './verdict';
import { Application, ApplicationSet } from '../../argocd/types.generated';

/** Argo CD removes these once it has written a fresh status. */
const REFRESH = {
  Application: 'argocd.argoproj.io/refresh',
  ApplicationSet: 'argocd.argoproj.io/application-set-refresh',
};

/** By itself, Argo CD looks at an error again only after minutes, which is too late for the grace period. */
const RECHECK_MILLISECONDS = 10_000;

/**
 * An error of a set cannot be told from that of its last spec, so its controller gets at least this long to clear it.
 */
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

  /** What the readings so far mean at this time. */
  public judge(settings: WaitSettings, now: number): Verdict {
    const verdict = this.judgeReading(settings, now);
    if (verdict.state !== 'failing') {
      this.failingSince = undefined;
      return verdict;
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
    return now - this.freshAt >= RECHECK_MILLISECONDS ? { ...verdict, change: this.askForRefresh(now) } : verdict;
  }

  private judgeReading(settings: WaitSettings, now: number): Verdict {
    const { object } = this;
    if (!object || object.metadata.deletionTimestamp) {
      const reason = object ? 'it is being deleted' : 'it is not in the cluster';
      return this.isRoot
        ? { state: 'failed', reason, advice: 'Deploy again once it is gone, to create it anew.' }
        : { state: 'waiting', reason };
    }
    if (this.target.kind === 'ApplicationSet') {
      // A pass of the controller that began before the deploy can finish the first refresh, but not the second.
      const isFresh = this.refreshCount >= 2;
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
    return { purpose: 'refresh', patch: { metadata: { annotations: { [REFRESH[kind]]: value } } } };
  }
}
