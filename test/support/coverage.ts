// Compares what props can render with the field table, so that a new field of Argo CD shows as a failing test.
import { specType, Type } from '../../src/argocd/field-table';

function leaves(type: Type, path: string, children: (value: any, key?: string) => any[], value: any): string[] {
  if (type.kind === 'list' && type.item.kind === 'struct') {
    return children(value).flatMap((item) => leaves(type.item, `${path}[]`, children, item));
  }
  if (type.kind !== 'struct') return [path];
  return [...type.fields].flatMap(([key, field]) =>
    children(value, key).flatMap((child) => leaves(field.type, path ? `${path}.${key}` : key, children, child)),
  );
}

const distinct = (paths: string[]) => [...new Set(paths)].sort();

/** Every leaf of a kind's spec, such as `sources[].helm.parameters[].name`. A map or a list of scalars is one leaf. */
export function tablePaths(kind: string) {
  return distinct(leaves(specType(kind)!, '', () => [undefined], undefined));
}

/** The leaves that a rendered spec has, in the same form. */
export function renderedPaths(kind: string, spec: object) {
  return distinct(
    leaves(specType(kind)!, '', (value, key) => (key === undefined ? value : key in value ? [value[key]] : []), spec),
  );
}
