// What else is in a stack: providers, other resources, and what refers to what.
import {
  TerraformDataSource,
  TerraformElement,
  TerraformLocal,
  TerraformModule,
  TerraformOutput,
  TerraformProvider,
  TerraformResource,
  TerraformStack,
  TerraformVariable,
} from 'cdktf';
import { IConstruct } from 'constructs';
import { stackOverridesAt } from './direct-settings';
import { addressOf, GENERATED } from './generated-resource';
import { resolveTokens } from './tokens';
import { contains, Expression, Value } from '../values/value';

const REFERENCE = /(?<![\w.-])(?:data\.)?[A-Za-z_][\w-]*\.[A-Za-z_][\w-]*/g;

const CROSS_STACK_OUTPUT = 'cross-stack-output-';

/** The address by which Terraform refers to an element, if it has one. */
export function referenceTo(element: TerraformElement): string | undefined {
  if (TerraformResource.isTerraformResource(element)) return addressOf(element);
  if (TerraformProvider.isTerraformProvider(element)) return undefined;
  try {
    return addressIn(element, element.fqn);
  } catch {
    // Back ends and outputs have no address, and cdktf has no other way to tell.
    return undefined;
  }
}

/** The address in a dependable's `fqn`. */
export function addressIn(scope: IConstruct, fqn: string): string {
  return String(resolveTokens(scope, fqn)).replace(/^\$\{(.*)\}$/, '$1');
}

/** The HCL of all the expressions in a value. */
export function codeIn(value: Value): string {
  const found: string[] = [];
  contains(value, (inner) => inner instanceof Expression && found.push(inner.hcl) < 0);
  return found.join(' ');
}

/** The addresses that some HCL may refer to. */
export function addressesIn(code: string): string[] {
  return code.match(REFERENCE) ?? [];
}

/** A construct and all that is below it, other than the stacks below it. */
export function constructsOf(scope: IConstruct, found: IConstruct[] = []): IConstruct[] {
  found.push(scope);
  for (const child of scope.node.children) if (!TerraformStack.isStack(child)) constructsOf(child, found);
  return found;
}

export class StackIndex {
  public readonly providers: TerraformProvider[] = [];
  /** The elements that are not this library's. */
  private readonly others: TerraformElement[] = [];
  private byAddress?: Map<string, TerraformElement>;
  private readonly references = new Map<string, string[]>();
  private resources?: Map<string, TerraformElement>;
  private readonly providerReferences = new Map<TerraformProvider, string[]>();
  private sensitiveOutputs?: string[];

  constructor(
    public readonly stack: TerraformStack,
    constructs = constructsOf(stack),
  ) {
    for (const construct of constructs) {
      if (TerraformProvider.isTerraformProvider(construct)) this.providers.push(construct);
      else if (TerraformElement.isTerraformElement(construct) && !GENERATED.get(construct)) this.others.push(construct);
    }
  }

  /** The providers that can hold an object. */
  public get clusterProviders(): TerraformProvider[] {
    return this.providers.filter((provider) => ['kubernetes', 'kubectl'].includes(provider.terraformResourceType));
  }

  /** The provider of an object that names none. */
  public get defaultProvider(): TerraformProvider | undefined {
    return this.providers.find((provider) => provider.terraformResourceType === 'kubernetes' && !provider.alias);
  }

  /** The resource at an address, if it is not one of this library's. */
  public resourceAt(address: string): TerraformElement | undefined {
    this.resources ??= new Map(
      this.others.filter(TerraformResource.isTerraformResource).map((resource) => [addressOf(resource), resource]),
    );
    return this.resources.get(address);
  }

  /** The addresses that the element at an address refers to, also through its provider. */
  public referencesOf(address: string): string[] {
    if (!this.references.has(address)) {
      const element = this.elementAt(address);
      this.references.set(
        address,
        element ? [...this.referencesIn(element.toTerraform()), ...this.throughProvider(element)] : [],
      );
    }
    return this.references.get(address)!;
  }

  /** The addresses that the configuration of an element's provider refers to. A module may use any provider. */
  public throughProvider(element: TerraformElement): string[] {
    const { provider, terraformResourceType: type } = element as Partial<TerraformResource>;
    const isDefault = (known: TerraformProvider): boolean =>
      !known.alias && type?.split('_', 1)[0] === known.terraformResourceType;
    const isUsed = (known: TerraformProvider): boolean =>
      provider ? known === provider : element instanceof TerraformModule || isDefault(known);
    return this.providers.filter(isUsed).flatMap((used) => {
      if (!this.providerReferences.has(used)) this.providerReferences.set(used, this.referencesIn(used.toTerraform()));
      return this.providerReferences.get(used)!;
    });
  }

  /** The addresses in anything that cdktf can resolve. */
  public referencesIn(value: unknown): string[] {
    return addressesIn(this.codeOf(value));
  }

