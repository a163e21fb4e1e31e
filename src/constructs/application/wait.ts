import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { capture } from '../../values/capture';
import { isKnown, Path } from '../../values/value';
import { Definition } from '../object/definition';
import { PropNames, unknownProps } from '../object/prop-names';
import { checkDuration } from '../object/settings';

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

/** How a deploy waits for a rollout, and what ends the wait. */
export interface WaitOptions {
  /**
   * End the deploy with Argo CD's reason as soon as the rollout has failed, and fail each later deploy until it is
   * good.
   *
   * It needs Node.js and kubectl where Terraform runs. `false` chooses the provider's own wait, which needs neither,
   * but cannot say why a rollout failed. An application set has no such wait, and ignores this option.
   * @default - that of the `defaults`; else true, but false in a stack with a `CloudBackend` or a `RemoteBackend`
   */
  readonly failFast?: boolean;

  /**
   * How long an error condition or the health Degraded must last before it fails the deploy. Needs `failFast`.
   * @default "30s"
   */
  readonly grace?: string;

  /**
   * Start a sync if the application is out of sync, with its own sync options and retry, as `argocd app sync` does.
   *
   * It is meant for applications without automated sync. Needs `failFast`.
   * @default false
   */
  readonly sync?: boolean;

  /**
   * Also wait for the Applications and ApplicationSets among its resources, and for theirs. Needs `failFast`.
   * @default false
   */
  readonly children?: boolean;

  /**
   * The health states that count as rolled out.
   * @default [HealthStatus.HEALTHY]
   */
  readonly health?: HealthStatus[];

  /**
   * Also wait until the last sync operation has succeeded, its hooks included.
   *
   * With `failFast: false`, turn it off for an application whose resources are in sync from the start, since that one
   * never gets an operation.
   * @default - only if Argo CD runs an operation; with `failFast: false`, true under automated sync
   */
  readonly requireOperation?: boolean;
}

const PROPS: PropNames<WaitOptions> = {
  failFast: true,
  grace: true,
  sync: true,
  children: true,
  health: true,
  requireOperation: true,
};

interface WaitProps {
  readonly wait?: boolean;
  readonly waitOptions?: WaitOptions;
}

/**
 * The props `wait` and `waitOptions`, or else their defaults, in the form that the back ends take. `fixed` wins over
 * both.
 */
export function readWait(
  own: WaitProps,
  defaults: WaitProps,
  fixed?: WaitOptions,
): { wait?: Definition['wait']; findings: Finding[] } {
  const wait = own.wait ?? defaults.wait;
  if (!wait) {
    const forgotten =
      own.waitOptions && wait === undefined
        ? invalid(['waitOptions'], undefined, 'is given without wait', 'set wait: true')
        : [];
    return { findings: [...unknownProps(own.waitOptions, [PROPS], ['waitOptions']), ...forgotten] };
  }
  // `failFast` is about the machine that runs Terraform, so its default also holds beside an object's own options.
  const options = {
    ...(own.waitOptions ?? defaults.waitOptions),
    failFast: own.waitOptions?.failFast ?? defaults.waitOptions?.failFast,
    ...fixed,
  };
  const { health = [HealthStatus.HEALTHY], requireOperation, failFast, grace, sync, children } = options;
  return {
    wait: { health: [...health], requireOperation, failFast, grace: capture(grace ?? null), sync, children },
    // The `ArgoCd` has checked its own.
    findings: own.waitOptions ? checkWaitOptions(options, ['waitOptions']) : [],
  };
}

export function checkWaitOptions(options: WaitOptions | undefined, path: Path): Finding[] {
  const findings = unknownProps(options, [PROPS], path);
  const { health, failFast, grace, sync, children } = options ?? {};
  const refuse = (prop: string, problem: string, fix: string): unknown =>
    findings.push(...invalid([...path, prop], undefined, problem, fix));
  if (health?.length === 0) refuse('health', 'is empty, so no wait could end', 'list a state, or leave it out');
  if (!isKnown(capture(health ?? []))) refuse('health', 'must be known at synth', 'list members of HealthStatus');
  if (grace !== undefined) findings.push(...checkDuration([...path, 'grace'], grace));
  for (const [prop, value] of Object.entries({ grace, sync, children })) {
    if (value && failFast === false) {
      refuse(prop, 'needs failFast', 'set waitOptions.failFast to true, or leave it out');
    }
  }
  return findings;
}
