// What the cluster says about the Argo CD that holds the objects of a PATH.
import { isDeepStrictEqual } from 'node:util';
import { listClusters } from './cluster-secrets';
import { servedKinds } from './kinds';
import { listObjects } from './objects';
import { Target, withTargets } from './targets';
import { Tree } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { asAuthored, Declared, findArgoNamespace, Input } from '../input/declared';
import { Tools } from '../io/tools';
import { ArgoCdFacts, factsOfSettings, RENDER_FACTS, ServedKind } from '../render/argo-settings';
import { treeAt } from '../render/data';

/** An Argo CD whose cluster has been reached. What may not be read there is left out. */
export interface LiveArgoCd {
  /** For messages, as in `Target`. */
  readonly name: string;
  readonly cluster: Cluster;
  /** The namespace that it runs in. */
  readonly namespace: string;
  readonly projects?: Tree[];
  /** The Secrets of its clusters, with only the name, the server and the metadata. */
  readonly clusters?: Tree[];
  /** Both of these in one list. */
  readonly objects: Tree[];
  /** The `data` of `argocd-cm`. */
  readonly settings?: Tree;
  readonly kubeVersion?: string;
  readonly kinds?: ServedKind[];
}

export interface Live {
  /** The same objects in the same order, each with what its cluster says in `argoCd`. */
  readonly input: Input;
  /** What could not be read, and why. It fails nothing. */
  readonly notChecked: string[];
  readonly notes: string[];
  /** For an object of `input`, or one that such an object gives. Nothing, if its cluster has not been reached. */
  of(object: Pick<Declared, 'argoCd'>): LiveArgoCd | undefined;
}

export interface LiveSettings {
  readonly context?: string;
  readonly tools: Tools;
  /** By default it is taken from the objects. */
  readonly argoNamespace?: string;
}

/** Reads each Argo CD that the objects belong to, and runs `use` while their clusters can be asked for more. */
export function withLive<T>(input: Input, settings: LiveSettings, use: (live: Live) => Promise<T>): Promise<T> {
  return withTargets(input.objects, settings, async (targets) =>
    use(await readArgoCds(input, targets, settings.argoNamespace)),
  );
}

/** The same, for a caller that has reached the clusters itself. */
export async function readArgoCds(input: Input, targets: Target[], argoNamespace?: string): Promise<Live> {
  const readers = targets.map((target) => new ArgoCdReader(target));
  const found = await Promise.all(readers.map((reader) => reader.read(argoNamespace)));
  const facts = new Map<Declared, ArgoCdFacts>();
  found.forEach((argoCd, id) => {
    const own = argoCd && { id, ...factsOf(argoCd) };
    if (own) targets[id].objects.forEach((object) => facts.set(object, own));
  });
  const objects = input.objects.map((object) =>
    facts.has(object) ? { ...object, argoCd: { ...object.argoCd, ...facts.get(object) } } : object,
  );
  return {
    input: { ...input, objects },
    notChecked: readers.flatMap(({ notChecked }) => notChecked.sort()),
    notes: readers.flatMap(({ notes }) => notes),
    of: ({ argoCd }) => (argoCd?.id === undefined ? undefined : found[argoCd.id]),
  };
}

function factsOf({ namespace, settings, clusters, kubeVersion, kinds }: LiveArgoCd): ArgoCdFacts {
  return { ...(settings && { namespace, ...factsOfSettings(settings) }), clusters, kubeVersion, kinds };
}

/** What an `ArgoSettings` leaves out may come from other values of the chart, so only what it sets is compared. */
function declareOtherSettings(objects: Declared[], installed: ArgoCdFacts): boolean {
  return [...new Set(objects.map(({ argoCd }) => argoCd))].some((declared) =>
    RENDER_FACTS.some((key) => declared?.[key]?.length && !isDeepStrictEqual(declared[key], installed[key])),
  );
}

class ArgoCdReader {
  public readonly notChecked: string[] = [];
  public readonly notes: string[] = [];

  constructor(private readonly target: Target) {}

  public async read(givenNamespace: string | undefined): Promise<LiveArgoCd | undefined> {
    const { name, cluster, objects } = this.target;
    // Every user may read the version, so a failure here means that the cluster is out of reach.
    const version = await this.attempt(name, cluster.read<{ gitVersion: string }>('/version'));
    if (!version) return undefined;

    const candidates = givenNamespace ? [givenNamespace] : [...new Set([findArgoNamespace(objects), 'argocd'])];
    const { namespace, settings } = await this.findSettings(candidates);
    if (settings && declareOtherSettings(objects, factsOfSettings(settings))) {
      this.notes.push(
        `the Kustomize options and exclusions of ${name} are used, and not the other ones of the ArgoSettings`,
      );
    }
    const [projects, clusters, kinds] = await Promise.all([
      this.attempt(`the projects in ${name}`, listObjects(cluster, 'AppProject', [namespace], asAuthored)),
      this.attempt(`Argo CD's clusters in ${name}`, listClusters(cluster, namespace)),
      this.attempt(`the APIs of ${name}`, servedKinds(cluster)),
    ]);
    const all = [...(projects ?? []), ...(clusters ?? [])];
    return {
      name,
      cluster,
      namespace,
      projects,
      clusters,
      objects: all,
      settings,
      kubeVersion: version.gitVersion,
      kinds,
    };
  }

  /** Argo CD runs in the first of these namespaces that has its ConfigMap. */
  private async findSettings(namespaces: string[]): Promise<{ namespace: string; settings?: Tree }> {
    const { name, cluster } = this.target;
    let refusal: ClusterError | undefined;
    for (const namespace of namespaces) {
      try {
        const url = `/api/v1/namespaces/${encodeURIComponent(namespace)}/configmaps/argocd-cm`;
        return { namespace, settings: treeAt(await cluster.read<Tree>(url), 'data') };
      } catch (error) {
        if (!(error instanceof ClusterError)) throw error;
        if (error.failure !== 'not-found') refusal ??= error;
      }
    }
    if (refusal) this.notChecked.push(`argocd-cm in ${name}: ${refusal.message}`);
    else this.notes.push(`${name} has no argocd-cm in ${namespaces.join(' or ')}; pass --argocd-namespace`);
    return { namespace: namespaces[0] };
  }

  private async attempt<T>(subject: string, reading: Promise<T>): Promise<T | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      this.notChecked.push(`${subject}: ${error.message}`);
      return undefined;
    }
  }
}
