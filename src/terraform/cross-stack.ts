// cdktf passes a value from one stack to another through an output and `terraform_remote_state`, and there Terraform
// forgets that the value is sensitive. So each such output that an object reads gets a second one, which says so.
import { TerraformOutput } from 'cdktf';
import { isSensitiveExpression } from './backends/sensitivity';
import { StackIndex } from './stack-index';
import { Expression } from '../values/value';

const OUTPUT_PREFIX = 'cross-stack-output-';
const FLAG_SUFFIX = '-is-sensitive';
const REMOTE_OUTPUT = /data\.terraform_remote_state\.[\w-]+\.outputs\.(cross-stack-output-[\w-]+)/g;

/** Adds the second output to the other stacks, for each of their outputs that this HCL reads. */
export function publishSensitivity(index: StackIndex, code: string): void {
  const names = new Set(remoteOutputsIn(index, code).map(([, name]) => name));
  if (names.size === 0) return;
  for (const stack of index.stack.dependencies) {
    for (const output of stack.node.children.filter(TerraformOutput.isTerraformOutput)) {
      const id = output.node.id + FLAG_SUFFIX;
      if (!names.has(output.friendlyUniqueId) || stack.node.tryFindChild(id)) continue;
      const original = new Expression(output.node.id.slice(OUTPUT_PREFIX.length));
      const flag = new TerraformOutput(stack, id, { value: `\${${isSensitiveExpression([original]).hcl}}` });
      flag.overrideLogicalId(output.friendlyUniqueId + FLAG_SUFFIX);
    }
  }
}

/**
 * For each value that this HCL reads from another stack, whether it is sensitive there. It is taken to be until that
 * stack is deployed with the second output.
 */
export function remoteSensitivity(index: StackIndex, code: string): Expression[] {
  const references = new Set(remoteOutputsIn(index, code).map(([reference]) => reference));
  return [...references].map((reference) => new Expression(`try(${reference}${FLAG_SUFFIX}, true)`));
}

function remoteOutputsIn(index: StackIndex, code: string): RegExpMatchArray[] {
  return [...index.withLocals(code).matchAll(REMOTE_OUTPUT)];
}
