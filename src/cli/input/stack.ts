// The objects in a stack's folder, in JSON or in HCL.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Declared, Input } from './declared';
import { Block, readHcl, readTemplate } from './hcl';
import { isUnknown } from './spec';
import { Bodies, objectOf, RESOURCE_TYPES } from './terraform';
import { isTree, put, Tree, Value } from '../../values/value';
import { decode } from '../../yaml/files';
import { listAt, textAt, treeAt } from '../render/data';
import { isFile, isFolder } from '../render/files';

const CONFIG_FILES = ['cdk.tf.json', 'cdk.tf'];

/** The arguments that say what a resource manages. Only these are evaluated. */
const ARGUMENTS = [
  'manifest',
  'object',
  'yaml_body',
  'field_manager',
  'sensitive_fields',
  'metadata',
  'data',
  'provider',
  'count',
  'for_each',
];

/** The configuration of each stack, if the path is a `cdktf.out`, a stack's folder or its file. */
export function findStacks(start: string): string[] {
  if (CONFIG_FILES.includes(path.basename(start)) && isFile(start)) return [start];
  const stacks = path.basename(path.resolve(start)) === 'stacks' ? start : path.join(start, 'stacks');
  const manifest = path.join(stacks, '../manifest.json');
  // cdktf can leave the folder of a stack that the program no longer has.
  const current = isFolder(stacks) && isFile(manifest) ? treeAt(readJson(manifest), 'stacks') : undefined;
  const names = isFolder(stacks)
    ? fs
        .readdirSync(stacks)
        .sort()
        .filter((name) => !current || Object.hasOwn(current, name))
    : [];
  return [start, ...names.map((name) => path.join(stacks, name))].flatMap(
    (folder) => CONFIG_FILES.map((name) => path.join(folder, name)).find(isFile) ?? [],
  );
}

export function loadStack(file: string, bodies: Bodies): Input {
  const stack = path.basename(path.dirname(path.resolve(file)));
  const blocks = file.endsWith('.json')
    ? jsonBlocks(file)
    : naming(file, () => readHcl(decode(fs.readFileSync(file)).text));
  const objects = blocks.flatMap(({ type: block, labels: [type, name], body }): Declared[] => {
    if (block !== 'resource' || !RESOURCE_TYPES.includes(type) || body.count === 0) return [];
    const origin = [stack, referenceIn(body.provider).split('.')[1]].filter(Boolean).join('/');
    const found = objectOf({ type, address: `${type}.${name}`, origin, values: body }, bodies);
    if (!found) return [];
    const isRepeated = body.for_each !== undefined || isUnknown(body.count);
    const problem = isRepeated
      ? ({ status: 'not-rendered', reason: 'it has count or for_each, which only a plan resolves' } as const)
      : undefined;
    // The library sets `object` only to hide it.
    return [{ ...found, sensitive: found.sensitive || 'object' in body, problem }];
  });
  const forgotten = blocks.filter(
    ({ type, body }) => type === 'removed' && treeAt(body, 'lifecycle').destroy === false,
  );
  const hasModules = blocks.some(({ type }) => type === 'module');
  return {
    objects,
    forgotten: forgotten.map(({ body }) => referenceIn(body.from)),
    notes: hasModules ? [`${file}: objects inside Terraform modules are read only by "diff --plan"`] : [],
  };
}

export function readJson(file: string | number, name = String(file)): Value {
  const text = new TextDecoder().decode(fs.readFileSync(file));
  try {
    return JSON.parse(text);
  } catch {
    // Node's message quotes the text, which may hold secrets.
    throw new Error(`${name} is not valid JSON`);
  }
}

function jsonBlocks(file: string): Block[] {
  const config = readJson(file);
  const resources = RESOURCE_TYPES.flatMap((type) =>
    Object.entries(treeAt(config, 'resource', type)).map(([name, body]): Block => {
      const wanted = Object.fromEntries(Object.entries(treeAt(body)).filter(([key]) => ARGUMENTS.includes(key)));
      return {
        type: 'resource',
        labels: [type, name],
        body: naming(`${file}: ${type}.${name}`, () => evaluate(wanted) as Tree),
      };
    }),
  );
  return [
    ...resources,
    ...listAt(config, 'removed').map((body) => ({ type: 'removed', labels: [], body: treeAt(body) })),
    ...Object.keys(treeAt(config, 'module')).map((name) => ({ type: 'module', labels: [name], body: {} })),
  ];
}

/** In Terraform's JSON syntax, every string and every key is a template. */
function evaluate(value: Value): Value {
  if (typeof value === 'string') return readTemplate(value);
  if (Array.isArray(value)) return value.map(evaluate);
  if (!isTree(value)) return value;
  const result: Tree = {};
  for (const key of Object.keys(value)) put(result, String(readTemplate(key)), evaluate(value[key]));
  return result;
}

/** An address is text in JSON, and an expression in HCL. */
function referenceIn(value: Value | undefined): string {
  return textAt(value).replace(/^\(.*: (.*)\)$/, '$1');
}

function naming<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Error(`${place}: ${(error as Error).message}`);
  }
}
