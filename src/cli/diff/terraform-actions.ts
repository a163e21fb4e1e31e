// What the next deploy does to the Terraform resources that hold the objects of the old side.
import { RenderedObject, Side } from './sides';
import { PROTECTION_LABEL } from '../../argocd/deletion-protection';
import { Stack, TerraformAction } from '../input/declared';
import { textAt } from '../render/data';
import { Entry } from '../render/inventory';

export class TerraformActions {
  /** The objects of the new side, by their stack, address and name. */
  private readonly held = new Map<string, RenderedObject>();
  /** The stacks and providers that have the policy of `deletionProtection` after the deploy. */
  private readonly protecting = new Set<string>();

  constructor(
    private readonly before: Side,
    private readonly after: Side,
  ) {
    for (const object of after.objects.values()) {
      if (!object.resource) continue;
      this.held.set(placeOf(object.resource.stack, object.resource.address, object), object);
      if (hasProtectionLabel(object)) this.protecting.add(object.origin);
    }
  }

  /** Nothing, if the resource goes on holding the object, or if there is none. */
  public actionOn(entry: Entry): TerraformAction | undefined {
    const stack = this.stackAfter(entry);
    if (!stack) return entry.resource?.action;
    if (this.stillHeld(entry)) return undefined;
    const addresses = withMoves(entry.resource!.address, stack);
    return addresses.some((address) => stack.forgotten.has(address)) ? 'forget' : 'destroy';
  }

  /** The object as its resource holds it after the deploy. Its key may differ, as when its provider gets an alias. */
  public stillHeld(entry: Entry): RenderedObject | undefined {
    const stack = this.stackAfter(entry);
    const addresses = stack ? withMoves(entry.resource!.address, stack) : [];
    return addresses.map((address) => this.held.get(placeOf(stack!.name, address, entry))).find(Boolean);
  }

  /** Whether the API server refuses to delete an object. Terraform destroys the policy only after its own objects. */
  public isProtected(entry: Entry): boolean {
    return hasProtectionLabel(entry) && (Boolean(entry.resource) || this.protecting.has(entry.origin));
  }

  /** Whether the object has gone to a stack that cannot create it, since it exists. Only kubectl takes it over. */
  public needsImport(entry: Entry, { resource }: Entry): boolean {
    if (resource?.importExisting !== false || resource.address.startsWith('kubectl_')) return false;
    if (resource.taken) return true;
    return entry.resource ? this.stackAfter(entry)?.name !== resource.stack : Boolean(entry.parent);
  }

  /** Two single stacks are taken for the same one, since a stack's folder may have been copied under any name. */
  private stackAfter({ resource }: Entry): Stack | undefined {
    const { stacks } = this.after;
    const areSingle = this.before.stacks.length === 1 && stacks.length === 1;
    return resource && stacks.find(({ name }) => areSingle || name === resource.stack);
  }
}

function placeOf(stack: string, address: string, { kind, namespace, name }: Entry): string {
  return JSON.stringify([stack, address, kind, namespace, name]);
}

function hasProtectionLabel({ kind, manifest }: Entry): boolean {
  return kind.startsWith('Application') && textAt(manifest, 'metadata', 'labels', PROTECTION_LABEL) === 'true';
}

/** An address, and each one that a chain of `moved` blocks takes it to. */
function withMoves(address: string, { moved }: Stack): string[] {
  const chain = [address];
  for (let next = moved.get(address); next && !chain.includes(next); next = moved.get(next)) chain.push(next);
  return chain;
}
