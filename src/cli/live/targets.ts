// The clusters that hold the objects of a PATH.
import { providerOf, providerTypeOf } from './provider';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { Access, accessOf } from '../cluster/kubeconfig';
import { connectionOf, connectionOfContext } from '../cluster/provider-settings';
import { Declared } from '../input/declared';
import { Memo } from '../io/memo';
import { Tools } from '../io/tools';

/** A cluster that Argo CD runs in, and the objects that belong there. */
export interface Target {
  /** For messages, such as `the cluster of stack prod` or `the context staging`. */
  readonly name: string;
  /** If there is no way to reach it, every call throws a `ClusterError` that says why. */
  readonly cluster: Cluster;
  readonly objects: Declared[];
}

interface Way {
  readonly name: string;
  readonly access: Access | ClusterError;
}

/**
 * Runs `use` with the objects, grouped by cluster. A stack's objects are where its provider leads, and those of YAML in
 * the current context. `context` stands for all of them. `tools` runs Terraform if a provider's block has expressions.
 */
export async function withTargets<T>(
  objects: Declared[],
  { context, tools }: { context?: string; tools: Tools },
  use: (targets: Target[]) => Promise<T>,
): Promise<T> {
  const ways = new Memo<Promise<Way>>();
  const groups = new Map<string, Way & { objects: Declared[] }>();
  for (const object of objects) {
    const { resource } = object;
    const way =
      context === undefined && resource?.folder
        ? await ways.get([resource.folder, providerTypeOf(resource), resource.providerAlias], () =>
            wayOfProvider(object, tools),
          )
        : await ways.get([], async () => wayOfContext(context));
    const key = way.access instanceof ClusterError ? way.name : JSON.stringify([way.access.cluster, way.access.user]);
    if (!groups.has(key)) groups.set(key, { ...way, objects: [] });
    groups.get(key)!.objects.push(object);
  }
  const found = [...groups.values()];
  return Cluster.useAll(
    found.map(({ access }) => access),
    (clusters) => use(found.map(({ name, objects: own }, index) => ({ name, objects: own, cluster: clusters[index] }))),
  );
}

async function wayOfProvider({ resource, origin }: Declared, tools: Tools): Promise<Way> {
  const name = `the cluster of stack ${origin}`;
  try {
    const provider = await providerOf(resource!, resource!.folder!, tools);
    return { name, access: accessOf(connectionOf(provider, process.env, resource!.folder!), process.env) };
  } catch (error) {
    return { name, access: new ClusterError('unreachable', (error as Error).message) };
  }
}

/** A context that does not exist is a mistake in the command, so it throws. */
function wayOfContext(context: string | undefined): Way {
  const access = accessOf(connectionOfContext(context, process.env), process.env);
  return { name: access.contextName ? `the context ${access.contextName}` : "this Pod's cluster", access };
}
