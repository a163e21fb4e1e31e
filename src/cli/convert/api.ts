// The library's public types, read from its jsii assembly, so that `convert` knows a new prop without a change here.
import {
  Assembly as FullAssembly,
  ClassType,
  InterfaceType,
  isInterfaceType,
  isNamedTypeReference,
  isPrimitiveTypeReference,
  Method,
  Property,
  Type,
  TypeReference,
} from '@jsii/spec/lib/assembly';

/** What scripts/bundle-program.js keeps of the file `.jsii`. */
export type Assembly = Required<Pick<FullAssembly, 'name' | 'targets' | 'types' | 'dependencyClosure'>>;

/** The framework that this edition of the library is for, cdktf or cdktn: its name in code, and its Go module. */
export function frameworkOf({ name: library, dependencyClosure }: Assembly): { name: string; goModule: string } {
  const name = library.replace(/-argocd$/, '');
  return { name, goModule: `${dependencyClosure[name].targets!.go!.moduleName}/${name}` };
}

/** Each enum's members, by the text that they stand for in a manifest. The assembly has only their names. */
export const ENUM_MEMBERS: Record<string, Record<string, string>> = {
  ApplicationsSync: {
    sync: 'SYNC',
    'create-only': 'CREATE_ONLY',
    'create-update': 'CREATE_UPDATE',
    'create-delete': 'CREATE_DELETE',
  },
  CloneProtocol: { ssh: 'SSH', https: 'HTTPS', 'https-fips': 'HTTPS_FIPS' },
  DeletionGuard: { false: 'NEVER', confirm: 'CONFIRM' },
  DeletionOrder: { AllAtOnce: 'ALL_AT_ONCE', Reverse: 'REVERSE' },
  GpgMode: { none: 'NONE', head: 'HEAD', strict: 'STRICT' },
  PolicyResource: {
    applications: 'APPLICATIONS',
    applicationsets: 'APPLICATION_SETS',
    repositories: 'REPOSITORIES',
    clusters: 'CLUSTERS',
    logs: 'LOGS',
    exec: 'EXEC',
  },
  PrunePropagationPolicy: { foreground: 'FOREGROUND', background: 'BACKGROUND', orphan: 'ORPHAN' },
  SelectorOperator: { In: 'IN', NotIn: 'NOT_IN', Exists: 'EXISTS', DoesNotExist: 'DOES_NOT_EXIST' },
};

/** The name of a class, a struct or an enum, without that of its package. */
export function typeName(type: TypeReference): string | undefined {
  return isNamedTypeReference(type) ? type.fqn.slice(type.fqn.lastIndexOf('.') + 1) : undefined;
}

/** Such as `string`, if the type is a primitive one. */
export function primitiveName(type: TypeReference): string | undefined {
  return isPrimitiveTypeReference(type) ? type.primitive : undefined;
}

/** Whether a name in the API is that of a field in YAML. They differ only in case, as `repoUrl` and `repoURL` do. */
export function sameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/**
 * What identifies an object or a source comes first, and `importExisting` last. The rest stay in the order of their
 * declaration.
 */
function inReadingOrder(props: Property[]): Property[] {
  const first = props.some(({ name }) => name === 'argocdNamespace')
    ? ['name', 'argocdNamespace']
    : ['repoUrl', 'chart', 'path'];
  const rank = ({ name }: Property): number =>
    first.includes(name) ? first.indexOf(name) : first.length + Number(name === 'importExisting');
  return props.sort((a, b) => rank(a) - rank(b));
}

export class Api {
  private readonly types: Map<string, Type>;
  private readonly propsByStruct = new Map<string, Property[]>();

  constructor(public readonly assembly: Assembly) {
    this.types = new Map(Object.values(assembly.types).map((type) => [type.name, type]));
  }

  public isStruct(name: string): boolean {
    return isInterfaceType(this.types.get(name));
  }

  /** The props of a struct, with those that it inherits, in the order in which they are printed. */
  public props(struct: string): Property[] {
    if (!this.propsByStruct.has(struct)) {
      const { interfaces = [], properties = [] } = this.types.get(struct) as InterfaceType;
      const own = [...properties].sort((a, b) => a.locationInModule!.line - b.locationInModule!.line);
      const all = [...interfaces.flatMap((fqn) => this.props(typeName({ fqn })!)), ...own];
      this.propsByStruct.set(struct, inReadingOrder([...new Map(all.map((prop) => [prop.name, prop])).values()]));
    }
    return this.propsByStruct.get(struct)!;
  }

  /** A static method of a class, such as `Source.helm`, by its name in the API or in YAML. */
  public factory(type: string, name: string): Method | undefined {
    return (this.types.get(type) as ClassType).methods?.find((method) => method.static && sameName(method.name, name));
  }
}
