// The blocks that the library adds to a stack beside its resources.
import { TerraformProvider } from 'cdktf';
import { Bare, hclBody } from './block';
import { aliasedCopy, needsCopy } from './provider-alias';
import { Move } from '../values/manifests-file';

/** How the addresses in a stack's state relate to those in its code. */
export interface AddressChanges {
  readonly moved: Move[];
  /** What Terraform takes out of its state without destroying it. */
  readonly forgotten: string[];
}

/** For `toTerraform`. */
export function jsonStackBlocks({ moved, forgotten }: AddressChanges, providers: TerraformProvider[]): object {
  const copied = providers.find(needsCopy);
  return {
    ...(copied && { provider: aliasedCopy(copied.toTerraform()) }),
    ...(moved.length > 0 && { moved }),
    ...(forgotten.length > 0 && { removed: forgotten.map((from) => ({ from, lifecycle: { destroy: false } })) }),
  };
}

/** For `toHclTerraform`. */
export function hclStackBlocks({ moved, forgotten }: AddressChanges, providers: TerraformProvider[]): object {
  const copied = providers.find(needsCopy);
  return {
    ...(copied && { provider: aliasedCopy(copied.toHclTerraform()) }),
    ...(moved.length > 0 && {
      moved: moved.map(({ from, to }) => hclBody({ from: new Bare(from), to: new Bare(to) })),
    }),
    ...(forgotten.length > 0 && { locals: removedAsLocal(forgotten) }),
  };
}

/**
 * cdktf has no way to write a `removed` block in HCL, but it prints the name of a local as it is. So this name closes
 * the `locals` block, writes ours, opens `locals` again, and makes a comment of the rest of its line.
 */
function removedAsLocal(addresses: string[]): object {
  const blocks = addresses.map(
    (address) => `removed {\n  from = ${address}\n  lifecycle {\n    destroy = false\n  }\n}\n\n`,
  );
  return { [`}\n\n${blocks.join('')}locals {\n# removed`]: { value: true } };
}
