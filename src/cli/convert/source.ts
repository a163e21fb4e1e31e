// An application's sources as calls of the `Source` factories.
import { isDeepStrictEqual } from 'node:util';
import { PrimitiveType } from '@jsii/spec/lib/assembly';
import { Conversion, Field, Mapper, Props, rename, take } from './mapper';
import { Code, Entry, scalar, strings, Variable } from './model';
import { Variables } from './names';
import { isTree, Tree, Value } from '../../values/value';
import { parseIfPlain } from '../../yaml/values';

type Fields = Map<string, Field>;

/** For each tool, what turns the fields of its block into options of its factory. */
const TOOLS: Record<string, (fields: Fields, mapper: Mapper) => Props> = {
  helm: helmOptions,
  kustomize: (fields, mapper) =>
    new Map([
      ...listAsMap(take(fields, 'replicas'), 'replicas', 'count', PrimitiveType.Number, mapper),
      ...rename(fields, { version: 'kustomizeVersion' }),
    ]),
  directory: (fields) =>
    new Map([...fields].map(([key, field]) => [key, /^(?:in|ex)clude$/.test(key) ? globs(field) : field])),
  plugin: (fields, mapper) =>
    new Map([
      ...listAsMap(take(fields, 'env'), 'env', 'value', PrimitiveType.String, mapper),
      ...rename(fields, { name: 'pluginName' }),
    ]),
};

export const source: Conversion = (field, mapper) => {
  if (!isTree(field.value)) return undefined;
  const fields = mapper.fieldsOf(field);
  // A factory leaves out an empty string, but a hydrator's dry source requires these fields.
  for (const key of ['path', 'targetRevision']) if (fields.get(key)?.value === '') mapper.override(fields.get(key));
  // A factory leaves out an empty tool block, so one that pruning has kept becomes an override. Only `Source.plugin`
  // writes its empty block.
  const tool = Object.keys(TOOLS).find((name) => {
    const block = fields.get(name)?.value;
    return isTree(block) && (name === 'plugin' || Object.keys(block).length > 0);
  });
  if (tool) {
    const options = TOOLS[tool](mapper.fieldsOf(take(fields, tool)), mapper);
    return mapper.factory('Source', tool, new Map([...fields, ...options]), field);
  }

  const props: Props = new Map(fields);
  const isOci =
    String(fields.get('repoURL')?.value).startsWith('oci://') && typeof fields.get('path')?.value === 'string';
  if (fields.has('chart')) return mapper.factory('Source', 'helm', props, field);
  if (isOci && fields.get('path')!.value === '.') props.delete('path');
  return mapper.factory(
    'Source',
    isOci ? 'oci' : fields.has('ref') && !fields.has('path') ? 'ref' : 'git',
    props,
    field,
  );
};

function helmOptions(fields: Fields, mapper: Mapper): Props {
  const lists = [
    ...parameters(take(fields, 'parameters'), mapper),
    ...listAsMap(take(fields, 'fileParameters'), 'fileParameters', 'path', PrimitiveType.String, mapper),
  ];
  const values = take(fields, 'values');
  const props: Props = new Map([
    ...lists,
    ...rename(fields, { namespace: 'templateNamespace', version: 'helmVersion' }),
  ]);
  if (typeof values?.value !== 'string' || fields.has('valuesObject')) {
    mapper.override(values);
    return props;
  }
  // A set fills its placeholders into the text before that is read as YAML.
  const object = mapper.manifest.kind === 'Application' ? parseIfPlain(values.value) : undefined;
  return object ? props.set('values', { ...values, value: object }) : props.set('valuesYaml', values);
}

function parameters(field: Field | undefined, mapper: Mapper): Entry[] {
  const items = field && namedItems(field.value, 'value', PrimitiveType.String, ['forceString']);
  if (!items || items.some(({ forceString }) => forceString !== undefined && forceString !== true)) {
    mapper.override(field);
    return [];
  }
  const groups = {
    parameters: items.filter((item) => !item.forceString),
    stringParameters: items.filter((item) => item.forceString),
  };
  return Object.entries(groups)
    .filter(([, group]) => group.length)
    .map(([prop, group]) => [prop, mapByName(group, 'value', PrimitiveType.String)]);
}

