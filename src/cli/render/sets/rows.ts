// What the preview adds to the rows that synth knows: Git, the declared clusters, and Go templates.
import { clusterRows } from './cluster-rows';
import { fillForRows, fillSecondGenerator, SetContext } from './fill';
import { gitRows } from './git-rows';
import { asStringMap, flatten } from '../../../argocd/application-set/parameters';
import { exactRow, Row } from '../../../argocd/application-set/row';
import { RowContext, rowsOf } from '../../../argocd/application-set/rows';
import { runAsync } from '../../../argocd/application-set/steps';
import { Tree, Value } from '../../../values/value';
import { treeAt } from '../data';
import { NotRendered } from '../errors';

/** The rows of an item of the set's `generators`. */
export function renderRows(entry: Value, set: SetContext): Promise<Row[]> {
  const context: RowContext = {
    goTemplate: Boolean(set.spec.goTemplate),
    externalRows: async (kind, generator) => (await externalParameters(kind, generator, set)).map(exactRow),
    fillGenerator: (generator, rows) => fillSecondGenerator(generator, rows, set),
    refuse: (problem) => {
      throw new Error(problem);
    },
  };
  return runAsync(rowsOf(entry, [], context));
}

async function externalParameters(kind: string, generator: Tree, set: SetContext): Promise<Tree[]> {
  if (kind === 'git') return withValues(await gitRows(generator, set), generator, set);
  if (kind !== 'clusters') throw new NotRendered(`its ${kind} generator needs a service that only Argo CD can ask`);
  const rows = await withValues(clusterRows(generator, set), generator, set);
  return generator.flatList ? [{ clusters: rows }] : rows;
}

async function withValues(rows: Tree[], generator: Tree, set: SetContext): Promise<Tree[]> {
  const template = treeAt(generator, 'values');
  if (Object.keys(template).length === 0) return rows;
  const filled = await fillForRows(template, rows.map(exactRow), set);
  return rows.map((row, index) => ({
    ...row,
    ...(set.spec.goTemplate ? { values: asStringMap(treeAt(filled[index])) } : flatten({ values: filled[index] })),
  }));
}
