import { capture } from '../../values/capture';
import { json, yaml } from '../../values/operations';
import { isKnown, Tree, Value } from '../../values/value';
import { writeYaml } from '../../yaml/writer';

/** A map or a list as the YAML text of a ConfigMap's key. Terraform writes the text if it holds a token. */
export function yamlText(input: object): Value {
  const value = capture(input);
  if (isKnown(value)) return writeYaml(value as Tree | Value[]) || JSON.stringify(value);
  // Only a map can be a `yaml` call, and JSON is YAML too.
  return Array.isArray(input) ? json(value) : yaml(value);
}
