// The rollout of an object and of all that it must wait for: a set's applications, and an application's children.
import { childrenOf, isLocal } from './application';
import { applicationsOf, isRollingSync } from './application-set';
import { GeneratedSpecs } from './generated-specs';
import { Declared, findOtherWrites, OtherWrites } from './other-writers';
import { Progress } from './progress';
import { keyOf, Target, Verdict, WaitSettings, WatchedObject } from './verdict';
import { Application, ApplicationSet } from '../../argocd/types.generated';

/** An object, or the lack of it, as it was seen in the cluster. */
export interface Reading {
  readonly target: Target;
  readonly object?: WatchedObject;
}

/** The verdict on one object. */
export interface Report extends Reading, Verdict {
  /** Lines to print once, whatever the state. */
  readonly notes?: string[];
}

/** An object to wait for, and what the object that leads to it says about it. */
interface Awaited {
  readonly target: Target;
  readonly settings: WaitSettings;
  readonly generatedBy?: GeneratedSpecs;
}

const OTHER_CLUSTER: Verdict = {
  state: 'failed',
  reason: 'its child applications are in another cluster than its own',
  advice: 'Turn waitOptions.children off.',
};

/** Readings go in and verdicts come out. It never touches a cluster or a clock. */
export class Rollout {
  private readonly progress = new Map<string, Progress>();
  private readonly generatedSpecs = new Map<string, GeneratedSpecs>();
  private otherWrites?: OtherWrites;

  public constructor(
    private readonly root: Target,
    private readonly settings: WaitSettings,
    private readonly declared: Declared,
  ) {}

  /** Takes the next reading of an object that has been reported on. */
  public observe({ target, object }: Reading): void {
    this.progressOf(target).observe(object);
    if (keyOf(target) === keyOf(this.root)) {
      this.otherWrites = object && findOtherWrites(this.declared, object, this.settings.sensitive);
    }
  }

  /**
   * A report on each object that matters now, the root first. An object's dependents matter only once it has rolled out
   * itself.
   */
  public judge(now: number): Report[] {
    const { failure, notes } = this.otherWrites ?? {};
    if (failure) return [{ target: this.root, object: this.progressOf(this.root).object, ...failure, notes }];

    const reports: Report[] = [];
    const awaited = new Map<string, Awaited>([[keyOf(this.root), { target: this.root, settings: this.settings }]]);
    for (const { target, settings, generatedBy } of awaited.values()) {
      const progress = this.progressOf(target);
      const { object } = progress;
      const outdated = object && generatedBy?.judge(object as Application, settings.sensitive);
      const verdict = progress.judge(settings, now, outdated);
      const dependents = verdict.state === 'done' ? this.dependentsOf(target, object!) : [];
      const isOutOfReach = dependents.length > 0 && target.kind === 'Application' && !isLocal(object as Application);
      reports.push({
        target,
        object,
        ...(isOutOfReach ? OTHER_CLUSTER : verdict),
        ...(target === this.root && { notes }),
      });
      for (const dependent of isOutOfReach ? [] : dependents) {
        if (!awaited.has(keyOf(dependent.target))) awaited.set(keyOf(dependent.target), dependent);
      }
    }
    return reports;
  }

  private dependentsOf(parent: Target, object: WatchedObject): Awaited[] {
    if (parent.kind === 'Application') {
      const children = this.settings.children ? childrenOf(object as Application) : [];
      return children.map((target) => ({ target, settings: this.settings }));
    }
    const set = object as ApplicationSet;
    const settings = { ...this.settings, sync: this.settings.sync && !isRollingSync(set) };
    const generatedBy = this.specsOf(parent, set);
    // Only the root is refreshed, so the status of another set may not list its new applications yet.
    const names = [...applicationsOf(set), ...(parent === this.root ? [] : generatedBy.names)];
    return names.map((name) => ({ target: { ...parent, kind: 'Application', name }, settings, generatedBy }));
  }

  /** They are worked out again only when the set's spec has changed. */
  private specsOf(target: Target, set: ApplicationSet): GeneratedSpecs {
    const known = this.generatedSpecs.get(keyOf(target))?.set.metadata;
    if (!known || known.uid !== set.metadata.uid || known.generation !== set.metadata.generation) {
      this.generatedSpecs.set(keyOf(target), new GeneratedSpecs(set));
    }
    return this.generatedSpecs.get(keyOf(target))!;
  }

  private progressOf(target: Target): Progress {
    const key = keyOf(target);
    if (!this.progress.has(key)) this.progress.set(key, new Progress(target, key === keyOf(this.root)));
    return this.progress.get(key)!;
  }
}
