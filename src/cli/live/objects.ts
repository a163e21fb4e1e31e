// Lists Argo CD's objects in a cluster, with a number of requests that does not grow with them.
import { Kind, KINDS } from '../../argocd/kinds';
import { Tree } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { SECRET_TYPE_LABEL } from '../input/declared';

/**
 * The objects of a kind in these namespaces, as the API server has them, with `status` and `managedFields`. Of Secrets
 * it gives those with Argo CD's label. `keep` can drop what is not needed, page by page. A kind that the cluster does
 * not serve has no objects. It throws a `ClusterError` if they cannot be read.
 */
export function listObjects<T = Tree>(
  cluster: Cluster,
  kind: Kind,
  namespaces: string[],
  keep: (object: Tree) => T = (object) => object as T,
): Promise<T[]> {
  const type = { apiVersion: KINDS[kind].apiVersion, kind, plural: `${kind.toLowerCase()}s` };
  return listResources(cluster, type, namespaces, keep);
}

/** The same for a kind that need not be Argo CD's. The namespace of a cluster-scoped resource is the empty text. */
export async function listResources<T>(
  cluster: Cluster,
  { apiVersion, kind, plural }: { apiVersion: string; kind: string; plural: string },
  namespaces: string[],
  keep: (object: Tree) => T,
): Promise<T[]> {
  const wanted = new Set(namespaces);
  const list = async (namespace?: string): Promise<T[]> => {
    const group = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    const url = `${group}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${plural}`;
    const kept = await cluster
      .readAll(url, kind === 'Secret' ? SECRET_TYPE_LABEL : '', (object) =>
        wanted.has(object.metadata.namespace ?? '') ? [keep({ apiVersion, kind, ...object } as Tree)] : [],
      )
      .catch((error) => orElse(error, 'not-found', []));
    return kept.flat(1) as T[];
  };
  const listEach = async (): Promise<T[]> => {
    const found: T[] = [];
    for (const namespace of wanted) found.push(...(await list(namespace)));
    return found;
  };
  // Secrets of other namespaces are none of our business. A user may also have rights in some namespaces only.
  if (wanted.size <= 1 || kind === 'Secret') return listEach();
  return (await list().catch((error) => orElse(error, 'denied', undefined))) ?? listEach();
}

function orElse<T>(error: unknown, failure: ClusterError['failure'], fallback: T): T {
  if (error instanceof ClusterError && error.failure === failure) return fallback;
  throw error;
}
