import { TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';

/** What `cdktf get` generates for alekc/kubectl, with its attributes under their Terraform names. */
export class KubectlProvider extends TerraformProvider {
  constructor(
    scope: Construct,
    id: string,
    private readonly attributes: Record<string, unknown> = {},
    source = 'alekc/kubectl',
  ) {
    super(scope, id, {
      terraformResourceType: 'kubectl',
      terraformGeneratorMetadata: { providerName: 'kubectl', providerVersion: '2.1.3' },
      terraformProviderSource: source,
    });
  }

  get alias() {
    return this.attributes.alias as string | undefined;
  }

  protected synthesizeAttributes() {
    return { ...this.attributes };
  }

  protected synthesizeHclAttributes() {
    return { ...this.attributes };
  }
}
