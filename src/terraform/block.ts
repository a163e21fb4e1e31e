// One description of Terraform's blocks, written in either of the two forms that cdktf takes.
import { TerraformProvider } from 'cdktf';
import { hcl } from './expression';
import { jsonSyntax } from './json-syntax';
import { aliasInUse } from './provider-alias';
import { Value } from '../values/value';

/** Addresses or attribute paths, which HCL writes without quotes. */
export class Bare {
  constructor(public readonly text: string | string[]) {}
}

/** One nested block, or several with one name. */
export class Block {
  public readonly bodies: Body[];

  constructor(...bodies: Body[]) {
    this.bodies = bodies;
  }
}

/** What is inside a block. Entries that are `undefined` are left out. */
export interface Body {
  readonly [name: string]: Value | Bare | Block | undefined;
}

/** The `provider` argument of a block, which only a provider with an alias needs. */
export function providerArgument(provider: TerraformProvider | undefined): Bare | undefined {
  const alias = provider && aliasInUse(provider);
  return alias ? new Bare(`${provider.terraformResourceType}.${alias}`) : undefined;
}

/** A body as `toTerraform` gives it. */
export function jsonBody(body: Body): Record<string, any> {
  const result: Record<string, unknown> = {};
  for (const name of Object.keys(body)) {
    const entry = body[name];
    if (entry instanceof Bare) {
      result[name] = entry.text;
    } else if (entry instanceof Block) {
      result[name] = entry.bodies.length === 1 ? jsonBody(entry.bodies[0]) : entry.bodies.map(jsonBody);
    } else if (entry !== undefined) {
      result[name] = jsonSyntax(entry);
    }
  }
  return result;
}

/** A body as `toHclTerraform` gives it. */
export function hclBody(body: Body): Record<string, any> {
  return Object.fromEntries(
    Object.entries(body).flatMap(([name, entry]) => (entry === undefined ? [] : [[name, hclEntry(entry)]])),
  );
}

function hclEntry(entry: Value | Bare | Block): unknown {
  if (entry instanceof Block) return { isBlock: true, type: 'list', value: entry.bodies.map(hclBody) };
  const code = !(entry instanceof Bare)
    ? hcl(entry, '')
    : Array.isArray(entry.text)
      ? `[${entry.text.join(', ')}]`
      : entry.text;
  // cdktf puts quotes around a string that holds `${`, and prints a list of one string as it is.
  return { type: 'reference', value: [code] };
}
