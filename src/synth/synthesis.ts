// Connects the analysis of a stack to the steps of cdktf's synthesis: prepare, aspects, validate, write.
import { App, Aspects, IResolveContext, TerraformElement, TerraformStack } from 'cdktf';
import { addCustomSynthesis } from 'cdktf/lib/synthesize/synthesizer';
import { IConstruct } from 'constructs';
import { analyseStack, referToOtherStacks } from './analysis';
import { AppIndex } from './app-index';
import { ASPECTS_RAN, errorAnnotations } from './aspects';
import { applySkipsAndLevels } from './check';
import { addWarnings, Analysis, isError, OWN_FINDINGS, throwAll } from './findings';
import { scopeOf } from './scope';
import { enclosingStack } from './stack';
import { Finding } from '../findings/finding';
import { describeFinding } from '../findings/message';

const ID = 'cdktf-argocd';

/** A child of each stack that uses this library. It writes nothing itself. */
export class Synthesis extends TerraformElement {
  /** Makes the stack's synthesis include a construct, and fail validation with the construct's errors. */
  public static include(construct: IConstruct, stack: TerraformStack): Synthesis {
    const synthesis = (stack.node.tryFindChild(ID) as Synthesis | undefined) ?? new Synthesis(stack);
    const errors = (): Finding[] => synthesis.analysis().get(construct)?.findings.filter(isError) ?? [];
    if (!synthesis.included.has(construct)) {
      construct.node.addValidation({ validate: () => errors().map(describeFinding) });
    }
    synthesis.included.add(construct);
    synthesis.reset();
    AppIndex.reset(stack);
    return synthesis;
  }

  private readonly included = new Set<IConstruct>();
  /** Kept from validation until the stack is written, so that one synthesis analyses the stack once. */
  private current?: Map<IConstruct, Analysis>;
  private unwrittenFolders: Analysis[] = [];

  private constructor(stack: TerraformStack) {
    super(stack, ID);
    // Every synthesis runs the aspects before it validates.
    Aspects.of(this).add({
      visit: () => {
        ASPECTS_RAN.set(stack, true);
        this.reset();
      },
    });
    addCustomSynthesis(this, { onSynthesize: ({ skipValidation }) => this.prepareFolders(skipValidation) });
    // The app's own validation is the one step that comes after every stack has been written.
    this.node.root.node.addValidation({ validate: () => this.writeFolders() });
  }

  /** Drops the analysis, after a change to the stack. */
  public reset(): void {
    this.current = undefined;
  }

  /**
   * cdktf resolves this while it prepares the stacks, which is the only time that one may start to refer to another.
   */
  public toTerraform(): any {
    return {
      resolve: (context: IResolveContext): object => {
        if (context.preparing) {
          AppIndex.reset(this);
          referToOtherStacks(this.cdktfStack);
        }
        return {};
      },
    };
  }

  /** cdktf calls this each time that it writes the stack, before it asks any resource for its content. */
  public toMetadata(): any {
    const results = this.writableResults();
    this.reset();
    for (const { writeBlocks } of results) writeBlocks?.();
    return {};
  }

  /** cdktf calls this after it has validated the stack, and only in a synthesis that writes files. */
  private prepareFolders(skipValidation: boolean | undefined): void {
    this.unwrittenFolders = this.writableResults().filter(({ writeFiles }) => writeFiles);
    if (skipValidation) this.writeFolders();
  }

  private writeFolders(): string[] {
    const folders = this.unwrittenFolders.splice(0);
    // The cdktf CLI lets a synthesis with error annotations finish, and fails afterwards.
    if (folders.length && errorAnnotations(this.node.root).length === 0) {
      for (const { writeFiles } of folders) writeFiles!();
    }
    return [];
  }

  /**
   * Validation does not run in `Testing.synth`, or with `skipValidation`. With `skipValidation`, only fatal errors stop
   * the write.
   */
  private writableResults(): Analysis[] {
    const results = [...this.analysis().values()];
    const stops = (finding: Finding): boolean =>
      isError(finding) && (finding.rule.fatal || !(this.node.root as App).skipValidation);
    throwAll(
      results
        .filter(({ findings }) => findings.some(stops))
        .map(({ construct, findings }) => [construct.node.path, findings.filter(stops)]),
    );
    return results;
  }

  private analysis(): Map<IConstruct, Analysis> {
    if (!this.current) {
      this.current = new Map(analyseStack(this.cdktfStack).map((result) => [result.construct, result]));
      for (const { construct, findings } of this.current.values()) {
        if (findings.length) addWarnings(construct, findings);
      }
    }
    return this.current;
  }
}

/**
 * Reports findings that belong to no one object, such as those about an `ArgoCd` or a file. Call it once for a
 * construct.
 */
export function addFindings(construct: IConstruct, all: Finding[], skipChecks: string[] = []): void {
  const findings = applySkipsAndLevels(all, scopeOf(construct), skipChecks);
  if (findings.length === 0) return;
  OWN_FINDINGS.set(construct, findings);
  addWarnings(construct, findings);
  const stack = enclosingStack(construct);
  // cdktf validates only what is inside a stack. An `ArgoManifests` outside one checks its own.
  if (stack) Synthesis.include(construct, stack);
  else if (!scopeOf(construct).folder) throwAll([[construct.node.path, findings.filter(isError)]]);
}
