// The resources behind `deletionProtection`: one admission policy for each provider of a stack that has protected
// objects. They depend on it, so Terraform removes it only after them, which the policy itself refuses.
import { TerraformProvider, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { Block, Body } from './block';
import { expression } from './expression';
import { addressOf, GeneratedResource } from './generated-resource';
import { sharedResource } from './shared-resource';
import { PROTECTION_LABEL, protectionPolicy } from '../argocd/deletion-protection';
import { evaluate, text, yaml } from '../values/operations';
import { Expression, Manifest } from '../values/value';

type Addresses = Record<'id' | 'policy' | 'binding', string>;

/** The addresses of the policy for a provider. Users' state holds them, so they must never change. */
export function protectionAddresses(provider: TerraformProvider | undefined): Addresses {
  const type = provider?.terraformResourceType === 'kubectl' ? 'kubectl' : 'kubernetes';
  const name = `deletion_protection${suffixFor(provider)}`;
  return {
    id: `terraform_data.${name}_${type}`,
    policy: `${type}_manifest.${name}_policy`,
    binding: `${type}_manifest.${name}_binding`,
  };
}

/** The alias counts only beside another provider of its type, so that giving the only one an alias moves nothing. */
function suffixFor(provider: TerraformProvider | undefined): string {
  const isOther = (other: unknown): boolean =>
    other !== provider &&
    TerraformProvider.isTerraformProvider(other) &&
    other.terraformResourceType === provider!.terraformResourceType;
  return provider?.alias && provider.cdktfStack.allProviders().some(isOther) ? `_${provider.alias}` : '';
}

export class Protection extends Construct {
  /** The one for a provider, or for the stack's default provider. */
  public static of(stack: TerraformStack, provider: TerraformProvider | undefined): Protection {
    const id = `cdktf-argocd-protection-${provider?.terraformResourceType ?? 'kubernetes'}-${provider?.alias ?? ''}`;
    return (stack.node.tryFindChild(id) as Protection | undefined) ?? new Protection(stack, id, provider);
  }

  private readonly resources: Record<'id' | 'version' | 'policy' | 'binding', GeneratedResource>;

  private knownAddresses?: Addresses;

  private constructor(
    stack: TerraformStack,
    id: string,
    private readonly provider: TerraformProvider | undefined,
  ) {
    super(stack, id);
    const type = this.isKubectl ? 'kubectl' : 'kubernetes';
    const idOf = (key: keyof Addresses) => (): string => this.addresses[key].split('.')[1];
    this.resources = {
      id: sharedResource(this, 'Id', 'terraform_data', idOf('id')),
      version: sharedResource(this, 'Version', `data.${type}_server_version`, idOf('id'), provider),
      policy: sharedResource(this, 'Policy', `${type}_manifest`, idOf('policy'), provider),
      binding: sharedResource(this, 'Binding', `${type}_manifest`, idOf('binding'), provider),
    };
  }

  /** What a protected object depends on. */
  public get address(): string {
    return this.addresses.binding;
  }

  /** Gives the resources their blocks. */
  public write(): void {
    const { id, version, policy, binding } = this.resources;
    const { addresses } = this;
    // Two programs may have stacks of one name, so the policy is named after a random id in the stack's state.
    const manifests = protectionPolicy(
      evaluate(text('cdktf-argocd-deletion-protection-', new Expression(`${addresses.id}.id`))),
    );
    id.blocks = { body: {}, dependsOn: [], lifecycle: {} };
    // The kubectl back end may create the cluster in the same deploy, so it reads the version at apply the first time.
    version.blocks = {
      body: {},
      dependsOn: this.isKubectl ? [addresses.id] : [],
      lifecycle: { postcondition: new Block(VERSION_CONDITION) },
    };
    policy.blocks = { body: this.bodyOf(manifests.policy), dependsOn: [`data.${addressOf(version)}`], lifecycle: {} };
    binding.blocks = { body: this.bodyOf(manifests.binding), dependsOn: [addresses.policy], lifecycle: {} };
  }

  /** For the object's own resource. The Kubernetes provider neither shows nor reverts a label that is taken away. */
  public conditionsFor({ kind, metadata }: Manifest): Body[] {
    if (this.isKubectl) return [];
    const command = [
      `kubectl label --overwrite ${kind.toLowerCase()}s.argoproj.io `,
      metadata.name,
      ' -n ',
      metadata.namespace,
    ];
    return [
      {
        condition: expression`try(self.object.metadata.labels[${PROTECTION_LABEL}], "") == "true"`,
        error_message: evaluate(
          text(
            `The live ${kind} has lost the label that deletionProtection needs. Put it back, and deploy again:\n\n  `,
            ...command,
            ` ${PROTECTION_LABEL}=true`,
          ),
        ),
      },
    ];
  }

  private get addresses(): Addresses {
    return (this.knownAddresses ??= protectionAddresses(this.provider));
  }

  private get isKubectl(): boolean {
    return this.provider?.terraformResourceType === 'kubectl';
  }

  private bodyOf(manifest: Manifest): Body {
    return this.isKubectl ? { yaml_body: yaml(manifest), server_side_apply: true } : { manifest };
  }
}

/** Some vendors write the minor version as `30+`. */
const VERSION_CONDITION: Body = {
  condition: expression`tonumber(regex("[0-9]+", self.minor)) >= 30`,
  error_message: evaluate(
    text(
      'deletionProtection needs Kubernetes 1.30 or later, and this cluster runs ',
      expression`self.git_version`,
      '. Upgrade it, or set deletionProtection to false.',
    ),
  ),
};
