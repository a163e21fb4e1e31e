// The kinds that Argo CD's settings make it neither deploy nor prune.
import { listAt, stringsIn } from './data';
import { compileGlob } from '../../argocd/glob';
import { parseYaml } from '../../yaml/values';

/** An item of `resource.exclusions` or `resource.inclusions`. An empty list matches all. */
export interface ResourceFilter {
  readonly apiGroups: string[];
  readonly kinds: string[];
  readonly clusters: string[];
}

export interface ResourceFilters {
  readonly resourceExclusions?: ResourceFilter[];
  /** If there are any, every other kind is excluded. */
  readonly resourceInclusions?: ResourceFilter[];
}

/** Argo CD excludes these whatever its settings say. */
const ALWAYS_EXCLUDED: ResourceFilter[] = [
  { apiGroups: ['events.k8s.io', 'metrics.k8s.io'], kinds: [], clusters: [] },
  { apiGroups: [''], kinds: ['Event'], clusters: [] },
  { apiGroups: ['coordination.k8s.io'], kinds: ['Lease'], clusters: [] },
];

/** From the YAML text in `argocd-cm`. */
export function parseFilters(text: string): ResourceFilter[] {
  return listAt(parseYaml(text).documents[0]).map((item) => {
    const [apiGroups, kinds, clusters] = ['apiGroups', 'kinds', 'clusters'].map((key) => stringsIn(listAt(item, key)));
    return { apiGroups, kinds, clusters };
  });
}

/** Those that count for the cluster at this URL. */
export function filtersFor(
  server: string,
  { resourceExclusions, resourceInclusions }: ResourceFilters,
): ResourceFilters {
  const counts = ({ clusters }: ResourceFilter): boolean => matchesAny(clusters, server);
  return {
    resourceExclusions: [...ALWAYS_EXCLUDED, ...(resourceExclusions ?? []).filter(counts)],
    resourceInclusions: resourceInclusions?.filter(counts),
  };
}

/** The filters must be those for the destination. */
export function isExcluded(
  { group, kind }: { group: string; kind: string },
  { resourceExclusions = [], resourceInclusions = [] }: ResourceFilters,
): boolean {
  const matches = ({ apiGroups, kinds }: ResourceFilter): boolean =>
    matchesAny(apiGroups, group) && (kinds.length === 0 || kinds.includes('*') || kinds.includes(kind));
  return resourceExclusions.some(matches) || (resourceInclusions.length > 0 && !resourceInclusions.some(matches));
}

function matchesAny(globs: string[], text: string): boolean {
  return globs.length === 0 || globs.some((glob) => compileGlob(glob)?.(text));
}
