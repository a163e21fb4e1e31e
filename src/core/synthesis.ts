// Connects the analysis of a stack to the steps of cdktf's synthesis: prepare, aspects, validate, write.
import { App, Aspects, IResolveContext, TerraformElement, TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { analyseStack, referToOtherStacks, StackAnalysis } from './analysis';
import { unskipped } from './check';
import { addWarnings, isError, OWN_FINDINGS, throwAll } from './findings';
import { scopeOf } from './scope';
import { enclosingStack } from './stack';
import { Finding } from '../manifest/finding';
import { describeFinding } from '../manifest/message';

const ID = 'cdktf-argocd';

/** A child of each stack that uses this library. It writes nothing itself. */
export class Synthesis extends TerraformElement {
  /** Makes the stack's synthesis include a construct, and fail validation with the construct's errors. */
  public static include(construct: IConstruct, stack: TerraformStack): Synthesis {
    const synthesis = stack.node.tryFindChild(ID) as Synthesis | undefined ?? new Synthesis(stack);
    construct.node.addValidation({ validate: () => (synthesis.analysis().findings.get(construct) ?? []).filter(isError).map(describeFinding) });
    synthesis.reset();
    return synthesis;
  }

  /** Kept from validation until the stack is written, so that one synthesis analyses the stack once. */
  private current?: StackAnalysis;

  private constructor(stack: TerraformStack) {
    super(stack, ID);
    // Every synthesis runs the aspects before it validates.
    Aspects.of(this).add({ visit: () => this.reset() });
  }

  /** Drops the analysis, after a change to the stack. */
  public reset(): void {
    this.current = undefined;
  }

  /** cdktf resolves this while it prepares the stacks, which is the only time that one may start to refer to another. */
  public toTerraform(): any {
    return {
      resolve: (context: IResolveContext): object => {
        if (context.preparing) referToOtherStacks(this.cdktfStack);
        return {};
      },
    };
  }

  /** cdktf calls this each time that it writes the stack, before it asks any resource for its content. */
  public toMetadata(): any {
    const { findings, write } = this.analysis();
    this.reset();
    // Validation does not run in `Testing.synth`, or with `skipValidation`. The latter lets through all that can be written.
    const stops = (finding: Finding): boolean => isError(finding) && (finding.rule.fatal || !(this.node.root as App).skipValidation);
    throwAll([...findings].map(([construct, list]) => [construct.node.path, list.filter(stops)]));
    write();
    return {};
  }

  private analysis(): StackAnalysis {
    if (!this.current) {
      this.current = analyseStack(this.cdktfStack);
      for (const [construct, findings] of this.current.findings) addWarnings(construct, findings);
    }
    return this.current;
  }
}

/** Reports findings that belong to no one object, such as those about an `ArgoCd` or a file. Call it once for a construct. */
export function addFindings(construct: IConstruct, all: Finding[], skipChecks: string[] = []): void {
  const findings = unskipped(all, [...skipChecks, ...scopeOf(construct).skipChecks]);
  if (findings.length === 0) return;
  OWN_FINDINGS.set(construct, findings);
  addWarnings(construct, findings);
  const stack = enclosingStack(construct);
  // cdktf validates only what is inside a stack.
  if (stack) Synthesis.include(construct, stack);
  else throwAll([[construct.node.path, findings.filter(isError)]]);
}
