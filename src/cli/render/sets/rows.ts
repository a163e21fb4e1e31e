// The rows that a generator gives.
import { fillForRows, SetContext } from './fill';
import { gitRows } from './git-rows';
import { flatten, isSelected } from './parameters';
import { LOCAL_CLUSTER } from '../../../argocd/application';
import { GENERATOR_KINDS, MAX_NESTING } from '../../../argocd/application-set/generators';
import { normalizeName } from '../../../argocd/application-set/parameters';
import { isTree, put, Tree, Value, valueAt } from '../../../values/value';
import { checkKnown } from '../../input/spec';
import { documentsIn, listAt, stringsIn, textAt, treeAt } from '../data';
import { NotRendered } from '../errors';
import { secretData } from '../secrets';

export const MAX_ROWS = 10_000;

/** `outer` is the row of a matrix's first generator, which the `values` of its second can use. */
export async function rowsOf(entry: Value, set: SetContext, depth = 0, outer: Tree = {}): Promise<Tree[]> {
  const kinds = GENERATOR_KINDS.filter((kind) => isTree(valueAt(entry, [kind])));
  if (kinds.length !== 1) {
    throw new Error(
      `an item of generators has ${kinds.length ? kinds.join(' and ') : 'no generator'}; give it exactly one`,
    );
  }
  const generator = treeAt(entry, kinds[0]);
  const rows = await generate(kinds[0], generator, set, depth, outer);
  checkCount(rows.length);
  const { selector } = treeAt(entry);
  return selector ? rows.filter((row) => isSelected(selector, flatten(row))) : rows;
}

async function generate(kind: string, generator: Tree, set: SetContext, depth: number, outer: Tree): Promise<Tree[]> {
  switch (kind) {
    case 'list':
      return listRows(generator, set);
    case 'git':
      return withValues(await gitRows(generator, set), generator, set, outer);
    case 'clusters': {
      const rows = await withValues(clusterRows(generator, set), generator, set, outer);
      return generator.flatList ? [{ clusters: rows }] : rows;
    }
    case 'matrix':
    case 'merge':
      if (depth >= MAX_NESTING) throw new Error('matrix and merge generators can be nested only once');
      return kind === 'matrix' ? matrixRows(generator, set, depth + 1) : mergeRows(generator, set, depth + 1, outer);
    default:
      throw new NotRendered(`its ${kind} generator needs a service that only Argo CD can ask`);
  }
}

function listRows(generator: Tree, { spec }: SetContext): Tree[] {
  const elements = listAt(generator, 'elements');
  const fromText = documentsIn(textAt(generator, 'elementsYaml'), 'elementsYaml')[0] ?? [];
  if (!elements.every(isTree) || !Array.isArray(fromText) || !fromText.every(isTree)) {
    throw new Error("a list generator's elements must be maps");
  }
  if (spec.goTemplate) return [...elements, ...fromText];
  const isText = ([key, value]: [string, Value]): boolean =>
    key === 'values'
      ? isTree(value) && Object.values(value).every((inner) => typeof inner === 'string')
      : typeof value === 'string';
  const other = elements.flatMap((element) => Object.entries(element)).find((pair) => !isText(pair));
  if (other) {
    throw new Error(`${JSON.stringify(other[0])} in a list generator is not text; quote it, or set goTemplate`);
  }
  return [...elements.map(flatten), ...fromText];
}

function clusterRows({ selector }: Tree, { clusters, spec }: SetContext): Tree[] {
  if (clusters.length === 0) {
    throw new NotRendered('its clusters generator needs the clusters, and the input declares none');
  }
  const rows = clusters
    .filter((secret) => {
      checkKnown({ 'a cluster': { labels: treeAt(secret, 'metadata', 'labels') } });
      return isSelected(selector, treeAt(secret, 'metadata', 'labels'));
    })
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

async function withValues(rows: Tree[], generator: Tree, set: SetContext, outer: Tree): Promise<Tree[]> {
  const template = treeAt(generator, 'values');
  if (Object.keys(template).length === 0) return rows;
  const filled = await fillForRows(
    template,
    rows.map((row) => mergeRow(row, outer)),
    set,
  );
  return rows.map((row, index) => ({
    ...row,
    ...(set.spec.goTemplate ? { values: filled[index] } : flatten({ values: filled[index] })),
  }));
}

async function matrixRows(generator: Tree, set: SetContext, depth: number): Promise<Tree[]> {
  const children = listAt(generator, 'generators');
  if (children.length !== 2) throw new Error(`a matrix needs two generators, and has ${children.length}`);
  const firstRows = await rowsOf(children[0], set, depth);
  // `values` are filled later, when the second generator's own row is there too.
  const [kind] = ['git', 'clusters'].filter((name) => valueAt(children[1], [name, 'values']));
  const { values, ...fields } = treeAt(children[1], kind ?? '');
  const seconds = await fillForRows(
    kind ? { ...treeAt(children[1]), [kind]: fields } : treeAt(children[1]),
    firstRows,
    set,
  );

  const rows: Tree[] = [];
  for (const [index, first] of firstRows.entries()) {
    const second = kind ? { ...seconds[index], [kind]: { ...treeAt(seconds[index], kind), values } } : seconds[index];
    for (const row of await rowsOf(second, set, depth, first)) {
      rows.push(set.spec.goTemplate ? mergeRow(row, first) : joinRows(first, row));
    }
    checkCount(rows.length);
  }
  return rows;
}

function joinRows(first: Tree, second: Tree): Tree {
  const [a, b] = [flatten(first), flatten(second)];
  const clash = Object.keys(b).find((key) => Object.hasOwn(a, key) && a[key] !== b[key]);
  if (clash) throw new Error(`both generators of a matrix give ${JSON.stringify(clash)}, with different values`);
  return { ...a, ...b };
}

async function mergeRows(generator: Tree, set: SetContext, depth: number, outer: Tree): Promise<Tree[]> {
  const [keys, children] = [stringsIn(generator.mergeKeys), listAt(generator, 'generators')];
  if (keys.length === 0 || children.length < 2) throw new Error('a merge needs mergeKeys and at least two generators');
  const tables: Map<string, Tree>[] = [];
  for (const child of children) {
    const rows = await rowsOf(child, set, depth, outer);
    const table = new Map(rows.map((row) => [JSON.stringify(keys.map((key) => valueAt(row, [key]))), row]));
    if (table.size < rows.length) {
      throw new Error(`two rows of one generator in a merge have the same ${keys.join(' and ')}`);
    }
    tables.push(table);
  }
  return [...tables[0].keys()].map((key) => tables.map((table) => table.get(key) ?? {}).reduce(mergeRow));
}

/** Maps are merged, and any other value of `winner` replaces the other's. */
function mergeRow(base: Tree, winner: Tree): Tree {
  const result = { ...base };
  for (const [key, value] of Object.entries(winner)) {
    const own = valueAt(base, [key]);
    put(result, key, isTree(own) && isTree(value) ? mergeRow(own, value) : value);
  }
  return result;
}

function checkCount(count: number): void {
  if (count > MAX_ROWS) throw new Error(`it gives more than the limit of ${MAX_ROWS.toLocaleString('en')} rows`);
}
