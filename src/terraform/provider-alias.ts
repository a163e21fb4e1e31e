// If a stack loses a provider without an alias, Terraform goes on with an empty one, and deletes that provider's
// resources from whatever cluster the kubeconfig names. With an alias it stops. So on the kubectl back end the
// library's resources use an aliased copy of the provider. The original stays, for the user's own resources.
import { TerraformProvider } from 'cdktf';

/** Users' state holds it, so it must never change. */
const ALIAS = 'cdktf-argocd';

export function needsCopy(provider: TerraformProvider): boolean {
  return provider.terraformResourceType === 'kubectl' && !provider.alias;
}

/** The alias of the block that the library's resources use. */
export function aliasInUse(provider: TerraformProvider): string | undefined {
  return needsCopy(provider) ? ALIAS : provider.alias;
}

/** The copy's block, from what the provider's `toTerraform` or `toHclTerraform` gives. */
export function aliasedCopy(fragment: any): object {
  return { kubectl: [{ ...fragment.provider.kubectl[0], alias: ALIAS }] };
}
