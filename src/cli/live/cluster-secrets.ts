// The clusters that are registered with an Argo CD. Their credentials go no further than this file.
import { isCopyOfSecret } from '../../findings/secrets';
import { withValue } from '../../values/pointer';
import { unknown } from '../../values/unknown';
import { Tree } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { isClusterSecret, SECRET_TYPE_LABEL } from '../input/declared';
import { textAt, treeAt } from '../render/data';
import { secretData } from '../render/given-values';

/** The Secrets of the clusters, each cut down to its name, its server and its metadata. */
export function listClusters(cluster: Cluster, namespace: string): Promise<Tree[]> {
  const url = `/api/v1/namespaces/${encodeURIComponent(namespace)}/secrets`;
  return cluster.readAll(url, `${SECRET_TYPE_LABEL}=cluster`, (secret) => withoutCredentials(secret as Tree));
}

function withoutCredentials(secret: Tree): Tree {
  const data = secretData(secret);
  const { name, namespace, labels } = treeAt(secret, 'metadata');
  const annotations = Object.entries(treeAt(secret, 'metadata', 'annotations')).filter(
    ([, text]) => !isCopyOfSecret(text),
  );
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace, labels, annotations: Object.fromEntries(annotations) },
    stringData: {
      name: textAt(data, 'name'),
      server: textAt(data, 'server'),
      // A set can use the project, and must not take it for empty.
      ...(data.project ? { project: unknown() } : {}),
    },
  };
}

/**
 * A declared cluster's live Secret is compared as a whole, with its values hidden. But a set would print its project,
 * so that is made unknown unless one of the `declared` versions has it too. Any other object stays as it is.
 */
export function withoutLiveProject(object: Tree, declared: Tree[]): Tree {
  if (!isClusterSecret(object)) return object;
  const { project } = secretData(object);
  const isKnown = !project || declared.some((one) => secretData(one).project === project);
  return isKnown ? object : withValue(object, ['stringData', 'project'], unknown());
}
