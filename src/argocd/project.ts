// Facts about an AppProject's manifest.
import { RESOURCES_FINALIZER } from './application';
import { ClusterBehavior } from './kind-facts';
import { withSpacedPolicies } from './policy';
import { concat } from '../values/operations';
import { withValue } from '../values/pointer';
import { itemsOf, Manifest, Opaque, valueAt } from '../values/value';

/** An entry for a list of kinds that matches no resource. */
export const ALLOW_NONE = { group: 'none.invalid', kind: 'None' };

const WHITELIST = ['spec', 'namespaceResourceWhitelist'];

/**
 * An empty whitelist allows no kind. But an edit through Argo CD's API drops the empty list, and a missing one allows
 * every kind.
 */
export function normalizeProject(manifest: Manifest): Manifest {
  const list = valueAt(manifest, WHITELIST);
  const isEmpty = Array.isArray(list) && list.length === 0;
  const guarded = isEmpty ? [ALLOW_NONE] : list instanceof Opaque ? concat(list, [ALLOW_NONE]) : undefined;
  return withSpacedPolicies(guarded ? withValue(manifest, WHITELIST, guarded) : manifest);
}

export function projectBehavior({ metadata, spec }: Manifest): ClusterBehavior {
  return {
    writtenByOthers: itemsOf(valueAt(spec, ['roles'])).map((_, index) => ['spec', 'roles', index, 'jwtTokens']),
    deletionWaitsForUsers: itemsOf(metadata.finalizers).includes(RESOURCES_FINALIZER),
  };
}
