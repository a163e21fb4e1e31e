// Facts about the manifest of one of Argo CD's Secrets.
import { ClusterBehavior } from './kind-facts';
import { contains, Manifest, valueAt } from '../values/value';

/** What Argo CD writes on a cluster's Secret when it labels or refreshes the cluster. */
const WRITTEN_ON_CLUSTERS = [
  ['labels', 'argocd.argoproj.io/kubernetes-version'],
  ['annotations', 'argocd.argoproj.io/refresh'],
  ['annotations', 'managed-by'],
];

export function secretBehavior({ metadata }: Manifest): ClusterBehavior {
  if (!contains(metadata.labels, (map) => valueAt(map, ['argocd.argoproj.io/secret-type']) === 'cluster')) return {};
  // A key that the code sets is not listed, or a change to it would be ignored.
  const isUnset = ([field, key]: string[]): boolean =>
    !contains(metadata[field], (map) => valueAt(map, [key]) !== undefined);
  return { writtenByOthers: WRITTEN_ON_CLUSTERS.filter(isUnset).map((path) => ['metadata', ...path]) };
}
