// A project's spec and finalizer as props.
import { deletionPolicy } from './application';
import { Conversion, enumMember, Field, Mapper, Props, take } from './mapper';
import { scalar } from './model';
import { isTree, valueAt } from '../../values/value';

export function projectProps(spec: Field, finalizers: Field | undefined, mapper: Mapper): Props {
  const props: Props = mapper.fieldsOf(spec);
  if (!finalizers) props.set('finalizer', scalar(false));
  else if (deletionPolicy(finalizers.value) !== 'CASCADE') mapper.override(finalizers);
  return props;
}

/** `RolePolicy.allow` or `.deny` where that writes the same line, and otherwise `RolePolicy.raw`. */
const rolePolicy: Conversion = (field, mapper) => {
  const { value: line, path } = field;
  if (typeof line !== 'string') return undefined;
  const project = mapper.manifest.metadata.name;
  const role = valueAt(mapper.manifest, [...path.slice(0, -2), 'name']);
  const [, subject, resource, action, object, effect] =
    /^p, (\S+), (\w+), ([\w*/.-]+), ([\w*/.:@-]+), (allow|deny)$/.exec(line) ?? [];
  const member = subject === `proj:${project}:${role}` && enumMember('PolicyResource', resource);
  if (!member) return { kind: 'factory', type: 'RolePolicy', method: 'raw', args: [scalar(line)] };
  const props: Props = new Map([
    ['resource', member],
    ['action', scalar(action)],
  ]);
  if (object !== `${project}/*`) props.set('object', scalar(object));
  return mapper.factory('RolePolicy', effect, props, field);
};

const syncWindow: Conversion = (field, mapper) => {
  if (!isTree(field.value)) return undefined;
  const fields = mapper.fieldsOf(field);
  const kind = take(fields, 'kind')?.value;
  return kind === 'allow' || kind === 'deny' ? mapper.factory('SyncWindow', kind, fields, field) : undefined;
};

export const PROJECT_CONVERSIONS = { RolePolicy: rolePolicy, SyncWindow: syncWindow };
