import { TerraformProvider, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { generatedResource } from './generated-resource';

/** A resource beside an object that holds the deploy back. If it fails, Terraform taints the gate and not the object. */
export class Gate extends generatedResource(TerraformResource) {
  constructor(scope: Construct, id: string, private readonly object: TerraformResource, type: string, provider?: TerraformProvider) {
    super(scope, id, { terraformResourceType: type, terraformGeneratorMetadata: provider?.terraformGeneratorMetadata, provider });
  }

  /** Such as `wait_application_web`. It follows an `overrideLogicalId` on the object's resource. */
  public get friendlyUniqueId(): string {
    return `${this.node.id.toLowerCase()}_${this.object.friendlyUniqueId}`;
  }
}
