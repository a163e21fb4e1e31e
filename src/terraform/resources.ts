// The Terraform resources of one object, on whichever back end its provider selects.
import { TerraformProvider, TerraformResource } from 'cdktf';
import { resourceTypeIn } from './addresses';
import { Backend, ResourceSpec, Settings, unsupported, WaitField } from './backends/backend';
import { kubectlManifest } from './backends/kubectl-manifest';
import { kubernetesManifest } from './backends/kubernetes-manifest';
import { kubernetesSecret } from './backends/kubernetes-secret';
import { sendsWriteOnly } from './backends/secret-data';
import { Block, Body, providerArgument } from './block';
import { Companion } from './companion';
import { stackOverridesAt } from './direct-settings';
import { ProgramGate } from './gates/gate';
import { promotionConditions } from './gates/promotion';
import { SecretWrite } from './gates/secret-write';
import { Wait } from './gates/wait';
import { addressOf, GeneratedResource } from './generated-resource';
import { Protection } from './protection';
import { addressesIn, codeIn } from './stack-index';
import { bindTokens } from './tokens';
import { addValidatedResource } from './validated';
import { factsOf, Kind, KINDS } from '../argocd/kinds';
import { Finding } from '../findings/finding';
import { isKnown, Manifest, Tree, Value } from '../values/value';

/** The back end that an object's provider selects. */
export function backendFor(kind: Kind, provider: TerraformProvider | undefined): Backend {
  if (provider?.terraformResourceType === 'kubectl') return kubectlManifest;
  return kind === 'Secret' ? kubernetesSecret : kubernetesManifest;
}

/** What the stack's analysis has found out about an object. */
export type StackFacts = Pick<ResourceSpec, 'provider' | 'hidden' | 'remoteSensitivity' | 'dependsOn'>;

export class TerraformResources {
  private readonly backend: Backend;
  private readonly wait?: Wait;
  private readonly secretWrite?: SecretWrite;
  public readonly validateGate?: ProgramGate;
  public readonly protection?: Protection;

  /** `main` is the resource that holds the object. The gates are added beside it. */
  constructor(
    public readonly main: GeneratedResource,
    kind: Kind,
    public readonly settings: Settings,
    isProtected: boolean,
  ) {
    const scope = main.node.scope!;
    this.backend = backendFor(kind, settings.provider);
    this.main.overrideLogicalId(settings.logicalId);
    if (this.backend === kubectlManifest && KINDS[kind].sources) new Companion(main);
    if (isProtected) this.protection = Protection.of(main.cdktfStack, settings.provider);
    if (settings.validate) {
      this.validateGate = new ProgramGate(scope, 'Validate', this.main);
      addValidatedResource(main.cdktfStack);
    }
    if (settings.wait) this.wait = new Wait(main, this.backend, settings);
    if (this.backend === kubernetesSecret && sendsWriteOnly(settings)) this.secretWrite = new SecretWrite(main);
  }

  /** The resource that is done last, which is what others must depend on. */
  public get last(): TerraformResource {
    return this.wait?.gate ?? this.main;
  }

  /** What other resources name in `dependsOn`. */
  public get fqn(): string {
    return (this.wait ?? this.main).fqn;
  }

  /** The resources beside `main`. */
  public get gates(): TerraformResource[] {
    return [this.validateGate, this.wait?.gate, ...(this.secretWrite?.gates ?? [])].filter(
      (gate) => gate !== undefined,
    );
  }

  /** The settings that may hold tokens. */
  public get settingsWithTokens(): Value[] {
    return [
      this.settings.timeouts as Tree,
      this.settings.controlPlaneNamespace ?? null,
      this.settings.wait?.grace ?? null,
    ];
  }

  /** Adds the stamps and workarounds to a built manifest. */
  public adapt(built: Manifest): { manifest: Manifest; waitFor?: WaitField[]; findings: Finding[] } {
    const { manifest, waitFor, findings } = this.wait?.stamp(built) ?? { manifest: built, findings: [] };
    const adapted = this.backend.adapt?.(manifest, {
      ...this.settings,
      wait: this.wait?.settings,
      importExisting: this.imports,
    }) ?? { manifest, findings: [] };
    return { manifest: adapted.manifest, waitFor, findings: [...findings, ...adapted.findings] };
  }

  /** All that `write` needs, and what the back end cannot honour. */
  public specFor(built: Manifest, facts: StackFacts): { spec: ResourceSpec; findings: Finding[] } {
    const { manifest, waitFor, findings } = this.adapt(built);
    const { behavior, importFacts } = factsOf(built);
    const imported = this.imports ? (importFacts?.(built) ?? {}) : undefined;
    const spec = {
      manifest,
      waitFor,
      settings: this.boundSettings(),
      behavior: behavior?.(built) ?? {},
      imported,
      ...facts,
    };
    return {
      spec,
      findings: [...findings, ...this.backend.check(spec), ...this.checkCount(), ...this.checkGates(spec)],
    };
  }

