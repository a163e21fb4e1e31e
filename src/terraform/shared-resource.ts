// Resources that the objects of a stack share.
import { TerraformDataSource, TerraformProvider, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { generatedResource, GeneratedResource } from './generated-resource';

/**
 * A resource of a type, or a data source if the type starts with `data.`. `logicalId` is not called before synth, so
 * it may depend on the rest of the stack.
 */
export function sharedResource(
  scope: Construct,
  id: string,
  type: string,
  logicalId: () => string,
  provider?: TerraformProvider,
): GeneratedResource {
  const Base = type.startsWith('data.')
    ? (TerraformDataSource as unknown as typeof TerraformResource)
    : TerraformResource;
  class Shared extends generatedResource(Base) {
    public get friendlyUniqueId(): string {
      return logicalId();
    }
  }
  return new Shared(scope, id, { terraformResourceType: type.replace(/^data\./, ''), provider });
}
