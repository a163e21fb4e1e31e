// An application's spec and finalizers as props. A set's templates use the same.
import { CollectionKind, Property } from '@jsii/spec/lib/assembly';
import { primitiveName, typeName } from './api';
import { Conversion, enumMember, Field, Mapper, Props, take } from './mapper';
import { Code, scalar, strings } from './model';
import { capitalise } from './names';
import { source, withFileReferences } from './source';
import { CASCADE_FINALIZERS, LOCAL_CLUSTER, RESOURCES_FINALIZER } from '../../argocd/application';
import { isTree, itemsOf, Path, Value } from '../../values/value';

/** The props allow only one of these fields. If the YAML has several, Argo CD uses the first. */
const SOURCE_FIELDS = ['sourceHydrator', 'sources', 'source'];

const POLICIES = new Map([
  [RESOURCES_FINALIZER, 'CASCADE'],
  [`${RESOURCES_FINALIZER}/background`, 'CASCADE_BACKGROUND'],
]);

/** What the library writes where a prop is left out. */
export interface SpecDefaults {
  readonly project: string;
  /** Whether a destination without a cluster gets the one that Argo CD runs in. */
  readonly localCluster: boolean;
}

export const APPLICATION_DEFAULTS: SpecDefaults = { project: 'default', localCluster: true };

export function applicationProps(spec: Field, finalizers: Field | undefined, mapper: Mapper): Props {
  const props = specProps(spec, APPLICATION_DEFAULTS, mapper);
  const policy = deletionPolicy(finalizers?.value);
  if (!policy) mapper.override(finalizers);
  // With other finalizers, the policy says what they do to the workloads, and the override keeps them as they are.
  const member =
    policy ??
    (itemsOf(finalizers?.value).some((name) => CASCADE_FINALIZERS.includes(name as string)) ? 'CASCADE' : 'ORPHAN');
  return member === 'CASCADE' ? props : props.set('deletionPolicy', { kind: 'enum', type: 'DeletionPolicy', member });
}

/** The member of `DeletionPolicy` that writes exactly these finalizers, if one does. */
export function deletionPolicy(finalizers: Value | undefined): string | undefined {
  if (finalizers === undefined) return 'ORPHAN';
  return Array.isArray(finalizers) && finalizers.length === 1 ? POLICIES.get(finalizers[0] as string) : undefined;
}

export function specProps(spec: Field, defaults: SpecDefaults, mapper: Mapper): Props {
  const fields = mapper.fieldsOf(spec);
  if (!isTree(spec.value)) return new Map();
  for (const name of SOURCE_FIELDS.filter((key) => fields.has(key)).slice(1)) mapper.override(take(fields, name));
  const [project, destination, sources] = ['project', 'destination', 'sources'].map((name) => take(fields, name));
  const props: Props = new Map(fields);

  if (!project) mapper.remove([...spec.path, 'project']);
  else if (project.value === '' && defaults.project) mapper.override(project);
  else if (project.value !== defaults.project) props.set('project', project);

  const destinationCode = destinationOf(destination, [...spec.path, 'destination'], defaults, mapper);
  if (destinationCode) props.set('destination', destinationCode);

  const list =
    sources && mapper.convert(sources, { collection: { kind: CollectionKind.Array, elementtype: { fqn: 'Source' } } });
  if (list) props.set('sources', withFileReferences(list, mapper.variables));
  else mapper.override(sources);
  return props;
}

function destinationOf(
  field: Field | undefined,
  path: Path,
  { localCluster }: SpecDefaults,
  mapper: Mapper,
): Code | undefined {
  if (!field) mapper.remove(path);
  const fields = mapper.fieldsOf(field);
  if (!field || !isTree(field.value)) return undefined;
  if (localCluster && typeof fields.get('name')?.value !== 'string') {
    if (!fields.has('server')) mapper.remove([...path, 'server']);
    if (fields.get('server')?.value === LOCAL_CLUSTER.server) fields.delete('server');
  }
  const code = mapper.struct('Destination', fields, field);
  return code?.entries.length ? code : undefined;
}

/** `CreateNamespace=true` is `createNamespace: true`. What has no flag, or is given twice, goes in `extra`. */
const syncOptions: Conversion = (field, mapper) => {
  const options = field.value;
  if (!Array.isArray(options) || !options.every((option) => typeof option === 'string')) return undefined;
  const props: Props = new Map();
  const typed = new Set<string>();
  for (const prop of mapper.api.props('SyncOptions')) {
    const prefix = `${capitalise(prop.name)}=`;
    const [option, ...repeats] = options.filter((text) => text.startsWith(prefix));
    const code = option && repeats.length === 0 ? flag(prop, option.slice(prefix.length)) : undefined;
    if (code) typed.add(option);
    if (code && !(code.kind === 'scalar' && code.value === /\btrue\b/.test(prop.docs?.default ?? ''))) {
      props.set(prop.name, code);
    }
  }
  // A list that only repeats defaults is kept in `extra`. Without it, the plan of an import would fail on the live
  // list, and a generator's template would inherit the set's options.
  const extra = options.filter((option) => !typed.has(option));
  if (extra.length || props.size === 0) props.set('extra', strings(extra.length ? extra : options));
  return mapper.struct('SyncOptions', props, field);
};

function flag({ type }: Property, text: string): Code | undefined {
  if (primitiveName(type) !== 'boolean') return enumMember(typeName(type) ?? '', text);
  return text === 'true' || text === 'false' ? scalar(text === 'true') : undefined;
}

/** The library refuses an entry with none of the three lists, and Argo CD does not. */
const ignoreDifferences: Conversion = (field, mapper) => {
  if (!isTree(field.value)) return undefined;
  const code = mapper.struct('IgnoreDifferences', mapper.fieldsOf(field), field);
  if (code && !code.entries.some(([, value]) => value.kind === 'list')) {
    code.entries.push(['jsonPointers', strings([])]);
  }
  return code;
};

export const APPLICATION_CONVERSIONS = {
  Source: source,
  SyncOptions: syncOptions,
  IgnoreDifferences: ignoreDifferences,
};
