// The objects that a stack has deployed, from Terraform's state. It is only read, and nothing is refreshed.
import { Declared, originOf } from './declared';
import { objectOf, RESOURCE_TYPES } from './terraform';
import { Tree, Value, valueAt } from '../../values/value';
import { initTerraform } from '../io/terraform';
import { Tools } from '../io/tools';
import { listAt, textAt, treeAt } from '../render/data';

export interface State {
  readonly objects: Declared[];
  /** The addresses of the resources that hold objects in a module, or with `count` or `for_each`. */
  readonly leftToPlan: string[];
}

/** Nothing, if the stack has no state. */
export async function loadState(folder: string, stack: string, tools: Tools): Promise<State | undefined> {
  const terraform = await initTerraform(folder, tools);
  const resources = listAt(parseState(await terraform(['state', 'pull'])), 'resources').map((one) => treeAt(one));
  if (resources.length === 0) return undefined;
  const objects: Declared[] = [];
  const leftToPlan = new Set<string>();
  for (const resource of resources) {
    if (resource.mode !== 'managed' || !RESOURCE_TYPES.includes(String(resource.type))) continue;
    for (const instance of listAt(resource, 'instances').filter((one) => !textAt(one, 'deposed'))) {
      const object = objectIn(resource, instance, stack);
      if (!object) continue;
      if (resource.module || valueAt(instance, ['index_key']) !== undefined) leftToPlan.add(object.resource!.address);
      else objects.push(object);
    }
  }
  return { objects, leftToPlan: [...leftToPlan] };
}

function parseState(text: string): Value {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    // Node's message quotes the text, which may hold secrets.
    throw new Error('"terraform state pull" printed no JSON');
  }
}

function objectIn(resource: Tree, instance: Value, stack: string): Declared | undefined {
  const address = [resource.module, resource.type, resource.name].filter(Boolean).join('.');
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