  /** Whether some HCL takes from a sensitive variable: directly, through locals, or from another stack. */
  public isSensitive(code: string, seen = new Set<string>()): boolean {
    if (/(?<![\w.])sensitive\(/.test(code)) return true;
    const imported = this.stack.dependencies.length > 0 && code.includes(CROSS_STACK_OUTPUT);
    if (imported && this.sensitiveElsewhere().some((output) => code.includes(output))) return true;
    return addressesIn(code).some((address) => {
      if (address.startsWith('var.')) {
        return (this.elementAt(address) as TerraformVariable | undefined)?.sensitive === true;
      }
      if (!address.startsWith('local.') || seen.has(address)) return false;
      return this.isSensitive(this.codeOf(this.elementAt(address)?.toTerraform()), seen.add(address));
    });
  }

  /** Some HCL together with that of the locals it refers to, directly or through others. */
  public withLocals(code: string): string {
    const parts = [code];
    const seen = new Set<string>();
    for (const part of parts) {
      for (const address of addressesIn(part).filter((name) => name.startsWith('local.') && !seen.has(name))) {
        seen.add(address);
        parts.push(this.codeOf(this.elementAt(address)?.toTerraform()));
      }
    }
    return parts.join(' ');
  }

  /** Whether anything that cdktf can resolve has some HCL in it, directly or through locals. */
  public uses(value: unknown, code: string): boolean {
    return this.withLocals(this.codeOf(value)).includes(JSON.stringify(code).slice(1, -1));
  }

  /**
   * Where a computed value comes from: under `created` the resources and modules, in any stack, and under its type the
   * arguments of each data source that has only literal ones.
   */
  public originsOf(value: unknown): Map<string, string[]> {
    const origins = new Map<string, string[]>();
    const add = (way: string, name: string): unknown => origins.set(way, [...(origins.get(way) ?? []), name]);
    const seen = new Set<TerraformElement>();
    const follow = (index: StackIndex, code: string): void => {
      for (const stack of index.stack.dependencies.filter(() => code.includes(CROSS_STACK_OUTPUT))) {
        const there = new StackIndex(stack);
        const isRead = (output: TerraformElement): boolean =>
          output instanceof TerraformOutput &&
          code.includes(`input-${stack.node.id}.outputs.${output.friendlyUniqueId}`);
        for (const output of there.others.filter(isRead)) follow(there, there.codeOf(output.toTerraform()));
      }
      for (const element of addressesIn(code).flatMap((address) => index.elementAt(address) ?? [])) {
        if (seen.has(element)) continue;
        seen.add(element);
        if (TerraformResource.isTerraformResource(element) || element instanceof TerraformModule) {
          add('created', element.node.path);
        } else if (TerraformDataSource.isTerraformDataSource(element)) {
          const type = element.terraformResourceType;
          const { '//': _metadata, ...args } = element.toTerraform().data[type][element.friendlyUniqueId];
          if (index.codeOf(args).includes('${')) follow(index, index.codeOf(args));
          else add(type, index.codeOf(args));
        } else if (element instanceof TerraformLocal) {
          follow(index, index.codeOf(element.toTerraform()));
        }
      }
    };
    follow(this, this.codeOf(value));
    return origins;
  }

  /** The `moved` and `removed` blocks that the user has written, with cdktf's methods or as overrides. */
  public usersAddressChanges(resources: TerraformResource[]): { from: string; to?: string }[] {
    const moving = [...resources, ...this.others.filter(TerraformResource.isTerraformResource)].filter((resource) =>
      resource.hasResourceMove(),
    );
    const overrides = ['moved', 'removed'].flatMap((block) => Object.values(stackOverridesAt(this.stack, [block])));
    return [
      ...moving.flatMap((resource) => resolveTokens(this.stack, resource.toTerraform()).moved ?? []),
      ...overrides,
    ];
  }

  /** The names of the outputs that cdktf would make for the other stacks' sensitive variables and locals. */
  private sensitiveElsewhere(): string[] {
    return (this.sensitiveOutputs ??= this.stack.dependencies.flatMap((stack) => {
      const there = new StackIndex(stack);
      return there.others
        .filter((element) => element instanceof TerraformVariable || element instanceof TerraformLocal)
        .map((element) => referenceTo(element)!)
        .filter((address) => there.isSensitive(address))
        .map((address) => CROSS_STACK_OUTPUT + address.replace('.', ''));
    }));
  }

  private elementAt(address: string): TerraformElement | undefined {
    this.byAddress ??= new Map(this.others.map((element) => [referenceTo(element) ?? '', element]));
    return this.byAddress.get(address);
  }

  private codeOf(value: unknown): string {
    return JSON.stringify(resolveTokens(this.stack, value)) ?? '';
  }
}
