import { PropNames, unknownProps } from '../core/prop-names';
import { invalid } from '../core/settings';
import type { Definition } from '../core/definition';
import { capture } from '../manifest/capture';
import { isKnown } from '../manifest/value';

/** The health of an application. */
export enum HealthStatus {
  /** All its resources are healthy. */
  HEALTHY = 'Healthy',
  /** A resource is not healthy yet, and may become so. */
  PROGRESSING = 'Progressing',
  /** A resource has failed. */
  DEGRADED = 'Degraded',
  /** A resource waits to be resumed, such as a suspended CronJob or a paused rollout. */
  SUSPENDED = 'Suspended',
  /** Resources are not in the cluster. */
  MISSING = 'Missing',
  /** Argo CD cannot tell. */
  UNKNOWN = 'Unknown',
}

/** What ends a wait, once Argo CD reports the deployed spec as Synced. */
export interface WaitOptions {
  /**
   * The health states that count as rolled out.
   * @default [HealthStatus.HEALTHY]
   */
  readonly health?: HealthStatus[];

  /**
   * Also wait until the last sync operation has succeeded, its hooks included.
   *
   * Turn it off for an application whose resources are in sync from the start, since that one never gets an operation.
   * @default - true under automated sync
   */
  readonly requireOperation?: boolean;
}

const PROPS: PropNames<WaitOptions> = { health: true, requireOperation: true };

/** The props `wait` and `waitOptions`, checked and in the form that the back ends take. */
export function readWait(wait: boolean | undefined, options: WaitOptions | undefined): Pick<Definition, 'wait' | 'findings'> {
  const findings = unknownProps(options, [PROPS], ['waitOptions']);
  if (options && wait === undefined) findings.push(...invalid(['waitOptions'], undefined, 'is given without wait', 'set wait: true'));
  if (!wait) return { findings };

  const { health = [HealthStatus.HEALTHY], requireOperation } = options ?? {};
  const refuse = (prop: string, problem: string, fix: string): unknown => findings.push(...invalid(['waitOptions', prop], undefined, problem, fix));
  if (health.length === 0) refuse('health', 'is empty, so no wait could end', 'list a state, or leave it out');
  if (!isKnown(capture(health))) refuse('health', 'must be known at synth', 'list members of HealthStatus');
  return { wait: { health: [...health], requireOperation }, findings };
}
