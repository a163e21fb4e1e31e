// Facts about an AppProject's manifest.
import { RESOURCES_FINALIZER } from './application';
import type { ClusterBehavior } from './kinds';
import { itemsOf, Manifest, valueAt } from './value';

export function projectBehavior({ metadata, spec }: Manifest): ClusterBehavior {
  return {
    writtenByOthers: itemsOf(valueAt(spec, ['roles'])).map((_, index) => ['spec', 'roles', index, 'jwtTokens']),
    deletionWaitsForUsers: itemsOf(metadata.finalizers).includes(RESOURCES_FINALIZER),
  };
}
