// What cdktn-argocd has in the place of provider-classes.ts. It depends on no prebuilt provider, so users choose the
// bindings and the version of the Kubernetes provider.
import { TerraformMetaArguments, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';

type ProviderClass = new (scope: Construct, id: string, config: TerraformMetaArguments) => TerraformResource;

export const ManifestResource = providerClass('kubernetes_manifest');
export const SecretV1 = providerClass('kubernetes_secret_v1');

function providerClass(terraformResourceType: string): ProviderClass {
  return class extends TerraformResource {
    constructor(scope: Construct, id: string, config: TerraformMetaArguments) {
      // With the provider's name, synth fails if the stack has no such provider.
      super(scope, id, {
        ...config,
        terraformResourceType,
        terraformGeneratorMetadata: { providerName: 'kubernetes' },
      });
    }
  };
}
