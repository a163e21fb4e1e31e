// The rollout of an object and of all that it must wait for: a set's applications, and an application's children.
import { childrenOf, isLocal } from './application';
import { applicationsOf, isRollingSync } from './application-set';
import { Progress } from './progress';
import { keyOf, Target, Verdict, WaitSettings, WatchedObject } from './verdict';
import { Application, ApplicationSet } from '../../argocd/types.generated';

/** An object, or the lack of it, as it was seen in the cluster. */
export interface Reading {
  readonly target: Target;
  readonly object?: WatchedObject;
}

/** The verdict on one object. */
export interface Report extends Reading, Verdict {}

const OTHER_CLUSTER: Verdict = {
  state: 'failed',
  reason: 'its child applications are in another cluster than its own',
  advice: 'Turn waitOptions.children off.',
};

/** Readings go in and verdicts come out. It never touches a cluster or a clock. */
export class Rollout {
  private readonly progress = new Map<string, Progress>();

  public constructor(
    private readonly root: Target,
    private readonly settings: WaitSettings,
  ) {}

  /** Takes the next reading of an object that has been reported on. */
  public observe({ target, object }: Reading): void {
    this.progressOf(target).observe(object);
  }

  /**
   * A report on each object that matters now, the root first. An object's dependents matter only once it has rolled out
   * itself.
   */
  public judge(now: number): Report[] {
    const reports: Report[] = [];
    const pending = new Map([[keyOf(this.root), { target: this.root, settings: this.settings }]]);
    for (const { target, settings } of pending.values()) {
      const progress = this.progressOf(target);
      const { object } = progress;
      const verdict = progress.judge(settings, now);
      const dependents = verdict.state === 'done' ? this.dependentsOf(target, object!) : [];
      const isOutOfReach = dependents.length > 0 && target.kind === 'Application' && !isLocal(object as Application);
      reports.push({ target, object, ...(isOutOfReach ? OTHER_CLUSTER : verdict) });
      for (const dependent of isOutOfReach ? [] : dependents.filter((other) => !pending.has(keyOf(other)))) {
        pending.set(keyOf(dependent), {
          target: dependent,
          settings: { ...this.settings, sync: this.settings.sync && !isRollingSync(object as ApplicationSet) },
        });
      }
    }
    return reports;
  }

  private dependentsOf({ kind }: Target, object: WatchedObject): Target[] {
    if (kind === 'ApplicationSet') return applicationsOf(object as ApplicationSet);
    return this.settings.children ? childrenOf(object as Application) : [];
  }

  private progressOf(target: Target): Progress {
    const key = keyOf(target);
    if (!this.progress.has(key)) this.progress.set(key, new Progress(target, key === keyOf(this.root)));
    return this.progress.get(key)!;
  }
}
