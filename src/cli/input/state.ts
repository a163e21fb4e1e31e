// The objects that a stack has deployed, from Terraform's state. It is only read, and nothing is refreshed.
import { Declared, originOf } from './declared';
import { objectOf, RESOURCE_TYPES } from './terraform';
import { Tree, Value, valueAt } from '../../values/value';
import { initTerraform } from '../io/terraform';
import { Tools } from '../io/tools';
import { listAt, textAt, treeAt } from '../render/data';

/** Nothing, if the stack has no state. Modules and resources with `count` or `for_each` are left to a plan. */
export async function loadState(folder: string, stack: string, tools: Tools): Promise<Declared[] | undefined> {
  const terraform = await initTerraform(folder, tools);
  const resources = listAt(parseState(await terraform(['state', 'pull'])), 'resources').map((one) => treeAt(one));
  if (resources.length === 0) return undefined;
  return resources
    .filter(({ mode, module, type }) => mode === 'managed' && !module && RESOURCE_TYPES.includes(String(type)))
    .flatMap((resource) => objectIn(resource, stack) ?? []);
}

function parseState(text: string): Value {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    // Node's message quotes the text, which may hold secrets.
    throw new Error('"terraform state pull" printed no JSON');
  }
}

function objectIn(resource: Tree, stack: string): Declared | undefined {
  const instance = listAt(resource, 'instances').find((one) => !textAt(one, 'deposed'));
  if (!instance || valueAt(instance, ['index_key']) !== undefined) return undefined;
  const address = `${resource.type}.${resource.name}`;
  const attributes = treeAt(instance, 'attributes');
  // An attribute that can have any type is stored together with its type.
  const manifest = treeAt(attributes, 'manifest', 'value');
  const found = objectOf(String(resource.type), address, { ...attributes, manifest });
  if (!found || found.problem) return undefined;
  const isMarked = listAt(instance, 'sensitive_attributes').some((path) =>
    ['manifest', 'object'].includes(textAt(path, 0, 'value')),
  );
  // Such as `provider["registry.terraform.io/hashicorp/kubernetes"].prod`.
  const providerAlias = textAt(resource, 'provider').split('].')[1];
  return {
    ...found,
    sensitive: found.sensitive || isMarked,
    origin: originOf(stack, providerAlias),
    resource: { stack, address, providerAlias },
  };
}
