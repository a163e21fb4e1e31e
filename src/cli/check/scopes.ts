// Which kinds of resource have a namespace. Rendering takes it that a custom one has, unless its CRD says otherwise.
import { Surroundings } from './judge';
import { isBuiltInGroup } from '../../argocd/built-in-kinds';
import { isDefinition } from '../../argocd/deletion';
import { Tree } from '../../values/value';
import { isArgoObject } from '../input/declared';
import { textAt } from '../render/data';
import { Entry } from '../render/inventory';
import { idOf, isClusterScopedBuiltIn, kindDefinedBy } from '../render/resources';

export type Scope = 'cluster' | 'namespace';

const declared = new WeakMap<Surroundings, Map<string, Scope>>();

/** Nothing, for a custom resource whose CRD neither an application nor Argo CD's own cluster has. */
export function scopeOf(resource: Tree, application: Entry, surroundings: Surroundings): Scope | undefined {
  const { group, kind } = idOf(resource);
  if (isClusterScopedBuiltIn(group, kind)) return 'cluster';
  if (isBuiltInGroup(group) || isArgoObject(resource)) return 'namespace';
  if (!declared.has(surroundings)) declared.set(surroundings, declaredScopes(surroundings));
  const served = application.argoCd?.kinds?.find((one) => one.kind === kind && one.group === group);
  return (
    declared.get(surroundings)!.get(`${group}/${kind}`) ?? (served && (served.namespaced ? 'namespace' : 'cluster'))
  );
}

function declaredScopes({ applications }: Surroundings): Map<string, Scope> {
  return new Map(
    applications
      .flatMap(({ resources }) => resources.filter(isDefinition))
      .map((one) => [kindDefinedBy(one), textAt(one, 'spec', 'scope') === 'Cluster' ? 'cluster' : 'namespace']),
  );
}
