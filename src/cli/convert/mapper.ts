// Turns the fields of a manifest into props, by name and type. A field that fits no prop becomes an override, so
// nothing is lost.
import {
  CollectionKind,
  CollectionTypeReference,
  isCollectionTypeReference,
  Property,
  TypeReference,
} from '@jsii/spec/lib/assembly';
import { Api, ENUM_MEMBERS, primitiveName, sameName, typeName } from './api';
import { Code, Entry, Override, scalar, Struct } from './model';
import { Variables } from './names';
import { generatorType, isCombination } from '../../argocd/application-set/generators';
import { childType, Type } from '../../argocd/field-table';
import { keepsZero } from '../../argocd/zero-values';
import { formatPointer } from '../../values/pointer';
import { isTree, Manifest, Path, Value } from '../../values/value';

/** A value of the manifest, with its place and its type in the CRD. */
export interface Field {
  readonly value: Value;
  readonly path: Path;
  readonly type: Type;
}

/** The props of one struct by name. Each is a field that is still to be converted, or finished code. */
export type Props = Map<string, Field | Code>;

/**
 * Converts a field to a type of the API whose shape is not that of the YAML. It gives nothing if the field does not
 * fit.
 */
export type Conversion = (field: Field, mapper: Mapper) => Code | undefined;

/** Converts the fields of one manifest, and collects its overrides. */
export class Mapper {
  public readonly overrides: Override[] = [];

  constructor(
    public readonly manifest: Manifest,
    public readonly api: Api,
    public readonly variables: Variables,
    private readonly conversions: Record<string, Conversion>,
  ) {}

  /** Keeps a field as an override. */
  public override(field: Pick<Field, 'path' | 'value'> | undefined): void {
    if (field) this.overrides.push({ pointer: formatPointer(field.path), value: field.value });
  }

  /** Removes a field that the library writes by default, and that the YAML does not have. */
  public remove(path: Path): void {
    this.override({ path, value: null });
  }

  /**
   * The fields of an object. One that the CRD lacks becomes an override, since a prop of that name would mean something
   * else.
   */
  public fieldsOf(field: Field | undefined): Map<string, Field> {
    const children = new Map<string, Field>();
    if (!field || !isTree(field.value)) {
      this.override(field);
      return children;
    }
    for (const [key, value] of Object.entries(field.value)) {
      const known = childType(field.type, key);
      const path = [...field.path, key];
      // The CRD has no schema for a matrix or a merge inside another.
      if (known) children.set(key, { value, path, type: isCombination(key) ? generatorType(key) : known });
      else this.override({ value, path });
    }
    return children;
  }

  /** The code for a field as a value of this type, or nothing if it does not fit. */
  public convert(field: Field, type: TypeReference): Code | undefined {
    const before = this.overrides.length;
    const code = isCollectionTypeReference(type)
      ? this.convertCollection(field, type)
      : this.convertSingle(field, type);
    // The caller overrides the whole field, which makes the overrides inside it needless.
    if (!code) this.overrides.length = before;
    return code;
  }

  /** A struct with these props, or nothing if a required one is missing. `owner` is the field that they come from. */
  public struct(type: string, props: Props, owner: Field): Struct | undefined {
    const unused = new Map(props);
    const entries: Entry[] = [];
    for (const prop of this.api.props(type)) {
      const key = [...unused.keys()].find((name) => sameName(name, prop.name));
      const given = key === undefined ? undefined : unused.get(key)!;
      const code = !given ? zeroValueFor(prop, owner) : 'kind' in given ? given : this.convert(given, prop.type);
      if (code) {
        entries.push([prop.name, code]);
        unused.delete(key!);
      } else if (!prop.optional) {
        return undefined;
      }
    }
    for (const [name, given] of unused) {
      if ('kind' in given) {
        throw new Error(`${type} has no prop ${name}; the program and the file .jsii are of different versions`);
      }
      this.override(given);
    }
    return { kind: 'struct', type, entries };
  }

  /** A call of a factory whose one parameter is a struct, such as `Source.helm`. */
  public factory(type: string, name: string, props: Props, owner: Field): Code | undefined {
    const method = this.api.factory(type, name);
    const parameter = method?.parameters?.[0];
    const options = parameter && this.struct(typeName(parameter.type)!, props, owner);
    return (
      options && {
        kind: 'factory',
        type,
        method: method.name,
        args: [parameter.optional && !options.entries.length ? undefined : options],
      }
    );
  }

  private convertSingle(field: Field, type: TypeReference): Code | undefined {
    const { value } = field;
    const primitive = primitiveName(type);
    if (primitive === 'any') return { kind: 'data', value };
    if (primitive) return typeof value === primitive ? scalar(value as string) : undefined;
    const name = typeName(type) ?? '';
    if (this.conversions[name]) return this.conversions[name](field, this);
    if (this.api.isStruct(name)) {
      return isTree(value) ? this.struct(name, this.fieldsOf(field), field) : undefined;
    }
    return enumMember(name, value);
  }

  private convertCollection({ value, path, type }: Field, { collection }: CollectionTypeReference): Code | undefined {
    const { kind, elementtype: itemType } = collection;
    if (kind === CollectionKind.Array ? !Array.isArray(value) : !isTree(value)) return undefined;
    const entries: Entry[] = [];
    for (const [key, item] of Object.entries(value!)) {
      const code = this.convert({ value: item, path: [...path, key], type: childType(type, key) ?? type }, itemType);
      if (!code) return undefined;
      entries.push([key, code]);
    }
    return kind === CollectionKind.Map
      ? { kind: 'map', itemType, entries }
      : { kind: 'list', itemType, items: entries.map(([, code]) => code) };
  }
}

/** Removes an entry from a map and returns it. */
export function take<T>(map: Map<string, T>, key: string): T | undefined {
  const value = map.get(key);
  map.delete(key);
  return value;
}

/** Gives entries of a map the names of their props. */
export function rename<T>(map: Map<string, T>, names: Record<string, string>): Map<string, T> {
  return new Map([...map].map(([key, value]) => [Object.hasOwn(names, key) ? names[key] : key, value]));
}

export function enumMember(type: string, value: Value): Code | undefined {
  const members = ENUM_MEMBERS[type] ?? {};
  return typeof value === 'string' && Object.hasOwn(members, value)
    ? { kind: 'enum', type, member: members[value] }
    : undefined;
}

/** For a required prop that the YAML leaves out: its zero value, if the library leaves that out again. */
function zeroValueFor({ name, type, optional }: Property, owner: Field): Code | undefined {
  const field = !optional && owner.type.kind === 'struct' ? owner.type.fields.get(name) : undefined;
  const ownerName =
    owner.path
      .map(String)
      .filter((key) => !/^\d+$/.test(key))
      .at(-1) ?? '';
  if (!field || field.required || keepsZero(ownerName, name)) return undefined;
  if (isCollectionTypeReference(type) && type.collection.kind === CollectionKind.Array) {
    return { kind: 'list', itemType: type.collection.elementtype, items: [] };
  }
  const primitive = primitiveName(type);
  return primitive === 'string' ? scalar('') : primitive === 'number' ? scalar(0) : undefined;
}
