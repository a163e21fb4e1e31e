// What a stack's Terraform file has beside the library's own objects: resources that were declared without our
// constructs or changed by a raw override, and the user's `moved` and `removed` blocks. No expression is evaluated.
import { FoundObject, mayHoldArgoObject, objectOf, REAPPLY_ADDRESS, RESOURCE_TYPES, unreadable } from './terraform';
import { Move } from '../../values/manifests-file';
import { isUnknown, unknown } from '../../values/unknown';
import { isTree, put, Tree, Value } from '../../values/value';
import { listAt, textAt, treeAt } from '../render/data';

/** An escaped `${` or `%{`, an interpolation of a plain reference, or the start of any other. */
const TEMPLATE_SEQUENCE = /([$%])\1\{|\$\{([\w.[\]-]+)\}|[$%]\{/g;

/** The first line of a block at the top level of an HCL file. */
const BLOCK_START =
  /^(?=(?:(?:resource|data) "[^"\n]+" "[^"\n]+"|(?:module|output|variable|provider) "[^"\n]+"|moved|removed|import|locals) \{)/m;

export interface Configuration {
  /** Those of the types that can hold a Kubernetes object. */
  readonly resources: ConfiguredResource[];
  readonly forgotten: string[];
  readonly moved: Move[];
  readonly hasModules: boolean;
}

export interface ConfiguredResource {
  readonly address: string;
  readonly providerAlias?: string;
  /** Its object, if it may be one of Argo CD's. `identity` has the kind and the name, where synth has recorded them. */
  read(identity?: Tree): FoundObject | undefined;
}

export function readJsonConfiguration(config: Value): Configuration {
  const resources = RESOURCE_TYPES.flatMap((type) =>
    Object.entries(treeAt(config, 'resource', type)).map(([name, body]) => ({
      address: `${type}.${name}`,
      providerAlias: textAt(body, 'provider').split('.')[1],
      read: () => objectInJson(type, `${type}.${name}`, treeAt(body)),
    })),
  );
  // Terraform takes one block, or a list of them.
  const blocks = (value: Value | undefined): Value[] => (isTree(value) ? [value] : listAt(value));
  const { removed, moved, module } = treeAt(config);
  return {
    resources,
    forgotten: blocks(removed)
      .filter((block) => blocks(treeAt(block).lifecycle).some((lifecycle) => treeAt(lifecycle).destroy === false))
      .map((block) => textAt(block, 'from')),
    moved: blocks(moved).map((block) => ({ from: textAt(block, 'from'), to: textAt(block, 'to') })),
    hasModules: module !== undefined,
  };
}

/** Finds the blocks by their first lines, and names the resources without reading them. */
export function scanHclConfiguration(text: string): Configuration {
  const blocks = text.split(BLOCK_START);
  const argument = (block: string, name: string): string =>
    new RegExp(`^[ \\t]*${name} *= *"?([^\\s"]+)`, 'm').exec(block)?.[1] ?? '';
  const resources = blocks.flatMap((block): ConfiguredResource[] => {
    const [, type, name] = /^resource "([^"]+)" "([^"]+)"/.exec(block) ?? [];
    if (!RESOURCE_TYPES.includes(type)) return [];
    const address = `${type}.${name}`;
    if (REAPPLY_ADDRESS.test(address) && argument(block, 'apply_only') === 'true') return [];
    const reason = 'its manifest is only in HCL, which is not read; synthesize the stack as JSON, or use "diff --plan"';
    const read = (identity?: Tree): FoundObject | undefined =>
      identity || mayHoldArgoObject(type, block) ? unreadable(address, block.trim(), reason, identity) : undefined;
    return [{ address, providerAlias: argument(block, 'provider').split('.')[1], read }];
  });
  const blocksOf = (type: string): string[] => blocks.filter((block) => block.startsWith(`${type} `));
  return {
    resources,
    forgotten: blocksOf('removed')
      .filter((block) => argument(block, 'destroy') === 'false')
      .map((block) => argument(block, 'from')),
    moved: blocksOf('moved').map((block) => ({ from: argument(block, 'from'), to: argument(block, 'to') })),
    hasModules: blocksOf('module').length > 0,
  };
}

function objectInJson(type: string, address: string, { '//': _comment, ...body }: Tree): FoundObject | undefined {
  if (body.count === 0) return undefined;
  const values = withoutTemplates(body) as Tree;
  const found = objectOf(type, address, values, JSON.stringify(body));
  if (!found) return undefined;
  const isRepeated = body.for_each !== undefined || isUnknown(values.count) || Number(values.count) > 1;
  const repeated = { status: 'not-rendered', reason: 'it has count or for_each, which only a plan resolves' } as const;
  // The library sets `object` only to hide it.
  return { ...found, sensitive: found.sensitive || 'object' in body, problem: isRepeated ? repeated : found.problem };
}

/** In Terraform's JSON syntax, every string and every key is a template. */
function withoutTemplates(value: Value): Value {
  if (typeof value === 'string') return fillTemplate(value);
  if (Array.isArray(value)) return value.map(withoutTemplates);
  if (!isTree(value)) return value;
  const result: Tree = {};
  for (const key of Object.keys(value)) put(result, fillTemplate(key), withoutTemplates(value[key]));
  return result;
}

/** Only a parser could find the end of a longer expression, so such a template is unknown as a whole. */
function fillTemplate(template: string): string {
  const sequences = [...template.matchAll(TEMPLATE_SEQUENCE)];
  if (sequences.some(([, escaped, reference]) => !escaped && !reference)) return unknown(template);
  return template.replace(TEMPLATE_SEQUENCE, (_, escaped, reference) => (escaped ? `${escaped}{` : unknown(reference)));
}
