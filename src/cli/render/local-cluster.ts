// Which cluster an application deploys to. `clusters` are the Secrets of its Argo CD's clusters.
import { textAt } from './data';
import { secretData } from './given-values';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { Tree } from '../../values/value';

/** Empty for a name that no cluster has. */
export function serverOf(manifest: Tree, clusters: Tree[]): string {
  const [name, server] = ['name', 'server'].map((key) => textAt(manifest, 'spec', 'destination', key));
  if (server || !name) return server.replace(/\/+$/, '');
  const named = clusters.map(secretData).find((data) => data.name === name);
  if (named) return textAt(named, 'server').replace(/\/+$/, '');
  return name === LOCAL_CLUSTER.name ? LOCAL_CLUSTER.server : '';
}

/** Whether it is the cluster that Argo CD runs in. */
export function deploysLocally(manifest: Tree, clusters: Tree[] = []): boolean {
  return serverOf(manifest, clusters) === LOCAL_CLUSTER.server;
}
