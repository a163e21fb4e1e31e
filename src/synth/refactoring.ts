// Tells Terraform that an object has moved rather than gone. Synth cannot see the state, so it covers each address that
// an object of the program may have had in a stack. A block for an address that is not in the state has no effect.
import { TerraformProvider } from 'cdktf';
import { IConstruct } from 'constructs';
import { AppIndex } from './app-index';
import { Declaration } from './declared-objects';
import { defaultLogicalId } from './names';
import { scopeOf, SCOPE } from './scope';
import { Kind } from '../argocd/kinds';
import { gatePrefixes, objectPrefixes, withoutInstanceKeys } from '../terraform/addresses';
import { addressOf } from '../terraform/generated-resource';
import { protectionAddresses } from '../terraform/protection';
import { TerraformResources } from '../terraform/resources';
import { AddressChanges } from '../terraform/stack-blocks';
import { Move } from '../values/manifests-file';
import { StackIndex } from '../terraform/stack-index';
import { Marker } from '../values/marker';

/** Marks the construct that a call to `forget` adds. */
export const FORGOTTEN = new Marker<{ readonly kind: Kind; readonly logicalId: string }>('Forgotten');

/** A logical id that an object may have had. */
interface Claim {
  readonly kind: Kind;
  readonly id: string;
  readonly by?: Declaration;
}

export function addressChanges(constructs: IConstruct[], index: StackIndex, app: AppIndex): AddressChanges {
  const hasKubectl = index.providers.some((provider) => provider.terraformResourceType === 'kubectl');
  const isOwn = ({ stack, resources }: Declaration): boolean => stack === index.stack && resources !== undefined;
  const own = app.declarations.filter(isOwn);
  const resources = own.flatMap(({ resources: { main, gates } = {} as TerraformResources }) => [main, ...gates]);
  const usersChanges = index.ownAddressChanges(resources);

  const claims: Claim[] = [
    ...constructs
      .flatMap((construct) => FORGOTTEN.get(construct) ?? [])
      .map(({ kind, logicalId }) => ({ kind, id: logicalId })),
    ...own.flatMap((by) => logicalIdsOf(by).map((id) => ({ kind: by.kind, id, by }))),
    ...claimsFromElsewhere(
      app.declarations.filter((other) => !isOwn(other)),
      own,
      constructs,
      index,
      app,
    ),
  ];
  const claimants = new Map<string, Set<Declaration | undefined>>();
  for (const { id, by } of claims) claimants.set(id, (claimants.get(id) ?? new Set()).add(by));

  // An address that is in use, or that the user has said something about, gets no block of ours.
  const taken = new Set([
    ...resources.map(addressOf),
    ...own.flatMap((object) => object.resources!.settings.movedFrom ?? []).map(withoutInstanceKeys),
    ...usersChanges.flatMap(({ from, to }) => [from, to ?? from]).map(withoutInstanceKeys),
  ]);
  const isFree = (address: string): boolean => !taken.has(address) && !index.resourceAt(address);
  const heldIds = new Set(own.map((object) => object.resources!.main.friendlyUniqueId));
  const usersTargets = new Set(usersChanges.flatMap(({ to }) => (to ? withoutInstanceKeys(to) : [])));

  const moved = own.flatMap((object) => {
    const earlier = object.defaultIds.filter((id) => !heldIds.has(id) && claimants.get(id)!.size === 1);
    // Terraform takes only one move to an address.
    return movesOf(object.resources!, earlier, isFree).filter(({ to }) => !usersTargets.has(to));
  });
  for (const { from } of moved) taken.add(from);

  const forgotten = claims.flatMap(({ kind, id, by }) => {
    const gates = heldIds.has(id) ? [] : by?.resources ? gatePrefixesOf(by.resources) : gatePrefixes(kind, hasKubectl);
    const usable = gates.filter((prefix) => hasKubectl || !prefix.startsWith('kubectl'));
    return [...objectPrefixes(kind, hasKubectl), ...usable].map((prefix) => prefix + id).filter(isFree);
  });
  const ofOtherTypes = own
    .filter((object) => object.resources!.movesBetweenTypes)
    .map((object) => withoutInstanceKeys(object.resources!.settings.movedFrom!));
  const policies = policiesToKeep(
    claims.filter(({ by }) => !by || !isOwn(by)),
    own,
    index,
  );
  return { moved, forgotten: [...new Set([...ofOtherTypes, ...forgotten, ...policies])] };
}

/** An object that may have left with its protection needs the stack's policy until its new stack has been deployed. */
function policiesToKeep(departed: Claim[], own: Declaration[], index: StackIndex): string[] {
  if (!departed.some(({ kind, by }) => by?.isProtected ?? kind.startsWith('Application'))) return [];
  const providersInUse = new Set(own.filter(({ isProtected }) => isProtected).map(({ provider }) => provider));
  const addressesFor = (provider: TerraformProvider | undefined): string[] =>
    Object.values(protectionAddresses(provider));
  const inUse = [...providersInUse].flatMap(addressesFor);
  return [undefined, ...index.clusterProviders].flatMap(addressesFor).filter((address) => !inUse.includes(address));
}

function logicalIdsOf({ defaultIds, resources }: Declaration): string[] {
  return resources ? [...defaultIds, resources.main.friendlyUniqueId] : defaultIds;
}

function gatePrefixesOf({ main, gates }: TerraformResources): string[] {
  return gates.map((gate) => addressOf(gate).slice(0, -main.friendlyUniqueId.length));
}

/** One chain of moves for the object and one for each gate, from the oldest address to the present one. */
function movesOf(resources: TerraformResources, earlierIds: string[], isFree: (address: string) => boolean): Move[] {
  const { main, settings, movesBetweenTypes } = resources;
  const chain = (prefix: string, named: string[]): Move[] => {
    const present = prefix + main.friendlyUniqueId;
    const addresses = [
      ...earlierIds.map((id) => prefix + id).filter(isFree),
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

/** The ids in this stack of objects that it does not manage now. In doubt about the cluster, an object has a claim. */
function claimsFromElsewhere(
  others: Declaration[],
  own: Declaration[],
  constructs: IConstruct[],
  index: StackIndex,
  app: AppIndex,
): Claim[] {
  const keyOf = ({ kind, namespace, name }: Declaration, provider: TerraformProvider | undefined): string =>
    JSON.stringify([kind, namespace, name, provider?.alias]);
  const managed = new Set(own.map((object) => keyOf(object, object.provider)));
  const scopes = [scopeOf(index.stack), ...constructs.flatMap((construct) => SCOPE.get(construct) ?? [])];
  const prefixed = scopes.filter(({ logicalIdPrefix }) => logicalIdPrefix);
  // A stack may have lost its provider together with its last object.
  const providers = index.clusterProviders.length > 0 ? index.clusterProviders : [undefined];

  return others.flatMap((by) => {
    const reaching = providers.filter((provider) => app.mayReach(provider, by) && !managed.has(keyOf(by, provider)));
    if (reaching.length === 0) return [];
    const isFromHere = by.stack === index.stack;
    const belowPrefixes = (isFromHere || by.defaultIds.length === 0 ? [] : prefixed)
      .filter(({ provider }) => !provider || reaching.includes(provider))
      .map(({ logicalIdPrefix }) => defaultLogicalId(logicalIdPrefix, by.kind, by.name));
    return [...logicalIdsOf(by), ...belowPrefixes].map((id) => ({ kind: by.kind, id, by }));
  });
}
