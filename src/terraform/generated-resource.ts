// A Terraform resource whose content the library sets just before cdktf writes the stack, when every construct exists.
import { IResolveContext, TerraformResource, Tokenization } from 'cdktf';
import { Construct } from 'constructs';
import { Bare, Body, hclBody, jsonBody, providerArgument } from './block';
import { checkOverrides, isSet, mergeAttribute, mergeLifecycle, refusal, stackOverridesAt } from './direct-settings';
import { Marker } from '../values/marker';
import { mapChildren, Value } from '../values/value';

/** All that one resource puts into the Terraform configuration. */
export interface ResourceBlocks {
  readonly body: Body;
  readonly dependsOn: string[];
  readonly lifecycle: Body;
  readonly import?: Body;
  /** The `local-exec` provisioners, in their order. */
  readonly localExec?: Body | Body[];
  /** Why the manifest must not be overridden on the resource, if it must not. */
  readonly whyNoOverride?: string;
  /** A data source that only this resource refers to. */
  readonly data?: { readonly type: string; readonly name: string; readonly body: Body };
  /** A second resource of the same type that follows this one. It is left out under `count` or `for_each`. */
  readonly companion?: { readonly name: string; readonly body: Body };
}

export interface GeneratedResource extends TerraformResource {
  /** What to write. Until it is set, the resource has only what the user has set on it directly. */
  blocks?: ResourceBlocks;
  /** The manifest as it stands, for aspects that read `manifestInput`. */
  readManifest?: () => Value;
  /** What the user has set on it that may refer to other resources, by Terraform's names. */
  metaArguments(): Record<string, unknown>;
}

type Class<T> = new (scope: Construct, id: string, config: any) => T;

export type ResourceClass = Class<GeneratedResource>;

/** Marks each resource that this library writes. */
export const GENERATED = new Marker<true>('GeneratedResource');

/** Marks a stack with the function that gives all its generated resources their current `blocks`. */
export const WRITE_BLOCKS = new Marker<(asking: TerraformResource) => void>('WriteBlocks');

/**
 * Subclasses a resource or a data source. What users set on it, by its own properties or overrides, is merged into its
 * `blocks`.
 */
