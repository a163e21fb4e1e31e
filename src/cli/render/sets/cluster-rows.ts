// The rows of the clusters generator: one for each cluster that the input declares, or that Argo CD is known to have.
import { SetContext } from './fill';
import { LOCAL_CLUSTER } from '../../../argocd/application';
import { asStringMap, flatten, normalizeName } from '../../../argocd/application-set/parameters';
import { exactRow } from '../../../argocd/application-set/row';
import { select } from '../../../argocd/application-set/selector';
import { Tree, Value } from '../../../values/value';
import { checkKnown } from '../../input/spec';
import { listAt, textAt, treeAt } from '../data';
import { NotRendered } from '../errors';
import { secretData } from '../given-values';

export function clusterRows({ selector }: Tree, set: SetContext): Tree[] {
  const selected = clustersOfArgoCd(set).filter((secret) => isSelected(secret, selector));
  const names = new Set(selected.map((secret) => textAt(secretData(secret), 'name')));
  if (names.size < selected.length) throw new NotRendered('two clusters have one name, and Argo CD may use either');
  const rows = selected.map(parametersOf).map((row) => (set.spec.goTemplate ? row : flatten(row)));
  const selectsAll =
    Object.keys(treeAt(selector, 'matchLabels')).length + listAt(selector, 'matchExpressions').length === 0;
  const addsLocal = selectsAll && !rows.some(({ server }) => server === LOCAL_CLUSTER.server);
  return addsLocal ? [...rows, { ...LOCAL_CLUSTER, nameNormalized: LOCAL_CLUSTER.name, project: '' }] : rows;
}

/** Argo CD reads only the Secrets of its own namespace. If the settings name one without any, the set's is taken. */
function clustersOfArgoCd({ clusters, settings, namespace }: SetContext): Tree[] {
  const namespaceOf = (secret: Tree): string => textAt(secret, 'metadata', 'namespace');
  checkKnown({ 'a cluster': { namespace: clusters.map(namespaceOf) } });
  const own = clusters.some((secret) => namespaceOf(secret) === settings.argoNamespace)
    ? settings.argoNamespace
    : namespace;
  const found = clusters.filter((secret) => [own, ''].includes(namespaceOf(secret)));
  if (found.length > 0 || settings.knowsAllClusters) return found;
  const where = clusters.length ? " in Argo CD's namespace" : '';
  throw new NotRendered(`its clusters generator needs the clusters, and the input declares none${where}`);
}

function parametersOf(secret: Tree): Tree {
  const [name, server, project] = ['name', 'server', 'project'].map((key) => textAt(secretData(secret), key));
  const metadata: Tree = {};
  for (const key of ['labels', 'annotations']) {
    const map = treeAt(secret, 'metadata', key);
    if (Object.keys(map).length > 0) metadata[key] = asStringMap({ ...map });
  }
  return { name, nameNormalized: normalizeName(name), server, project, metadata };
}

function isSelected(secret: Tree, selector: Value | undefined): boolean {
  const labels = treeAt(secret, 'metadata', 'labels');
  checkKnown({ 'a cluster': { labels } });
  const refuse = (problem: string): never => {
    throw new Error(problem);
  };
  return select([exactRow(labels)], selector, refuse).length > 0;
}