  /** Gives each resource its blocks, for cdktf to write. `code` is the HCL that the manifest's tokens stand for. */
  public write(spec: ResourceSpec, built: Manifest, code: string): void {
    const { preventDestroy, importExisting, provider } = spec.settings;
    const { body, data, companion, lifecycle } = this.backend.blocks(spec, this.main.friendlyUniqueId);
    // A name or a namespace that is unknown at plan replaces the object. Creating first makes that stop at "already
    // exists".
    const mayBeReplaced = !this.backend.upserts && mayBeUnknownAtPlan(spec.manifest);
    const joined = (ofBackend: Body[string], more: Body[] = []): Block | undefined => {
      const conditions = [...((ofBackend as Block | undefined)?.bodies ?? []), ...more];
      return conditions.length > 0 ? new Block(...conditions) : undefined;
    };
    this.main.blocks = {
      body,
      data,
      companion,
      whyNoOverride: spec.waitFor
        ? 'where wait cannot see it, so the wait would end on the last rollout'
        : this.validateGate && 'where validate cannot see it, so another manifest would be checked',
      dependsOn: [
        ...spec.dependsOn,
        ...(this.validateGate ? [addressOf(this.validateGate)] : []),
        ...(this.protection ? [this.protection.address] : []),
      ],
      lifecycle: {
        ...lifecycle,
        postcondition: joined(lifecycle.postcondition, this.protection?.conditionsFor(built)),
        precondition: joined(lifecycle.precondition, promotionConditions(code)),
        prevent_destroy: preventDestroy || undefined,
        // With this, Terraform also updates the users of a resource before it destroys the resource.
        create_before_destroy:
          spec.behavior.deletionWaitsForUsers ||
          lifecycle.create_before_destroy ||
          mayBeReplaced ||
          spec.settings.validate ||
          undefined,
      },
      import: importExisting
        ? { id: this.backend.importId(spec.manifest), provider: providerArgument(provider) }
        : undefined,
    };
    if (this.validateGate) {
      this.validateGate.blocks = {
        ...this.validateGate.validate(spec, built),
        dependsOn: spec.dependsOn,
        lifecycle: {},
      };
    }
    this.wait?.write(spec);
    this.secretWrite?.write(spec);
  }

  private boundSettings(): Settings {
    const { timeouts, controlPlaneNamespace, writeOnlyRevision } = this.settings;
    const wait = this.wait?.settings;
    const bind = (value: Value | undefined): Value | undefined =>
      (isKnown(value) ? value : bindTokens(this.main, value!)) ?? undefined;
    return {
      ...this.settings,
      importExisting: this.imports,
      timeouts: bind(timeouts as Tree) as Tree,
      controlPlaneNamespace: bind(controlPlaneNamespace),
      writeOnlyRevision: bind(writeOnlyRevision),
      wait: wait && { ...wait, grace: bind(wait.grace) },
    };
  }

  /** Whether `movedFrom` names a resource of another type. */
  public get movesBetweenTypes(): boolean {
    const { movedFrom } = this.settings;
    return movedFrom !== undefined && resourceTypeIn(movedFrom) !== this.backend.resourceType;
  }

  /** Terraform cannot move between resource types, but it can forget one address and import at the other. */
  private get imports(): boolean {
    return Boolean(this.settings.importExisting) || (this.movesBetweenTypes && !this.backend.upserts);
  }

  private checkGates(spec: ResourceSpec): Finding[] {
    const { provider } = spec;
    const findings = this.wait?.check(spec) ?? [];
    const runsProgram = this.wait?.settings.failFast || this.validateGate;
    if (
      runsProgram &&
      provider &&
      Object.keys(stackOverridesAt(this.main, ['provider', provider.terraformResourceType])).length
    ) {
      findings.push(
        unsupported(
          this.validateGate ? 'validate' : 'wait',
          undefined,
          "cannot see the stack's override of the provider, and might look at another cluster",
          `call addOverride on ${provider.node.path} instead`,
        ),
      );
    }
    return findings;
  }

  private checkCount(): Finding[] {
    const needsBlock = {
      wait: this.wait?.gate,
      validate: this.validateGate,
      writeOnly: this.secretWrite,
      importExisting: this.settings.importExisting,
      movedFrom: this.imports,
    };
    const prop = Object.entries(needsBlock).find(([, needs]) => needs)?.[0];
    if (!prop) return [];
    const own = this.main.metaArguments();
    if ((own.count ?? own.for_each) === undefined) return [];
    const problem = 'needs a block of its own, which count or forEach on the resource does not reach';
    return [unsupported(prop, undefined, problem, 'use a condition or a loop in your code')];
  }
}

function mayBeUnknownAtPlan({ metadata: { name, namespace } }: Manifest): boolean {
  if (isKnown(name) && isKnown(namespace)) return false;
  return addressesIn(codeIn([name, namespace])).some(
    (address) => !/^(var|each|count|data\.terraform_remote_state)\./.test(address),
  );
}
