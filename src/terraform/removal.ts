// The `removed` blocks that make Terraform forget an object and its gates without destroying anything.
import { TerraformElement } from 'cdktf';
import { Construct } from 'constructs';
import { hclRemoved, jsonRemoved } from './block';
import { backendsFor } from './resources';
import { Kind } from '../argocd/kinds';
import { markClass } from '../values/marker';

export class Removal extends TerraformElement {
  /**
   * The stack's analysis sets this. A block for that provider's resource would otherwise make Terraform look for it.
   */
  public stackHasKubectl = false;

  constructor(
    scope: Construct,
    id: string,
    public readonly kind: Kind,
    public readonly logicalId: string,
  ) {
    super(scope, id);
  }

  public toTerraform(): any {
    return { removed: jsonRemoved(this.addresses) };
  }

  public toHclTerraform(): any {
    return { locals: hclRemoved(this.addresses) };
  }

  private get addresses(): string[] {
    const {
      kubernetes: { resourceType: kubernetes },
      kubectl: { resourceType: kubectl },
    } = backendsFor(this.kind);
    const id = this.logicalId;
    const gates = [`terraform_data.validate_${id}`, `terraform_data.wait_${id}`];
    const onKubectl = [`${kubectl}.${id}`, ...(this.kind === 'Application' ? [`${kubectl}.wait_${id}`] : [])];
    return [
      `${kubernetes}.${id}`,
      ...(this.stackHasKubectl ? onKubectl : []),
      ...(this.kind.startsWith('Application') ? gates : []),
    ];
  }
}

markClass(Removal, 'Removal');
