// What is known of one Argo CD, from the code or from its cluster, and what follows for one of its applications.
import { textAt } from './data';
import { filtersFor, parseFilters, ResourceFilters } from './exclusions';
import { serverOf } from './local-cluster';
import { Settings } from './session';
import { readBuildOptions } from './sources/kustomize';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { Tree } from '../../values/value';

/** A kind that an API server has, in one of its versions. */
export interface ServedKind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** Its name in a URL. */
  readonly plural: string;
  readonly namespaced: boolean;
}

/** A field is left out if it is not known. */
export interface ArgoCdFacts extends ResourceFilters {
  /** It tells apart the Argo CDs that have been reached. */
  readonly id?: number;
  readonly namespace?: string;
  /** Those of `kustomize.buildOptions` that are safe to pass on. */
  readonly kustomizeOptions?: string[];
  readonly otherKustomizeOptions?: string[];
  /** The Secrets of its clusters, without their credentials. */
  readonly clusters?: Tree[];
  /** That of the cluster which it runs in. */
  readonly kubeVersion?: string;
  /** Those of the same cluster. */
  readonly kinds?: ServedKind[];
}

/** The facts that decide which resources a source gives. */
export const RENDER_FACTS = [
  'kustomizeOptions',
  'otherKustomizeOptions',
  'resourceExclusions',
  'resourceInclusions',
] as const;

/** `data` is that of `argocd-cm`. */
export function factsOfSettings(data: Tree): ArgoCdFacts {
  const { options } = readBuildOptions(textAt(data, 'kustomize.buildOptions'));
  const isSafe = (option: string): boolean => !readBuildOptions(option).refused;
  return {
    kustomizeOptions: options.filter(isSafe),
    otherKustomizeOptions: options.filter((option) => !isSafe(option)),
    resourceExclusions: parseFilters(textAt(data, 'resource.exclusions')),
    resourceInclusions: parseFilters(textAt(data, 'resource.inclusions')),
  };
}

/** The settings for one object. `given` has the options of the command, which win over the facts. */
export function settingsFor(manifest: Tree, given: Settings, facts: ArgoCdFacts, clusters: Tree[]): Settings {
  const server = serverOf(manifest, clusters);
  const settings: Settings = {
    ...given,
    argoNamespace: facts.namespace ?? given.argoNamespace,
    kustomizeOptions: given.kustomizeOptions ?? facts.kustomizeOptions,
    otherKustomizeOptions: given.kustomizeOptions ? undefined : facts.otherKustomizeOptions,
    ...filtersFor(server, facts),
    knowsAllClusters: facts.clusters !== undefined,
  };
  if (server !== LOCAL_CLUSTER.server) return settings;
  return { ...settings, kubeVersion: given.kubeVersion ?? facts.kubeVersion, servedKinds: facts.kinds };
}
