// The Helm provider copies a release's values to the attribute `metadata`, which is not sensitive, so each later plan
// would print the secrets in them. It makes no copy for a release that has a `set_wo_revision`.
import { Aspects, Lazy, TerraformResource, TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { enclosingStack } from './stack';
import { codeIn, StackIndex } from '../terraform/stack-index';
import { fromTerraform } from '../terraform/tokens';

/** A token for the same values. If they are sensitive, no Helm release that takes it shows them in a plan. */
export function releaseValues(values: string): string {
  const stacks = new Set<TerraformStack>();
  return Lazy.stringValue({
    // Only the stacks that use the token may resolve it, since that makes them depend on the stacks of its variables.
    produce: ({ scope }) => {
      const stack = enclosingStack(scope);
      if (stack && !stacks.has(stack)) {
        stacks.add(stack);
        Aspects.of(stack).add({ visit: (construct) => isRelease(construct) && hideValues(construct, values) });
      }
      return values;
    },
  });
}

function isRelease(construct: IConstruct): construct is TerraformResource {
  return TerraformResource.isTerraformResource(construct) && construct.terraformResourceType === 'helm_release';
}

function hideValues(release: TerraformResource, values: string): void {
  const { cdktfStack: stack, friendlyUniqueId: id } = release;
  const index = new StackIndex(stack);
  const code = codeIn(fromTerraform(stack, values));
  const config = release.toTerraform().resource.helm_release[id];
  if (config.set_wo_revision === undefined && index.isSensitive(code) && index.uses(config.values, code)) {
    release.addOverride('set_wo_revision', 1);
  }
}
