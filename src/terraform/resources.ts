// The Terraform resources of one object, on whichever back end its provider selects.
import { TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { Backend, ResourceSpec, Settings, unsupported, WaitField } from './backend';
import { Bare, providerArgument } from './block';
import { Gate } from './gate';
import { addressOf, GeneratedResource } from './generated-resource';
import { kubectlManifest } from './kubectl-manifest';
import { kubernetesManifest } from './kubernetes-manifest';
import { kubernetesSecret } from './kubernetes-secret';
import { stampForWait } from './plain-wait';
import { addressesIn, codeIn } from './stack-index';
import { bindTokens } from './tokens';
import { Finding } from '../manifest/finding';
import { factsOf, Kind } from '../manifest/kinds';
import { Manifest, Tree } from '../manifest/value';

const INSTANCE_KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;
const RESOURCE_ADDRESS = /^(?:module\.[\w-]+\.)*(?!module\.|data\.)([A-Za-z][\w-]*)\.[A-Za-z_][\w-]*$/;

/** The resource type in a Terraform address, or nothing if the text is no address of a resource. */
export function resourceTypeIn(address: string): string | undefined {
  return RESOURCE_ADDRESS.exec(address.replace(INSTANCE_KEY, ''))?.[1];
}

/** The two back ends that can hold a kind, the default first. */
export function backendsFor(kind: Kind): Backend[] {
  return [kind === 'Secret' ? kubernetesSecret : kubernetesManifest, kubectlManifest];
}

/** What the stack's analysis has found out about an object. */
export type StackFacts = Pick<ResourceSpec, 'hidden' | 'dependsOn' | 'stackHasKubectl'>;

export class TerraformResources {
  /** The resource that holds the object. */
  public readonly main: GeneratedResource;
  private readonly backend: Backend;
  private readonly otherBackend: Backend;
  private readonly waitGate?: Gate;

  constructor(scope: Construct, kind: Kind, logicalId: string, public readonly settings: Settings) {
    const backends = backendsFor(kind);
    [this.backend, this.otherBackend] = settings.provider?.terraformResourceType === 'kubectl' ? backends.reverse() : backends;
    this.main = this.backend.createResource(scope, 'Resource', settings.provider);
    this.main.overrideLogicalId(logicalId);
    if (settings.wait && this.backend.waitGate) this.waitGate = new Gate(scope, 'Wait', this.main, this.backend.resourceType, settings.provider);
  }

  /** The resource that is done last, which is what others must depend on. */
  public get last(): TerraformResource {
    return this.waitGate ?? this.main;
  }

  /** Adds the stamps and workarounds to a built manifest. */
  public adapt(built: Manifest): { manifest: Manifest; waitFor?: WaitField[]; findings: Finding[] } {
    const { manifest, waitFor, findings } = this.settings.wait ? stampForWait(built, this.settings) : { manifest: built, findings: [] };
    const adapted = this.backend.adapt?.(manifest, { ...this.settings, importExisting: this.imports }) ?? { manifest, findings: [] };
    return { manifest: adapted.manifest, waitFor, findings: [...findings, ...adapted.findings] };
  }

  /** All that `write` needs, and what the back end cannot honour. */
  public specFor(built: Manifest, facts: StackFacts): { spec: ResourceSpec; findings: Finding[] } {
    const { manifest, waitFor, findings } = this.adapt(built);
    const settings = { ...this.settings, importExisting: this.imports, timeouts: bindTokens(this.main, this.settings.timeouts as Tree) as Tree };
    const spec = { ...facts, manifest, waitFor, settings, behavior: factsOf(built).behavior?.(built) ?? {} };
    return { spec, findings: [...findings, ...this.backend.check(spec), ...this.checkCount()] };
  }

  /** Gives each resource its blocks, for cdktf to write. */
  public write(spec: ResourceSpec): void {
    const { movedFrom, preventDestroy, importExisting, provider } = spec.settings;
    const address = addressOf(this.main);
    const removed = new Set(this.changesType ? [movedFrom!.replace(INSTANCE_KEY, '')] : []);
    if (spec.stackHasKubectl) removed.add(`${this.otherBackend.resourceType}.${this.main.friendlyUniqueId}`);
    const { lifecycle, ...blocks } = this.backend.blocks(spec, this.main.friendlyUniqueId);
    // A name or a namespace that is unknown at plan replaces the object. Creating first makes that stop at "already exists".
    const mayBeReplaced = !this.backend.upserts && mayBeUnknownAtPlan(spec.manifest);
    this.main.blocks = {
      ...blocks,
      stamped: spec.waitFor !== undefined,
      dependsOn: spec.dependsOn,
      lifecycle: {
        ...lifecycle,
        prevent_destroy: preventDestroy || undefined,
        // With this, Terraform also updates the users of a resource before it destroys the resource.
        create_before_destroy: spec.behavior.deletionWaitsForUsers || lifecycle.create_before_destroy || mayBeReplaced || undefined,
      },
      import: importExisting ? { id: this.backend.importId(spec.manifest), provider: providerArgument(provider) } : undefined,
      movedFrom: this.changesType || movedFrom === address ? undefined : movedFrom,
      removed: [...removed],
    };
    if (this.waitGate) {
      this.waitGate.blocks = { body: this.backend.waitGate!(spec), dependsOn: [address], lifecycle: { replace_triggered_by: new Bare([address]) } };
    }
  }

  /** Whether `movedFrom` names a resource of another type. */
  private get changesType(): boolean {
    const { movedFrom } = this.settings;
    return movedFrom !== undefined && resourceTypeIn(movedFrom) !== this.backend.resourceType;
  }

  /** Terraform cannot move between resource types, but it can forget one address and import at the other. */
  private get imports(): boolean {
    return Boolean(this.settings.importExisting) || (this.changesType && !this.backend.upserts);
  }

  private checkCount(): Finding[] {
    const own = this.main.metaArguments();
    if ((own.count ?? own.for_each) === undefined || !(this.waitGate || this.imports)) return [];
    const prop = this.waitGate ? 'wait' : this.settings.importExisting ? 'importExisting' : 'movedFrom';
    const problem = 'needs a block of its own, which count or forEach on the resource does not reach';
    return [unsupported(prop, undefined, problem, 'use a condition or a loop in your code')];
  }
}

function mayBeUnknownAtPlan({ metadata: { name, namespace } }: Manifest): boolean {
  return addressesIn(codeIn([name, namespace])).some((address) => !/^(var|each|count|data\.terraform_remote_state)\./.test(address));
}
