// Connects a rollout to the cluster, the clock and the output.
import { setTimeout as sleep } from 'node:timers/promises';
import { Feed } from './feed';
import { MAX_LISTED, shortMessage, summarize } from './messages';
import { Declared } from './other-writers';
import { Report, Rollout } from './rollout';
import { explainHealth, readByName } from './unhealthy';
import { keyOf, Target, typeOf, WaitSettings, WatchedObject } from './verdict';
import { Application } from '../../argocd/types.generated';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';

const STEP_MILLISECONDS = 200;
const RETRY_MILLISECONDS = 2000;
const OVERTIME_MILLISECONDS = 10_000;
const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;
/** An API server that is starting denies requests for a moment, so a denial counts only when it is repeated. */
const MAX_DENIALS = 3;
/** Denials further apart than this are not one fault. */
const DENIAL_MEMORY_MILLISECONDS = 60_000;

/** Waits for one rollout, and prints each change of its state. */
export class Watcher {
  private readonly rollout: Rollout;
  private readonly feed: Feed;
  private readonly printed = new Map<string, string>();
  private readonly printedNotes = new Set<string>();
  private reports: Report[] = [];
  private denials: number[] = [];
  private outage?: string;

  public constructor(
    private readonly cluster: Cluster,
    private readonly root: Target,
    private readonly settings: WaitSettings,
    declared: Declared,
  ) {
    this.rollout = new Rollout(root, settings, declared);
    this.feed = new Feed(cluster, ({ kind }) => kind === root.kind && !settings.children);
  }

  /** Gives why the rollout failed, or nothing if it succeeded. It throws if the cluster will not let it watch. */
  public async run(timeoutMilliseconds: number, timeout: string): Promise<string | undefined> {
    // kubectl can go on trying a cluster for a minute, which must not hold up the timeout.
    const overdue = sleep(Math.min(timeoutMilliseconds + OVERTIME_MILLISECONDS, MAX_TIMER_MILLISECONDS), 'overdue', {
      ref: false,
    });
    if (await Promise.race([this.follow(performance.now() + timeoutMilliseconds), overdue])) {
      this.outage ??= 'the API server does not answer';
    }

    const failed = this.reports.filter(({ state }) => state === 'failed');
    if (failed.length > 0) return this.explain(failed, 'failed');
    if (this.isDone()) return undefined;
    const unfinished = this.reports.filter(({ state }) => state !== 'done');
    const outage = this.outage ? [`${this.outage} (the cluster was out of reach at the timeout of ${timeout})`] : [];
    return [...outage, await this.explain(unfinished, `timed out after ${timeout}`)].join('\n').trim();
  }

  private async follow(deadline: number): Promise<void> {
    do {
      try {
        await this.step(deadline);
        if (this.isDone() || this.reports.some(({ state }) => state === 'failed')) return;
        await sleep(STEP_MILLISECONDS);
      } catch (error) {
        this.tolerate(error);
        await sleep(RETRY_MILLISECONDS);
      }
    } while (performance.now() < deadline);
  }

  private isDone(): boolean {
    return this.reports.length > 0 && this.reports.every(({ state }) => state === 'done');
  }

  private async step(deadline: number): Promise<void> {
    for (const reading of await this.feed.next([this.root, ...this.reports.map(({ target }) => target)])) {
      this.rollout.observe(reading);
    }
    this.outage = undefined;
    const known = new Set([this.root, ...this.reports.map(({ target }) => target)].map(keyOf));
    this.reports = this.rollout.judge(Math.round(performance.timeOrigin + performance.now()));
    // An object that has only just come to matter is read in the next step.
    for (const report of this.reports.filter(({ target }) => known.has(keyOf(target)))) {
      if (performance.now() > deadline) return;
      this.printNotes(report);
      await this.makeChange(report);
      if (report.state !== 'failed') await this.printState(report);
    }
  }

  private async makeChange({ target, change }: Report): Promise<void> {
    if (!change) return;
    try {
      this.feed.add(
        target,
        await this.cluster.patch<WatchedObject>(typeOf(target), target.namespace, target.name, change.patch),
      );
      if (change.notice) console.log(`${target.name}: ${change.notice}`);
    } catch (error) {
      // The object has changed or gone since it was read. The next reading shows how.
      if (!(error instanceof ClusterError && ['conflict', 'not-found'].includes(error.failure))) throw error;
    }
  }

  private printNotes({ target, notes = [] }: Report): void {
    for (const note of notes) {
      if (!this.printedNotes.has(note)) console.log(`${target.name}: ${note}`);
      this.printedNotes.add(note);
    }
  }

  private async printState(report: Report): Promise<void> {
    if (this.printed.get(keyOf(report.target)) === report.reason) return;
    this.printed.set(keyOf(report.target), report.reason);
    console.log(`${report.target.name}: ${report.state === 'failing' ? await this.causeOf(report) : report.reason}`);
  }

  private tolerate(error: unknown): void {
    if (!(error instanceof ClusterError)) throw error;
    // The API server's answer to a patch that it refuses can quote the object.
    const message = shortMessage(error.message, this.settings.sensitive && error.failure === 'refused');
    if (error.failure === 'unreachable') {
      if (!this.outage) console.log(`${this.root.name}: cannot reach the cluster, and will try again: ${message}`);
      this.outage = message;
      return;
    }
    this.denials = [
      ...this.denials.filter((time) => performance.now() - time < DENIAL_MEMORY_MILLISECONDS),
      performance.now(),
    ];
    if (this.denials.length < MAX_DENIALS) return;
    const rights = `The wait uses the provider's credentials, and needs to get, list, watch and patch ${typeOf(this.root)}.`;
    throw new Error(error.failure === 'denied' ? `${message}\n${rights}` : message);
  }

  private async causeOf({ object, reason, unhealthy }: Report): Promise<string> {
    if (!unhealthy || this.outage) return reason;
    return explainHealth(readByName(this.cluster), object as Application, reason, this.settings.sensitive);
  }

  private async explain(reports: Report[], ending: string): Promise<string> {
    const errors = await Promise.all(
      reports.map(async (report, index) => {
        const { kind, namespace, name } = report.target;
        const cause = index < MAX_LISTED ? await this.causeOf(report) : '';
        return [cause, `${kind} ${namespace}/${name} ${ending}. ${report.advice ?? ''}`.trim()].join('\n');
      }),
    );
    return summarize(errors, '\n');
  }
}
