// Gives a source the type that the CRD declares, so that the tools read its fields without checking them again.
import { childType, specType, Type } from '../../../argocd/field-table';
import { ApplicationSource } from '../../../argocd/types.generated';
import { isTree, Tree, Value } from '../../../values/value';
import { checkTypes } from '../../input/spec';

const SOURCE_TYPE = childType(specType('Application')!, 'source')!;

/** Throws if a field has the wrong type. The source must hold no value that is unknown until apply. */
export function toTypedSource(source: Tree): ApplicationSource {
  checkTypes({ kind: 'Application', spec: { source } });
  return normalize(source, SOURCE_TYPE) as ApplicationSource;
}

/** Drops nulls, except in free-form data such as Helm values, and makes required text that is missing empty. */
function normalize(value: Value, type: Type | undefined): Value {
  if (!type || type.kind === 'object') return value;
  if (Array.isArray(value)) {
    return value.filter((item) => item !== null).map((item, index) => normalize(item, childType(type, index)));
  }
  if (!isTree(value)) return value;
  const required = type.kind === 'struct' ? type.required : [];
  return Object.fromEntries([
    ...required.filter((key) => childType(type, key)?.kind === 'string').map((key) => [key, '']),
    ...Object.entries(value)
      .filter(([, child]) => child !== null)
      .map(([key, child]) => [key, normalize(child, childType(type, key))]),
  ]);
}
