// The file beside a stack's Terraform from which the program reads the stack's objects.
import { TerraformStack } from 'cdktf';
import { Built } from './build';
import { ManagedObject } from './managed-object';
import { ResourceSpec } from '../terraform/backends/backend';
import { AddressChanges } from '../terraform/stack-blocks';

export interface StackContents extends AddressChanges {
  readonly objects: { readonly built: Built<ManagedObject>; readonly spec: ResourceSpec }[];
}

/** `folder` holds the stack's Terraform, which has just been written. */
export function writeManifestsFile(_stack: TerraformStack, _folder: string, _contents: StackContents): void {}
