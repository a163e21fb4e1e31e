import { FieldEntry } from './field-entry';
import { STRUCTS } from './fields.generated';

export interface Field extends Omit<FieldEntry, 'type'> {
  readonly type: Type;
}

/** `object` and `any` are free-form: the CRD says nothing about what is inside. */
type Leaf = 'string' | 'integer' | 'boolean' | 'int-or-string' | 'object' | 'any';

export type Type =
  | { readonly kind: Leaf }
  | { readonly kind: 'list' | 'map'; readonly item: Type }
  | { readonly kind: 'struct'; readonly fields: ReadonlyMap<string, Field>; readonly required: string[] };

const types = new Map<string, Type>();

/** The type of `spec` for one of Argo CD's kinds. */
export function specType(kind: string): Type | undefined {
  return Object.hasOwn(STRUCTS, kind) ? typeNamed(kind) : undefined;
}

/** The type of a list's or a map's items. */
export function itemType(type: Type): Type | undefined {
  return 'item' in type ? type.item : undefined;
}

/** The type of what a struct, a list or a map holds at `key`. */
export function childType(type: Type, key: string | number): Type | undefined {
  return type.kind === 'struct' ? type.fields.get(String(key))?.type : itemType(type);
}

/** A struct with these fields. */
export function structType(fields: [string, Field][]): Type {
  return {
    kind: 'struct',
    fields: new Map(fields),
    required: fields.filter(([, field]) => field.required).map(([key]) => key),
  };
}

function typeNamed(name: string): Type {
  if (!types.has(name)) types.set(name, buildType(name));
  return types.get(name)!;
}

function buildType(name: string): Type {
  if (name.startsWith('[]')) return { kind: 'list', item: typeNamed(name.slice(2)) };
  if (name.startsWith('{}')) return { kind: 'map', item: typeNamed(name.slice(2)) };
  if (!Object.hasOwn(STRUCTS, name)) return { kind: name as Leaf };
  return structType(
    Object.entries(STRUCTS[name]).map(([key, entry]) => [key, { ...entry, type: typeNamed(entry.type) }]),
  );
}
