// The part of a jsii assembly that the packaging reads.

export interface TypeReference {
  primitive?: string;
  fqn?: string;
  collection?: { kind: 'array' | 'map'; elementtype: TypeReference };
  union?: { types: TypeReference[] };
}

/** A property or a parameter. */
export interface Slot {
  name: string;
  type: TypeReference;
  variadic?: boolean;
  immutable?: boolean;
}

export interface Callable {
  name?: string;
  parameters?: Slot[];
}

export interface Type {
  fqn: string;
  name: string;
  kind: 'class' | 'interface' | 'enum';
  datatype?: boolean;
  interfaces?: string[];
  initializer?: Callable;
  methods?: Callable[];
  properties?: Slot[];
}

export interface Assembly {
  name: string;
  version: string;
  bin: Record<string, string>;
  targets: { python: { module: string }; go: { packageName: string } };
  types: Record<string, Type>;
}

/** A struct's fields, with those that it inherits. */
export function fieldsOf(struct: Type, assembly: Assembly): Slot[] {
  const inherited = (struct.interfaces ?? []).flatMap((fqn) => {
    if (!assembly.types[fqn]) {
      throw new Error(
        `${struct.name} extends ${fqn}, whose fields are not in this assembly; declare them in the struct`,
      );
    }
    return fieldsOf(assembly.types[fqn], assembly);
  });
  return [...new Map([...inherited, ...(struct.properties ?? [])].map((field) => [field.name, field])).values()];
}

/** What a type holds inside all its lists and maps. */
export function elementOf(type: TypeReference): TypeReference {
  return type.collection ? elementOf(type.collection.elementtype) : type;
}
