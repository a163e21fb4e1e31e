import { IConstruct } from 'constructs';
import { describeFinding, fieldOf } from '../../findings/message';
import { analyseNow } from '../../synth/analysis';
import { FindingLevel } from '../../synth/rule';

/** One error or warning that a synth would report. */
export interface ReportedFinding {
  /** The path of the construct that it is about. */
  readonly path: string;

  /** The id of its rule, as `skipChecks` takes it. */
  readonly ruleId: string;

  /** Whether it fails the synth. */
  readonly level: FindingLevel;

  /**
   * The field or the prop at fault, such as `spec.source.targetRevision`. It is empty if the finding is about the whole
   * object.
   */
  readonly field: string;

  /** The message as a synth prints it after the path. */
  readonly message: string;
}

/** Helpers for the tests of your own constructs and rules. */
export class ArgoTesting {
  /**
   * The findings of all rules at and below a scope. It writes nothing, and throws for no finding.
   *
   * It runs the aspects first. A synth afterwards runs them again, as it does after `Testing.synth`.
   * @param scope - an app, a stack, or any construct
   */
  public static findings(scope: IConstruct): ReportedFinding[] {
    return analyseNow(scope).flatMap(({ construct, findings }) =>
      findings.map((finding) => ({
        path: construct.node.path,
        ruleId: finding.rule.id,
        level: finding.rule.level as FindingLevel,
        field: fieldOf(finding),
        message: describeFinding(finding),
      })),
    );
  }

  private constructor() {}
}
