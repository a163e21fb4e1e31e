// Writes the `companion` in a resource's blocks. It is an element of its own, since cdktf's HCL has one resource for
// each element. It is no `TerraformResource`, since most resources have no companion, and nothing may depend on it
// then.
import { TerraformElement } from 'cdktf';
import { Body, hclBody, jsonBody } from './block';
import { GENERATED, GeneratedResource } from './generated-resource';

export class Companion extends TerraformElement {
  /** cdktf writes a child after its parent, which has its blocks by then. */
  constructor(private readonly main: GeneratedResource) {
    super(main, 'Companion');
    GENERATED.set(this, true);
  }

  public toTerraform(): object {
    return this.fragment(jsonBody);
  }

  public toHclTerraform(): object {
    return this.fragment(hclBody);
  }

  private fragment(write: (body: Body) => unknown): object {
    const { blocks, terraformResourceType } = this.main;
    if (!blocks?.companion) return {};
    const { count, for_each: forEach } = this.main.metaArguments();
    if ((count ?? forEach) !== undefined) return {};
    return { resource: { [terraformResourceType]: { [blocks.companion.name]: write(blocks.companion.body) } } };
  }
}