/** The prop for a list of `{ name, [valueKey] }`, which the API has as a map. */
function listAsMap(
  field: Field | undefined,
  prop: string,
  valueKey: string,
  primitive: PrimitiveType,
  mapper: Mapper,
): [string, Field | Code][] {
  const items = field && namedItems(field.value, valueKey, primitive);
  if (!items) mapper.override(field);
  return items ? [[prop, mapByName(items, valueKey, primitive)]] : [];
}

/** The items of a list of `{ name, [valueKey] }`, if it can be written as a map without loss. */
function namedItems(
  list: Value,
  valueKey: string,
  primitive: PrimitiveType,
  otherKeys: string[] = [],
): Tree[] | undefined {
  const keys = ['name', valueKey, ...otherKeys];
  // Pruning has removed the empty value of a Helm parameter. Elsewhere the CRD requires a value.
  const missing = otherKeys.length ? '' : undefined;
  const isNamedItem = (item: Value): item is Tree =>
    isTree(item) &&
    typeof item.name === 'string' &&
    typeof (item[valueKey] ?? missing) === primitive &&
    Object.keys(item).every((key) => keys.includes(key));
  if (!Array.isArray(list) || !list.every(isNamedItem) || new Set(list.map(({ name }) => name)).size < list.length) {
    return undefined;
  }
  // The library sorts the list by name. On import, the Kubernetes provider would keep a live item's field in the item
  // that takes its place.
  const sorted = [...list].sort((a, b) => (a.name! < b.name! ? -1 : 1));
  return list.every((item, index) => isDeepStrictEqual(Object.keys(item).sort(), Object.keys(sorted[index]).sort()))
    ? list
    : undefined;
}

function mapByName(items: Tree[], valueKey: string, primitive: PrimitiveType): Code {
  return {
    kind: 'map',
    itemType: { primitive },
    entries: items.map((item) => [item.name as string, scalar((item[valueKey] ?? '') as string)]),
  };
}

/** `{a,b}` is the list of `a` and `b`. */
function globs(field: Field): Field | Code {
  if (typeof field.value !== 'string') return field;
  const alternatives = /^\{([^{}\\[]*)\}$/.exec(field.value)?.[1].split(',') ?? [];
  return strings(alternatives.length > 1 ? alternatives : [field.value]);
}

/**
 * In the code for `sources`, turns each value file `$ref/path` into `variable.file('path')`, and the source of that
 * `ref` into the variable.
 */
export function withFileReferences(sources: Code, variables: Variables): Code {
  if (sources.kind !== 'list') return sources;
  const usedRefs = new Set(sources.items.flatMap(valueFilesOf).map((file) => fileReference(file)?.ref));
  const shared = new Map<string, Variable>();
  const items = sources.items.map((item) => {
    const ref = textOf(optionOf(item, 'ref'));
    // A variable cannot refer to itself, or to one that is declared later.
    if (!ref || !usedRefs.has(ref) || shared.has(ref) || valueFilesOf(item).some(fileReference)) return item;
    return shared.set(ref, variables.forSource(ref, item)).get(ref)!;
  });
  for (const files of items.map(valueFilesOf)) {
    files.forEach((file, index) => {
      const found = fileReference(file);
      if (found && shared.has(found.ref)) {
        files[index] = { kind: 'file', source: shared.get(found.ref)!, path: found.path };
      }
    });
  }
  return { ...sources, items };
}

function fileReference(file: Code): { ref: string; path: string } | undefined {
  const [, ref, path] = /^\$([^/]+)\/([^/].*)$/s.exec(textOf(file) ?? '') ?? [];
  return ref ? { ref, path } : undefined;
}

function valueFilesOf(call: Code): Code[] {
  const files = optionOf(call, 'valueFiles');
  return files?.kind === 'list' ? files.items : [];
}

function optionOf(call: Code, name: string): Code | undefined {
  const options = call.kind === 'factory' ? call.args[0] : undefined;
  return options?.kind === 'struct' ? options.entries.find(([key]) => key === name)?.[1] : undefined;
}

function textOf(code: Code | undefined): string | undefined {
  return code?.kind === 'scalar' ? String(code.value) : undefined;
}
