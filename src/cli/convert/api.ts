// The library's public types, read from its jsii assembly. Through it, convert learns of a new prop with no code of its
// own.

/** The type of a prop or a parameter. */
export interface TypeReference {
  readonly primitive?: string;
  readonly fqn?: string;
  readonly collection?: { readonly kind: 'array' | 'map'; readonly elementtype: TypeReference };
}

/** A prop or a parameter. */
export interface Member {
  readonly name: string;
  readonly type: TypeReference;
  readonly optional?: boolean;
  readonly docs?: { readonly default?: string };
  readonly locationInModule?: { readonly line: number };
}

export interface Method {
  readonly name: string;
  readonly static?: boolean;
  readonly parameters?: Member[];
}

interface AssemblyType {
  readonly name: string;
  readonly kind: 'class' | 'interface' | 'enum';
  readonly interfaces?: string[];
  readonly properties?: Member[];
  readonly methods?: Method[];
}

/** What convert reads of the file `.jsii`. */
export interface Assembly {
  readonly name: string;
  readonly targets: {
    readonly python: { readonly module: string };
    readonly go: { readonly moduleName: string; readonly packageName: string };
  };
  readonly types: Record<string, AssemblyType>;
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
export function typeName({ fqn }: TypeReference): string | undefined {
  return fqn?.slice(fqn.lastIndexOf('.') + 1);
}

/** Whether a name in the API is that of a field in YAML. They differ only in case, as `repoUrl` and `repoURL` do. */
export function sameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/**
 * What identifies an object or a source comes first, and `importExisting` last. The rest stay in the order of their
 * declaration.
 */
function inReadingOrder(props: Member[]): Member[] {
  const first = props.some(({ name }) => name === 'argocdNamespace')
    ? ['name', 'argocdNamespace']
    : ['repoUrl', 'chart', 'path'];
  const rank = ({ name }: Member): number =>
    first.includes(name) ? first.indexOf(name) : first.length + Number(name === 'importExisting');
  return props.sort((a, b) => rank(a) - rank(b));
}

export class Api {
  private readonly types: Map<string, AssemblyType>;
  private readonly propsByStruct = new Map<string, Member[]>();

  constructor(public readonly assembly: Assembly) {
    this.types = new Map(Object.values(assembly.types).map((type) => [type.name, type]));
  }

  public kindOf(name: string): AssemblyType['kind'] | undefined {
    return this.types.get(name)?.kind;
  }

  /** The props of a struct, with those that it inherits, in the order in which they are printed. */
  public props(struct: string): Member[] {
    if (!this.propsByStruct.has(struct)) {
      const { interfaces = [], properties = [] } = this.types.get(struct)!;
      const own = [...properties].sort((a, b) => a.locationInModule!.line - b.locationInModule!.line);
      const all = [...interfaces.flatMap((fqn) => this.props(typeName({ fqn })!)), ...own];
      this.propsByStruct.set(struct, inReadingOrder([...new Map(all.map((prop) => [prop.name, prop])).values()]));
    }
    return this.propsByStruct.get(struct)!;
  }

  /** A static method of a class, such as `Source.helm`, by its name in the API or in YAML. */
  public factory(type: string, name: string): Method | undefined {
    return this.types.get(type)!.methods?.find((method) => method.static && sameName(method.name, name));
  }
}
