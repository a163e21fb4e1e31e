// A set's generators, templates and strategy as props.
import { isDeepStrictEqual } from 'node:util';
import { APPLICATION_DEFAULTS, deletionPolicy, specProps } from './application';
import { Conversion, Field, Mapper, Props, rename, take } from './mapper';
import { Code, Entry, scalar } from './model';
import { GENERATOR_KINDS, generatorsOf } from '../../argocd/application-set/generators';
import { formatPointer } from '../../values/pointer';
import { contains, isTree, Value, valueAt } from '../../values/value';

/** What Argo CD writes into every generator that has no template. */
const BLANK_TEMPLATE = { metadata: {}, spec: { destination: {}, project: '' } };

/** The class of the option `provider`, for the generators that have one. */
const PROVIDERS: Record<string, string> = { scmProvider: 'ScmProvider', pullRequest: 'PullRequestProvider' };

export function applicationSetProps(spec: Field, finalizers: Field | undefined, mapper: Mapper): Props {
  mapper.override(finalizers);
  const fields = mapper.fieldsOf(spec);
  const props: Props = new Map(fields);
  // These two props are required, so if a field cannot be converted, the prop is left empty and the field becomes an
  // override.
  const empty: Entry[] = [
    ['generators', { kind: 'list', itemType: { fqn: 'Generator' }, items: [] }],
    ['template', { kind: 'struct', type: 'ApplicationTemplate', entries: [] }],
  ];
  for (const [name, placeholder] of empty) {
    const field = fields.get(name);
    const code =
      field &&
      mapper.convert(field, mapper.api.props('ArgoApplicationSetProps').find((prop) => prop.name === name)!.type);
    props.set(name, code ?? placeholder);
    if (!code && isTree(spec.value)) mapper.override(field ?? { path: [...spec.path, name], value: null });
  }
  return props;
}

const template: Conversion = (field, mapper) => {
  const isInGenerator = field.path.length > 2;
  if (!isTree(valueAt(field.value, ['metadata'])) || !isTree(valueAt(field.value, ['spec']))) return undefined;
  if (isInGenerator && isRefusedInGenerator(field)) return undefined;
  const fields = mapper.fieldsOf(field);
  const metadata = rename(mapper.fieldsOf(take(fields, 'metadata')), { namespace: 'argocdNamespace' });
  const finalizers = take(metadata, 'finalizers');
  const defaults = isInGenerator
    ? { project: '', localCluster: false }
    : { ...APPLICATION_DEFAULTS, localCluster: !generatorNamesCluster(mapper) };
  const props: Props = new Map([...metadata, ...specProps(take(fields, 'spec')!, defaults, mapper), ...fields]);

  // Without a finalizer in the template, the set's `preserveResourcesOnDeletion` decides. The library refuses the two
  // together.
  const preserves = valueAt(mapper.manifest.spec, ['syncPolicy', 'preserveResourcesOnDeletion']);
  const member = finalizers && !preserves ? deletionPolicy(finalizers.value) : undefined;
  if (member) props.set('deletionPolicy', { kind: 'enum', type: 'DeletionPolicy', member });
  else mapper.override(finalizers);
  return mapper.struct('ApplicationTemplate', props, field);
};

/**
 * Whether the props of a generator's template name a cluster. The library then gives the set's template no default
 * cluster.
 */
function generatorNamesCluster({ manifest, overrides }: Mapper): boolean {
  return generatorsOf(manifest.spec).some(({ path, depth }) => {
    const name = [...path, 'template', 'spec', 'destination', 'name'];
    return (
      depth === 0 &&
      valueAt(manifest, name) &&
      !overrides.some(({ pointer }) => `${formatPointer(name)}/`.startsWith(`${pointer}/`))
    );
  });
}

/**
 * The library refuses what Argo CD ignores: a template inside a matrix or a merge, and a `false` or a `0` that should
 * override the set's.
 */
function isRefusedInGenerator({ path, value }: Field): boolean {
  const retry = valueAt(value, ['spec', 'syncPolicy', 'retry']);
  const isNested = path.filter((key) => key === 'generators').length > 1;
  return isNested || (isTree(retry) && !retry.limit) || contains(value, (inner) => inner === false || inner === 0);
}

