import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformStack, Token } from 'cdktf';
import { Construct } from 'constructs';
import { invalid } from '../../findings/invalid-prop';
import { describeFinding } from '../../findings/message';
import { analyseNow } from '../../synth/analysis';
import { errorAnnotations } from '../../synth/aspects';
import { isError, throwAll } from '../../synth/findings';
import { SCOPE, scopeOf } from '../../synth/scope';
import { enclosingStack } from '../../synth/stack';
import { addFindings, Synthesis } from '../../synth/synthesis';
import { PropNames, unknownProps } from '../object/prop-names';

/** The props of `ArgoManifests`. */
export interface ArgoManifestsProps {
  /**
   * The folder to write to. A relative path is taken from the working directory. Files that others have put there stay.
   */
  readonly outdir: string;

  /**
   * Remove the folder's manifests even if none of them is left: the code has no object, or only other ones.
   * @default false
   */
  readonly allowEmpty?: boolean;
}

const PROPS: PropNames<ArgoManifestsProps> = { outdir: true, allowEmpty: true };

/**
 * A folder of YAML for Git. Each application, project and set below it becomes `<kind>-<name>.yaml`, and gets no
 * Terraform resource.
 *
 * In a stack, the folder is written at synth. In a program with no stack, call `write`.
 */
export class ArgoManifests extends Construct {
  /** The folder, as an absolute path. */
  public readonly outdir: string;

  /** How many constructs were below it when it was last written. */
  private writtenSize = 0;

  constructor(scope: Construct, id: string, props: ArgoManifestsProps) {
    super(scope, id);
    const { outdir, allowEmpty = false } = props ?? {};
    const isUsable = typeof outdir === 'string' && outdir !== '' && !Token.isUnresolved(outdir);
    this.outdir = isUsable ? path.resolve(outdir) : outdir;
    SCOPE.set(this, {
      ...scopeOf(scope),
      folder: { construct: this, outdir: isUsable ? realPath(this.outdir) : undefined, allowEmpty },
    });
    addFindings(this, [
      ...unknownProps(props, [PROPS]),
      ...(isUsable
        ? []
        : invalid(['outdir'], outdir, 'must be a path that is known at synth', 'write it as "../gitops/apps"')),
    ]);

    const stack = enclosingStack(this);
    const fix = 'call its write() after the last object, or put it in a stack';
    const unwritten = `[${this.node.path}] is in no stack, so a synth does not write it; ${fix}`;
    if (stack) {
      Synthesis.include(this, stack);
    } else {
      this.node.root.node.addValidation({
        validate: () => (this.writtenSize === this.node.findAll().length ? this.checkLaterStacks() : [unwritten]),
      });
    }
  }

  /**
   * Runs the aspects and the checks, and writes the folder, in a program with no stack.
   *
   * Errors are thrown, and then nothing is written. Warnings are printed.
   */
  public write(): void {
    // The synth would run the aspects a second time.
    if (enclosingStack(this)) {
      throw new Error(`[${this.node.path}] is in a stack, whose synth writes it; remove the call to write()`);
    }
    const results = analyseNow(this);
    throwAll(results.map(({ construct, findings }) => [construct.node.path, findings.filter(isError)]));
    const annotated = errorAnnotations(this);
    if (annotated.length) throw new Error(annotated.join('\n'));
    for (const { construct, findings, writeFiles } of results) {
      for (const warning of findings) {
        console.warn(`cdktf-argocd: [${construct.node.path}] ${describeFinding(warning)}`);
      }
      if (construct === this) writeFiles!();
    }
    this.writtenSize = this.node.findAll().length;
    Synthesis.addToAllStacks(this);
  }

  /** cdktf has no hook by which the library could reach a stack that has none of its constructs. */
  private checkLaterStacks(): string[] {
    const missed = this.node.root.node
      .findAll()
      .filter(TerraformStack.isStack)
      .filter((stack) => !Synthesis.isIn(stack));
    return missed.map(
      ({ node }) =>
        `[${this.node.path}] was written before the stack ${node.path} was created, which would delete an object that has moved from there to here; call write() just before app.synth()`,
    );
  }
}

/** Without links, so that two names for one folder are seen to be the same. */
function realPath(folder: string): string {
  return fs.existsSync(folder)
    ? fs.realpathSync(folder)
    : path.join(realPath(path.dirname(folder)), path.basename(folder));
}
