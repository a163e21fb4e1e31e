// Tells Terraform that an object has moved rather than gone: `moved` from an earlier address that only this object can
// have had, and `removed` for any other. A block for an address that is not in the state has no effect.
import { TerraformProvider } from 'cdktf';
import { IConstruct } from 'constructs';
import { AppIndex } from './app-index';
import { Declaration, isManagedIn } from './declared-objects';
import { EarlierId, earlierIds } from './earlier-ids';
import { gatePrefixes, objectPrefixes, withoutInstanceKeys } from '../terraform/addresses';
import { addressOf } from '../terraform/generated-resource';
import { protectionAddresses } from '../terraform/protection';
import { TerraformResources } from '../terraform/resources';
import { AddressChanges } from '../terraform/stack-blocks';
import { StackIndex } from '../terraform/stack-index';
import { Move } from '../values/manifests-file';

export function addressChanges(constructs: IConstruct[], index: StackIndex, app: AppIndex): AddressChanges {
  const hasKubectl = index.providers.some((provider) => provider.terraformResourceType === 'kubectl');
  const own = app.declarations.filter((object) => isManagedIn(object, index.stack));
  const resources = own.flatMap((object) => [object.resources.main, ...object.resources.gates]);
  const presentIds = new Set(own.map((object) => object.resources.main.friendlyUniqueId));
  const earlier = earlierIds(constructs, index, app);
  const candidates = new Map<string, Set<Declaration | undefined>>();
  for (const { id, object } of earlier) candidates.set(id, (candidates.get(id) ?? new Set()).add(object));

  // An address that is in use, or that the user has said something about, gets no block of ours.
  const usersChanges = index.usersAddressChanges(resources);
  const usersTargets = new Set(usersChanges.flatMap(({ to }) => (to ? withoutInstanceKeys(to) : [])));
  const taken = new Set([
    ...resources.map(addressOf),
    ...own.flatMap((object) => object.resources.settings.movedFrom ?? []).map(withoutInstanceKeys),
    ...usersChanges.map(({ from }) => withoutInstanceKeys(from)),
    ...usersTargets,
  ]);
  const isFree = (address: string): boolean => !taken.has(address) && !index.resourceAt(address);

  const moved = own.flatMap((object) => {
    const ids = object.defaultIds.filter((id) => !presentIds.has(id) && candidates.get(id)!.size === 1);
    // Terraform takes only one move to an address.
    return movesOf(object.resources, ids, isFree).filter(({ to }) => !usersTargets.has(to));
  });
  for (const { from } of moved) taken.add(from);

  const forgotten = [
    ...own.flatMap(({ resources: { movesBetweenTypes, settings } }) =>
      movesBetweenTypes ? withoutInstanceKeys(settings.movedFrom!) : [],
    ),
    ...earlier.flatMap((each) => addressesOf(each, hasKubectl, !presentIds.has(each.id))).filter(isFree),
    ...policiesToKeep(earlier, own, index),
  ];
  return { moved, forgotten: [...new Set(forgotten)] };
}

/** An object that Terraform manages is taken to have had the gates that it has now. */
function addressesOf({ kind, id, object }: EarlierId, hasKubectl: boolean, withGates: boolean): string[] {
  const gates = object?.resources ? gatePrefixesOf(object.resources) : gatePrefixes(kind);
  const prefixes = [...objectPrefixes(kind), ...(withGates ? gates : [])];
  return prefixes.filter((prefix) => hasKubectl || !prefix.startsWith('kubectl')).map((prefix) => prefix + id);
}

/** An object that may have left with its protection needs the stack's policy until its new stack has been deployed. */
function policiesToKeep(earlier: EarlierId[], own: Declaration[], index: StackIndex): string[] {
  const mayHaveLeft = ({ kind, object }: EarlierId): boolean =>
    object ? object.isProtected && !isManagedIn(object, index.stack) : kind.startsWith('Application');
  if (!earlier.some(mayHaveLeft)) return [];
  const addressesFor = (provider: TerraformProvider | undefined): string[] =>
    Object.values(protectionAddresses(provider));
  const providersInUse = new Set(own.filter(({ isProtected }) => isProtected).map(({ provider }) => provider));
  const inUse = [...providersInUse].flatMap(addressesFor);
  return [undefined, ...index.clusterProviders].flatMap(addressesFor).filter((address) => !inUse.includes(address));
}

function gatePrefixesOf({ main, gates }: TerraformResources): string[] {
  return gates.map((gate) => addressOf(gate).slice(0, -main.friendlyUniqueId.length));
}

/** One chain of moves for the object and one for each gate, from the oldest address to the present one. */
function movesOf(resources: TerraformResources, ids: string[], isFree: (address: string) => boolean): Move[] {
  const { main, settings, movesBetweenTypes } = resources;
  const chain = (prefix: string, named: string[]): Move[] => {
    const present = prefix + main.friendlyUniqueId;
    const addresses = [
      ...ids.map((id) => prefix + id).filter(isFree),
      ...named.filter((address) => address !== present),
      present,
    ];
    return addresses.slice(1).map((to, at) => ({ from: addresses[at], to }));
  };
  // `movedFrom` comes last. Terraform moves nothing to an address that is in the state, so that object wins.
  const named = settings.movedFrom && !movesBetweenTypes ? [settings.movedFrom] : [];
  return [
    ...chain(`${main.terraformResourceType}.`, named),
    ...gatePrefixesOf(resources).flatMap((prefix) => chain(prefix, [])),
  ];
}
