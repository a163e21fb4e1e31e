// Connects the analysis of a stack to the steps of cdktf's synthesis: prepare, aspects, validate, write.
import * as path from 'node:path';
import {
  App,
  Aspects,
  IResolveContext,
  ISynthesisSession,
  IStackSynthesizer,
  TerraformElement,
  TerraformStack,
} from 'cdktf';
import { IConstruct } from 'constructs';
import { analyseStack, referToOtherStacks, StackAnalysis } from './analysis';
import { AppIndex } from './app-index';
import { ASPECTS_RAN, errorAnnotations } from './aspects';
import { applySkipsAndLevels } from './check';
import { addWarnings, Analysis, isError, OWN_FINDINGS, throwAll } from './findings';
import { StackContents, writeManifestsFile } from './manifests-file';
import { scopeOf } from './scope';
import { enclosingStack } from './stack';
import { Finding } from '../findings/finding';
import { describeFinding } from '../findings/message';
import { WRITE_BLOCKS } from '../terraform/generated-resource';
import { hclStackBlocks, jsonStackBlocks } from '../terraform/stack-blocks';

const ID = 'cdktf-argocd';

/** A child of each stack of an app that uses this library. It writes the blocks that belong to no one resource. */
export class Synthesis extends TerraformElement {
  public static of(stack: TerraformStack): Synthesis {
    return (stack.node.tryFindChild(ID) as Synthesis | undefined) ?? new Synthesis(stack);
  }

  /** Whether the stack has one already. */
  public static isIn(stack: TerraformStack): boolean {
    return stack.node.tryFindChild(ID) !== undefined;
  }

  /** A stack that has lost its last object must still be told where that has gone. */
  public static addToAllStacks(construct: IConstruct): void {
    const visit = (scope: IConstruct): void => {
      if (TerraformStack.isStack(scope)) Synthesis.of(scope).wrapSynthesizer();
      else scope.node.children.forEach(visit);
    };
    visit(construct.node.root);
  }

  /** Makes the stack's synthesis include a construct, and fail validation with the construct's errors. */
  public static include(construct: IConstruct, stack: TerraformStack): Synthesis {
    const synthesis = Synthesis.of(stack);
    if (!synthesis.included.has(construct)) {
      construct.node.addValidation({ validate: () => synthesis.errorsOf(construct).map(describeFinding) });
    }
    synthesis.included.add(construct);
    synthesis.reset();
    AppIndex.reset(stack);
    return synthesis;
  }

  private readonly included = new Set<IConstruct>();
  /** Kept from validation until the stack is written, so that one synthesis analyses the stack once. */
  private current?: StackAnalysis & { readonly byConstruct: Map<IConstruct, Analysis>; contents?: StackContents };
  /** The elements that have been written from that analysis. */
  private readonly written = new Set<TerraformElement>();
  private synthesizer?: IStackSynthesizer;
  private unwrittenFolders: Analysis[] = [];

  private constructor(stack: TerraformStack) {
    super(stack, ID);
    WRITE_BLOCKS.set(stack, (resource) => this.contentsFor(resource));
    // Every synthesis runs the aspects before it validates.
    Aspects.of(this).add({
      visit: () => {
        ASPECTS_RAN.set(stack, true);
        this.reset();
      },
    });
    this.wrapSynthesizer();
    // The app's own validation is the one step that comes after every stack has been written.
    this.node.root.node.addValidation({ validate: () => this.writeFolders() });
  }

  /** Drops the analysis, after a change to the stack. */
  public reset(): void {
    this.current = undefined;
    this.written.clear();
  }

  public toTerraform(): any {
    return {
      resolve: ({ preparing }: IResolveContext): object =>
        preparing ? this.prepare() : jsonStackBlocks(this.contentsFor(this), this.cdktfStack.allProviders()),
    };
  }

  public toHclTerraform(): any {
    return hclStackBlocks(this.contentsFor(this), this.cdktfStack.allProviders());
  }

  /** cdktf prepares all stacks before it writes one. That is the only time that one may start to refer to another. */
  private prepare(): object {
    AppIndex.reset(this);
    Synthesis.addToAllStacks(this);
    referToOtherStacks(this.cdktfStack);
    return {};
  }

  /** Adds the library's own files to what the stack's synthesizer writes, also if the user has set another one. */
  private wrapSynthesizer(): void {
    const inner = this.cdktfStack.synthesizer;
    if (inner === this.synthesizer) return;
    this.cdktfStack.synthesizer = this.synthesizer = {
      synthesize: (session) => {
        inner.synthesize(session);
        this.writeFiles(session);
      },
    };
  }

  private writeFiles({ outdir, manifest, skipValidation }: ISynthesisSession): void {
    const stack = this.cdktfStack;
    writeManifestsFile(stack, path.join(outdir, manifest.forStack(stack).workingDirectory), this.contents());
    this.unwrittenFolders = this.analysis().results.filter(({ writeFiles }) => writeFiles);
    if (skipValidation) this.writeFolders();
  }

  private writeFolders(): string[] {
    const folders = this.unwrittenFolders.splice(0);
    // The cdktf CLI lets a synthesis with error annotations finish, and fails afterwards.
    if (folders.length > 0 && errorAnnotations(this.node.root).length === 0) {
      for (const { writeFiles } of folders) writeFiles!();
    }
    return [];
  }

  /** An element that asks again shows that the stack is written again, perhaps with other lazy values. */
  private contentsFor(element: TerraformElement): StackContents {
    if (this.written.has(element)) this.reset();
    this.written.add(element);
    return this.contents();
  }

  /**
   * What the stack is written from. It throws the errors, since validation does not run in `Testing.synth`. With
   * `skipValidation`, only fatal errors stop the write.
   */
  private contents(): StackContents {
    const analysis = this.analysis();
    if (!analysis.contents) {
      const stops = (finding: Finding): boolean =>
        isError(finding) && (finding.rule.fatal || !(this.node.root as App).skipValidation);
      throwAll(analysis.results.map(({ construct, findings }) => [construct.node.path, findings.filter(stops)]));
      analysis.contents = analysis.write();
    }
    return analysis.contents;
  }

  private errorsOf(construct: IConstruct): Finding[] {
    return this.analysis().byConstruct.get(construct)?.findings.filter(isError) ?? [];
  }

  private analysis(): NonNullable<Synthesis['current']> {
    if (!this.current) {
      const analysis = analyseStack(this.cdktfStack);
      for (const { construct, findings } of analysis.results) addWarnings(construct, findings);
      this.current = {
        ...analysis,
        byConstruct: new Map(analysis.results.map((result) => [result.construct, result])),
      };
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
