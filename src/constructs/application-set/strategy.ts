import { MatchExpression } from './selector';
import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { text } from '../../values/operations';
import { Fault, Value } from '../../values/value';

/** The order in which a set's applications are deleted. */
export enum DeletionOrder {
  /** All together. */
  ALL_AT_ONCE = 'AllAtOnce',
  /** Step by step, from the last to the first. */
  REVERSE = 'Reverse',
}

/** The applications that are synced together. The next step starts when they are Healthy. */
export interface RollingSyncStep {
  /** Conditions on the applications' labels, with `IN` or `NOT_IN`. An empty list selects every application. */
  readonly matchExpressions: MatchExpression[];

  /**
   * How many of them are synced at a time. With 0 the step waits for syncs by hand.
   * @default - all, unless `maxUpdatePercent` is given
   */
  readonly maxUpdate?: number;

  /**
   * `maxUpdate` as a whole percentage of the step's applications.
   * @default - all, unless `maxUpdate` is given
   */
  readonly maxUpdatePercent?: number;
}

/** The options of `ApplicationSetStrategy.rollingSync`. */
export interface RollingSyncOptions {
  /** The steps, in order. An application that no step selects must be synced by hand. */
  readonly steps: RollingSyncStep[];

  /**
   * The order in which the applications are deleted. Needs Argo CD 3.2.
   * @default DeletionOrder.ALL_AT_ONCE
   */
  readonly deletionOrder?: DeletionOrder;
}

/** How a change reaches a set's applications. */
export class ApplicationSetStrategy {
  /** All applications change together, and each syncs by its own policy. */
  public static allAtOnce(): ApplicationSetStrategy {
    return new ApplicationSetStrategy({ type: 'AllAtOnce' });
  }

  /**
   * The set syncs its applications step by step, and turns their automated sync off. Argo CD must have progressive
   * syncs enabled.
   */
  public static rollingSync(options: RollingSyncOptions): ApplicationSetStrategy {
    const { steps, ...same } = options;
    return new ApplicationSetStrategy({
      ...same,
      type: 'RollingSync',
      rollingSync: { steps: Array.isArray(steps) ? steps.map(renderStep) : steps },
    });
  }

  /**
   * The manifest form of a strategy. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(strategy: ApplicationSetStrategy): Value {
    return strategy instanceof ApplicationSetStrategy
      ? strategy.fields
      : new Fault(
          'is not an ApplicationSetStrategy',
          'make it with a factory, such as ApplicationSetStrategy.rollingSync({ ... })',
        );
  }

  private readonly fields: Value;

  private constructor(fields: object) {
    this.fields = capture(fields);
  }
}

markClass(ApplicationSetStrategy, 'ApplicationSetStrategy');

function renderStep(step: RollingSyncStep): unknown {
  if (step?.matchExpressions == null) {
    return new Fault('has no matchExpressions', 'give some, or [] for every application');
  }
  const { maxUpdatePercent, ...same } = step;
  if (maxUpdatePercent == null) return same;
  return {
    ...same,
    maxUpdate:
      same.maxUpdate == null
        ? text(maxUpdatePercent, '%')
        : new Fault('is given together with maxUpdatePercent', 'keep one of them'),
  };
}
