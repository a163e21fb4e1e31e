import { TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';

const TYPE_INFO = Symbol.for('jsii.rtti');

/** The stack that a construct is in, if it is in one. */
export function enclosingStack(construct: IConstruct | undefined): TerraformStack | undefined {
  return !construct || TerraformStack.isStack(construct) ? construct : enclosingStack(construct.node.scope);
}

/** The stack that a construct is in. It throws if there is none, or if this library cannot work with it. */
export function stackOf(construct: IConstruct): TerraformStack {
  const stack = TerraformStack.of(construct);
  const type = stack.constructor;
  if (stack instanceof TerraformStack) return stack;

  // A second copy of one framework works. cdktf beside its fork cdktn crashes at synth, far from the cause.
  const theirs = frameworkOf(type);
  const ours = frameworkOf(TerraformStack);
  if (!theirs || !ours || theirs === ours) return stack;
  const problem = `is in a stack from ${theirs}, but this library has loaded ${ours}, and the two cannot share a stack`;
  const fix = `use ${theirs}-argocd, the library's edition for ${theirs}, or import the stack from ${ours}`;
  throw new Error(`[${construct.node.path}] ${problem}; ${fix}`);
}

/** The package of the `TerraformStack` that a class extends. */
function frameworkOf(type: object): string | undefined {
  let found: string | undefined;
  // The last match counts, since another library may call its own subclass TerraformStack.
  for (let base = type; base; base = Object.getPrototypeOf(base)) {
    const { fqn } = Object.getOwnPropertyDescriptor(base, TYPE_INFO)?.value ?? {};
    if (fqn?.endsWith('.TerraformStack')) found = fqn.slice(0, fqn.lastIndexOf('.'));
  }
  return found;
}
