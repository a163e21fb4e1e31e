// Keeps a deploy from deleting a validated application before every validation of the stack has passed, as a rename
// would. In the state, this resource depends on the applications of the last deploy. They have `create_before_destroy`,
// so Terraform updates it before it destroys one of them, and it does that only after this deploy's gates.
import { TerraformResource, TerraformStack } from 'cdktf';
import { addressOf, GeneratedResource } from './generated-resource';
import { sharedResource } from './shared-resource';
import { Expression } from '../values/value';

const ID = 'cdktf-argocd-validated';

export function addValidatedResource(stack: TerraformStack): void {
  if (!stack.node.tryFindChild(ID)) sharedResource(stack, ID, 'terraform_data', () => 'all_validated');
}

export function writeValidatedResource(
  stack: TerraformStack,
  objects: { main: TerraformResource; validateGate?: TerraformResource }[],
): void {
  const resource = stack.node.tryFindChild(ID) as GeneratedResource | undefined;
  if (!resource) return;
  const validated = objects.filter(({ validateGate }) => validateGate);
  const ids = validated.map(({ validateGate }) => `${addressOf(validateGate!)}.id`);
  resource.blocks = {
    body: { input: new Expression(`sha1(join(",", [${ids.join(', ')}]))`) },
    dependsOn: validated.map(({ main }) => addressOf(main)),
    lifecycle: {},
  };
}
