// What users set on a construct's `resource` directly, beside what the library writes there. cdktf would let one
// replace the other.
import { TerraformStack, Token, Tokenization } from 'cdktf';
import { IConstruct } from 'constructs';
import { Bare, Block, Body } from './block';
import { fromTerraform } from './tokens';
import { formatPath } from '../values/pointer';
import { Path } from '../values/value';

type Fields = Record<string, any>;

/** The error for a setting that would lose something that the library has written. */
export function refusal(resource: IConstruct, path: Path, problem: string): Error {
  const fix = 'use the props of the construct, or its addLabel, addAnnotation or addOverride with a JSON pointer';
  const message = `'${formatPath(path)}' is set on the Terraform resource, ${problem}; ${fix}`;
  // On a line of its own, since cdktf puts words around an error that is thrown while it writes a stack.
  return new Error(`cdktf-argocd found an error:\n  [${resource.node.scope!.node.path}] ${message}\n`);
}

/** Whether one of a resource's own attributes has been given a value. */
export function isSet(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some((inner) => inner !== undefined)
    : value !== undefined;
}

/** What the library wrote, with an attribute's own value merged in as cdktf merges an override. */
export function mergeAttribute(resource: IConstruct, written: unknown, own: unknown, path: Path): unknown {
  if (written === undefined || own === undefined) return own ?? written;
  if (Array.isArray(written) && Array.isArray(own) && !Token.isUnresolved(own)) return [...written, ...own];
  if (typeof written !== 'object' && typeof own !== 'object') return own;
  if (!isMap(written) || !isMap(own)) {
    throw refusal(
      resource,
      path,
      'and one of the two values is computed, so it would replace what the construct has there',
    );
  }
  const names = [...new Set([...Object.keys(written), ...Object.keys(own)])];
  return Object.fromEntries(
    names.map((name) => [name, mergeAttribute(resource, written[name], own[name], [...path, name])]),
  );
}

/** What `addOverride` on a construct's stack has put at a path. cdktf has no public way to read it. */
export function stackOverridesAt(construct: IConstruct, path: string[]): Fields {
  const { rawOverrides } = TerraformStack.of(construct) as unknown as Fields;
  return path.reduce((overrides, key) => overrides[key] ?? {}, rawOverrides);
}

/** cdktf merges an override into an expression by dropping the expression. */
export function checkOverrides(resource: IConstruct, written: Fields, overrides: Fields, path: Path = []): void {
  for (const name of Object.keys(overrides)) {
    const override = overrides[name];
    if (typeof written[name] === 'string' && (isMap(override) || Array.isArray(override))) {
      throw refusal(resource, [...path, name], 'but is an expression there, which the override would replace');
    }
    if (isMap(written[name]) && isMap(override)) checkOverrides(resource, written[name], override, [...path, name]);
  }
}

/** One `lifecycle` with the library's and the user's. Their conditions and their lists of paths add up. */
export function mergeLifecycle(
  resource: IConstruct,
  written: Body,
  own: Fields | undefined,
  write: (body: Body) => Fields,
): Fields {
  if (!own) return write(written);
  const both: Record<string, Bare | Block> = {};
  for (const [name, items] of Object.entries(own)) {
    const entry = written[name];
    if (entry instanceof Block && items) {
      both[name] = new Block(...entry.bodies, ...(fromTerraform(resource, [items].flat()) as Body[]));
    }
    if (entry instanceof Bare && Array.isArray(items)) both[name] = new Bare([...entry.text, ...items]);
  }
  return { ...write(written), ...own, ...write(both) };
}

function isMap(value: unknown): value is Fields {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !Tokenization.isResolvable(value) &&
    !Object.keys(value).some((key) => key.startsWith('&{TfToken['))
  );
}
