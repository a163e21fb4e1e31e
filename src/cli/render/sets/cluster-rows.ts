// The rows of the clusters generator: one for each cluster that the input declares.
import { SetContext } from './fill';
import { LOCAL_CLUSTER } from '../../../argocd/application';
import { flatten, normalizeName } from '../../../argocd/application-set/parameters';
import { exactRow } from '../../../argocd/application-set/row';
import { select } from '../../../argocd/application-set/selector';
import { Tree, Value } from '../../../values/value';
import { checkKnown } from '../../input/spec';
import { listAt, textAt, treeAt } from '../data';
import { NotRendered } from '../errors';
import { secretData } from '../secrets';

export function clusterRows({ selector }: Tree, { clusters, spec }: SetContext): Tree[] {
  if (clusters.length === 0) {
    throw new NotRendered('its clusters generator needs the clusters, and the input declares none');
  }
  const rows = clusters
    .filter((secret) => isSelected(secret, selector))
    .map((secret): Tree => {
      const [name, server, project] = ['name', 'server', 'project'].map((key) => textAt(secretData(secret), key));
      const { name: _name, namespace: _namespace, finalizers: _finalizers, ...metadata } = treeAt(secret, 'metadata');
      const row = { name, nameNormalized: normalizeName(name), server, project, metadata };
      return spec.goTemplate ? row : flatten(row);
    });
  const selectsAll =
    Object.keys(treeAt(selector, 'matchLabels')).length + listAt(selector, 'matchExpressions').length === 0;
  const addsLocal = selectsAll && !rows.some(({ server }) => server === LOCAL_CLUSTER.server);
  return addsLocal ? [...rows, { ...LOCAL_CLUSTER, nameNormalized: LOCAL_CLUSTER.name, project: '' }] : rows;
}

function isSelected(secret: Tree, selector: Value | undefined): boolean {
  const labels = treeAt(secret, 'metadata', 'labels');
  checkKnown({ 'a cluster': { labels } });
  const refuse = (problem: string): never => {
    throw new Error(problem);
  };
  return select([exactRow(labels)], selector, refuse).length > 0;
}