export function generatedResource(Base: Class<TerraformResource>): ResourceClass {
  return class extends Base {
    public blocks?: ResourceBlocks;
    public readManifest?: () => Value;

    constructor(scope: Construct, id: string, config: object) {
      super(scope, id, config as never);
      GENERATED.set(this, true);
    }

    /** It is frozen, since a change to it would go nowhere. */
    public get manifestInput(): unknown {
      return this.readManifest && frozen(this.readManifest());
    }

    public metaArguments(): Record<string, unknown> {
      const { dependsOn, count, forEach, lifecycle } = this.terraformMetaArguments;
      return { depends_on: dependsOn, count, for_each: forEach, lifecycle, ...this.rawOverrides };
    }

    public toTerraform(): any {
      // cdktf also resolves this while it prepares the stack, before the aspects, to find references to other stacks.
      return { resolve: ({ preparing }: IResolveContext) => (preparing ? super.toTerraform() : this.jsonFragment()) };
    }

    private jsonFragment(): unknown {
      const [blocks, fragment] = [this.currentBlocks(), super.toTerraform()];
      const attributes = this.attributesIn(fragment);
      if (attributes) {
        const lifecycle = mergeLifecycle(this, blocks.lifecycle, attributes.lifecycle, jsonBody);
        if (Object.keys(lifecycle).length) attributes.lifecycle = lifecycle;
        if (blocks.dependsOn.length) attributes.depends_on = [...(attributes.depends_on ?? []), ...blocks.dependsOn];
        if (blocks.localExec) attributes.provisioner = provisioners(blocks, jsonBody);
        attributes.provider = this.providerAddress(attributes.provider);
      }
      return this.withOtherBlocks(fragment, blocks, jsonBody);
    }

    public toHclTerraform(): any {
      const [blocks, fragment] = [this.currentBlocks(), super.toHclTerraform()];
      const attributes = this.attributesIn(fragment);
      if (attributes) {
        const dependsOn = [...(attributes.depends_on ?? []), ...blocks.dependsOn];
        const lifecycle = mergeLifecycle(this, blocks.lifecycle, attributes.lifecycle, hclBody);
        const provider = this.providerAddress(attributes.provider);
        Object.assign(
          attributes,
          hclBody({
            provider: provider && new Bare(provider),
            depends_on: dependsOn.length ? new Bare(dependsOn) : undefined,
          }),
        );
        if (Object.keys(lifecycle).length) attributes.lifecycle = { value: lifecycle };
        if (blocks.localExec) attributes.provisioner = provisioners(blocks, (body) => ({ value: hclBody(body) }));
      }
      return this.withOtherBlocks(fragment, blocks, hclBody);
    }

    protected synthesizeAttributes(): Record<string, any> {
      const attributes = jsonBody(this.blocks?.body ?? {});
      this.addOwnAttributes(attributes);
      this.checkOverrides(attributes, this.rawOverrides);
      this.checkOverrides(
        attributes,
        stackOverridesAt(this, ['resource', this.terraformResourceType, this.friendlyUniqueId]),
      );
      return attributes;
    }

    protected synthesizeHclAttributes(): Record<string, any> {
      const [own, ownAsHcl, { body }] = [super.synthesizeAttributes(), super.synthesizeHclAttributes(), this.blocks!];
      const names = Object.keys(own).filter((name) => isSet(own[name]));
      const overridden = Object.keys(this.rawOverrides).filter(
        (name) => typeof this.rawOverrides[name] === 'object' && isSet(this.rawOverrides[name]),
      );
      const clash = [...names, ...overridden].find((name) => body[name] !== undefined);
      if (clash) throw refusal(this, [clash], 'and HCL output cannot merge it into what the construct has there');
      return { ...hclBody(body), ...Object.fromEntries(names.map((name) => [name, ownAsHcl[name]])) };
    }

    private addOwnAttributes(attributes: Record<string, any>): void {
      const own = super.synthesizeAttributes();
      for (const name of Object.keys(own).filter((key) => isSet(own[key]))) {
        if (name === 'manifest') {
          throw refusal(
            this,
            [name],
            "and would take the place of the construct's without its checks and its escaping",
          );
        }
        attributes[name] = mergeAttribute(this, attributes[name], own[name], [name]);
      }
    }

    private checkOverrides(attributes: Record<string, any>, overrides: Record<string, any>): void {
      if (this.blocks?.whyNoOverride && 'manifest' in overrides) {
        throw refusal(this, ['manifest'], this.blocks.whyNoOverride);
      }
      checkOverrides(this, attributes, overrides);
    }

    private withOtherBlocks(
      fragment: any,
      blocks: ResourceBlocks,
      write: (body: Body) => unknown,
    ): Record<string, unknown> {
      const to = new Bare(addressOf(this));
      if (blocks.data) fragment.data = { [blocks.data.type]: { [blocks.data.name]: write(blocks.data.body) } };
      if (blocks.import) fragment.import = [...(fragment.import ?? []), write({ to, ...blocks.import })];
      return fragment;
    }

    /** Nothing, if the resource has been moved away with `moveTo`. */
    private attributesIn(fragment: any): Record<string, any> | undefined {
      return (fragment.resource ?? fragment.data)?.[this.terraformResourceType][this.friendlyUniqueId];
    }

    private currentBlocks(): ResourceBlocks {
      WRITE_BLOCKS.get(this.cdktfStack)!(this);
      return this.blocks!;
    }

    /** `written` is what cdktf has, which is the user's own if they have overridden it. */
    private providerAddress(written: string | undefined): string | undefined {
      return (this.rawOverrides.provider ? undefined : (providerArgument(this.provider)?.text as string)) ?? written;
    }
  };
}

export function addressOf(resource: TerraformResource): string {
  return `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
}

function provisioners({ localExec }: ResourceBlocks, write: (body: Body) => unknown): unknown[] {
  return [localExec ?? []].flat().map((body) => ({ 'local-exec': write(body) }));
}

function frozen(value: Value): Value {
  return Tokenization.isResolvable(value) ? value : (Object.freeze(mapChildren(value, frozen)) as Value);
}
