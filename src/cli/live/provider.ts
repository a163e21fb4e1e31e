// The settings of the provider that manages an object, from its stack's folder.
import { ProviderSettings } from '../../values/gate-request';
import { withValue } from '../../values/pointer';
import { Tree, Value, valueAt } from '../../values/value';
import { ResourceRef } from '../input/declared';
import { readConfiguration } from '../input/stack';
import { initTerraform } from '../io/terraform';
import { Tools } from '../io/tools';
import { mapLeaves, stringsIn, textAt, treeAt } from '../render/data';

const TEMPLATE_SEQUENCE = /[$%]\{/;
const DATA_SOURCE = /\bdata\.([\w-]+)\.([\w-]+)/g;

export function providerTypeOf({ address }: ResourceRef): ProviderSettings['type'] {
  return /(^|\.)kubectl_manifest\./.test(address) ? 'kubectl' : 'kubernetes';
}

/** Terraform runs only for a block that has expressions. */
export async function providerOf(resource: ResourceRef, folder: string, tools: Tools): Promise<ProviderSettings> {
  const type = providerTypeOf(resource);
  const configuration = readConfiguration(folder);
  const block = configuration ? blockIn(configuration, type, resource) : recordedBlock(resource);
  const templates = [...new Set(stringsIn(block).filter((text) => TEMPLATE_SEQUENCE.test(text)))];
  const values = await evaluate(templates, resource.dataSources, folder, tools);
  return { type, config: treeAt(mapLeaves(block, (leaf) => (values.has(leaf) ? values.get(leaf)! : leaf))) };
}

function blockIn(configuration: Value, type: string, { providerAlias = '' }: ResourceRef): Tree {
  const blocks = [treeAt(configuration, 'provider')[type] ?? []].flat();
  const { alias: _alias, ...block } = treeAt(blocks.find((one) => textAt(one, 'alias') === providerAlias));
  return block;
}

/** Synth records which cluster a provider reaches, and no credentials. Those in a kubeconfig need no record. */
function recordedBlock({ cluster }: ResourceRef): Tree {
  if (cluster && !cluster.host) return cluster;
  throw new Error("its provider's settings are only in HCL, which is not read; synthesize as JSON, or pass --context");
}

/** Works out templates from the variables and the state. */
async function evaluate(
  templates: string[],
  dataSources: Tree | undefined,
  folder: string,
  tools: Tools,
): Promise<Map<Value, Value>> {
  if (templates.length === 0) return new Map();
  const terraform = await initTerraform(folder, tools);
  const list = `[${templates.map((template) => `"${template.replaceAll('\n', ' ')}"`).join(', ')}]`;
  // The console prints no sensitive value, and base64 needs no escapes.
  const output = await terraform(
    // Without the empty option, it reads terraform.tfstate in the place of a local backend's file.
    ['console', '-no-color', '-state='],
    `nonsensitive(sensitive(base64encode(jsonencode(${dataSources ? withDataSources(list, dataSources) : list}))))\n`,
  );
  const encoded = /^"([\w+/=]+)"\r?$/m.exec(output)?.[1];
  if (!encoded) {
    throw new Error(
      "its provider's settings are not known until apply; set its variables as TF_VAR_*, or pass --context",
    );
  }
  const values: Value[] = JSON.parse(Buffer.from(encoded, 'base64').toString());
  return new Map(templates.map((template, index) => [template, values[index]]));
}

/** The state has what a data source gave at the last deploy, such as a token that has expired since. */
function withDataSources(expression: string, dataSources: Tree): string {
  // The console takes a line of at most 64 KB.
  const used = [...expression.matchAll(DATA_SOURCE)].reduce<Tree>(
    (result, [, ...path]) => withValue(result, path, valueAt(dataSources, path)),
    {},
  );
  const encoded = Buffer.from(JSON.stringify(used)).toString('base64');
  return `one([for data in [jsondecode(base64decode("${encoded}"))] : ${expression}])`;
}