const generator: Conversion = (field, mapper) => {
  const entry = mapper.fieldsOf(field);
  const kind = GENERATOR_KINDS.find((name) => isTree(entry.get(name)?.value));
  if (!kind) return undefined;
  const block = take(entry, kind)!;
  const selector = take(entry, 'selector');
  entry.forEach((other) => mapper.override(other));

  const fields = mapper.fieldsOf(block);
  if (isDeepStrictEqual(fields.get('template')?.value, BLANK_TEMPLATE)) fields.delete('template');
  const props = generatorOptions(kind, fields, mapper);
  if (selector) props?.set('postSelector', selector);
  return props && mapper.factory('Generator', kind, props, block);
};

function generatorOptions(kind: string, fields: Map<string, Field>, mapper: Mapper): Props | undefined {
  const dropDefault = (name: string, value: Value): boolean =>
    isDeepStrictEqual(fields.get(name)?.value, value) && fields.delete(name);
  if (kind === 'list' && fields.has('elementsYaml')) dropDefault('elements', []);
  if (kind === 'git' && !fields.has('revision')) return undefined;
  if (kind === 'git') dropDefault('revision', 'HEAD');
  if (kind === 'plugin') {
    const [reference, input] = [take(fields, 'configMapRef'), take(fields, 'input')].map((field) =>
      mapper.fieldsOf(field),
    );
    return new Map([...fields, ...rename(reference, { name: 'configMapRef' }), ...input]);
  }
  if (!PROVIDERS[kind]) return fields;

  const host = [...fields.keys()].find(
    (name) => mapper.api.factory(PROVIDERS[kind], name) && isTree(fields.get(name)!.value),
  );
  if (!host) return undefined;
  const block = take(fields, host)!;
  const provider = mapper.factory(PROVIDERS[kind], host, withBitbucketAuth(mapper.fieldsOf(block), mapper), block);
  return provider && new Map<string, Field | Code>(fields).set('provider', provider);
}

/**
 * Turns `basicAuth` or `bearerToken` into the option `auth`. The parameters of its factory are named as the fields are.
 */
function withBitbucketAuth(fields: Map<string, Field>, mapper: Mapper): Props {
  const props: Props = new Map(fields);
  const name = [...fields.keys()].find((key) => mapper.api.factory('BitbucketAuth', key));
  if (!name) return props;
  const parts = mapper.fieldsOf(fields.get(name));
  const { parameters = [] } = mapper.api.factory('BitbucketAuth', name)!;
  const args = parameters.map(
    (parameter) => parts.get(parameter.name) && mapper.convert(parts.get(parameter.name)!, parameter.type),
  );
  if (args.includes(undefined) || parts.size > args.length) return props;
  props.delete(name);
  return props.set('auth', { kind: 'factory', type: 'BitbucketAuth', method: name, args });
}

const strategy: Conversion = (field, mapper) => {
  const type = 'ApplicationSetStrategy';
  if (isDeepStrictEqual(field.value, { type: 'AllAtOnce' })) {
    return { kind: 'factory', type, method: 'allAtOnce', args: [] };
  }
  const fields = mapper.fieldsOf(field);
  const rollingSync = take(fields, 'rollingSync');
  if (take(fields, 'type')?.value !== 'RollingSync' || !isTree(rollingSync?.value)) return undefined;
  return mapper.factory(type, 'rollingSync', new Map([...fields, ...mapper.fieldsOf(rollingSync)]), rollingSync);
};

const rollingSyncStep: Conversion = (field, mapper) => {
  if (!isTree(field.value)) return undefined;
  const props: Props = mapper.fieldsOf(field);
  const { maxUpdate } = field.value;
  if (typeof maxUpdate === 'string' && /^(?:0|[1-9]\d{0,2})%$/.test(maxUpdate)) {
    props.delete('maxUpdate');
    props.set('maxUpdatePercent', scalar(parseInt(maxUpdate, 10)));
  }
  return mapper.struct('RollingSyncStep', props, field);
};

export const APPLICATION_SET_CONVERSIONS = {
  ApplicationTemplate: template,
  Generator: generator,
  ApplicationSetStrategy: strategy,
  RollingSyncStep: rollingSyncStep,
};
