// The logical ids that the objects of a program may have had in one stack. Synth cannot see the state, so it lists all.
import { TerraformProvider } from 'cdktf';
import { IConstruct } from 'constructs';
import { AppIndex } from './app-index';
import { Declaration, isManagedIn } from './declared-objects';
import { defaultLogicalId } from './names';
import { SCOPE, scopeOf } from './scope';
import { Kind } from '../argocd/kinds';
import { StackIndex } from '../terraform/stack-index';
import { Marker } from '../values/marker';

export interface EarlierId {
  readonly kind: Kind;
  readonly id: string;
  /** The object that may have had it. Missing for a call to `forget`. */
  readonly object?: Declaration;
}

/** Marks the construct that a call to `forget` adds. */
export const FORGOTTEN = new Marker<EarlierId>('Forgotten');

/** `constructs` and `index` are those of the stack. An object's present id counts too, for the other back end. */
export function earlierIds(constructs: IConstruct[], index: StackIndex, app: AppIndex): EarlierId[] {
  const own = app.declarations.filter((object) => isManagedIn(object, index.stack));
  const others = app.declarations.filter((object) => !isManagedIn(object, index.stack));
  const keyOf = ({ kind, namespace, name }: Declaration, provider: TerraformProvider | undefined): string =>
    JSON.stringify([kind, namespace, name, provider?.alias]);
  const managed = new Set(own.map((object) => keyOf(object, object.provider)));
  const scopes = [scopeOf(index.stack), ...constructs.flatMap((construct) => SCOPE.get(construct) ?? [])];
  const prefixed = scopes.filter(({ logicalIdPrefix }) => logicalIdPrefix);
  // A stack may have lost its provider together with its last object.
  const providers = index.clusterProviders.length > 0 ? index.clusterProviders : [undefined];

  /** For an object that the stack does not manage now. In doubt about the cluster, it may have been here. */
  function idsOfOther(object: Declaration): string[] {
    const reaching = providers.filter(
      (provider) => app.mayReach(provider, object) && !managed.has(keyOf(object, provider)),
    );
    if (reaching.length === 0) return [];
    if (object.stack === index.stack || object.defaultIds.length === 0) return idsOf(object);
    const belowPrefixes = prefixed
      .filter(({ provider }) => !provider || reaching.includes(provider))
      .map(({ logicalIdPrefix }) => defaultLogicalId(logicalIdPrefix, object.kind, object.name));
    return [...idsOf(object), ...belowPrefixes];
  }

  return [
    ...constructs.flatMap((construct) => FORGOTTEN.get(construct) ?? []),
    ...own.flatMap((object) => idsOf(object).map((id) => ({ kind: object.kind, id, object }))),
    ...others.flatMap((object) => idsOfOther(object).map((id) => ({ kind: object.kind, id, object }))),
  ];
}

function idsOf({ defaultIds, resources }: Declaration): string[] {
  return resources ? [...defaultIds, resources.main.friendlyUniqueId] : defaultIds;
}
