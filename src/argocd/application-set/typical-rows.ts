// The parameters of the generators whose rows only a running Argo CD knows.
import { isTemplated } from './generators';
import { ANY_ROW, Row } from './row';
import { GeneratedParameter, withoutPlaceholders } from './unknown';
import { isTree, Tree, Value } from '../../values/value';

const TEXT = new GeneratedParameter('text');
const MAP = new GeneratedParameter('map');
const LIST = new GeneratedParameter('list');

const CLUSTER = ['name', 'nameNormalized', 'server', 'project'];
const FOLDER = ['basename', 'basenameNormalized'];
const FILE = [...FOLDER, 'filename', 'filenameNormalized'];
const REPOSITORY = [
  'organization',
  'repository',
  'repository_id',
  'url',
  'branch',
  'branchNormalized',
  'sha',
  'short_sha',
  'short_sha_7',
  'labels',
];
const PULL_REQUEST = [
  'number',
  'title',
  'author',
  'branch',
  'branch_slug',
  'target_branch',
  'target_branch_slug',
  'head_sha',
  'head_short_sha',
  'head_short_sha_7',
];

/** One row that stands for all the rows of such a generator: its parameters have names and types, but no values. */
export function typicalRow(kind: string, fields: Tree, goTemplate: boolean): Row {
  const row = ownParameters(kind, fields, goTemplate);
  if (fields.values === undefined || fields.flatList) return row;
  const values = withoutPlaceholders(fields.values);
  if (goTemplate) return { ...row, parameters: { ...row.parameters, values } };
  if (!isTree(values)) return { ...row, openPrefixes: [...row.openPrefixes, 'values.'] };
  return { ...row, parameters: { ...row.parameters, ...withPrefix('values.', values) } };
}

/** The map with a prefix before each key. */
function withPrefix(prefix: string, map: Tree): Tree {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [prefix + key, value]));
}

function ownParameters(kind: string, fields: Tree, goTemplate: boolean): Row {
  switch (kind) {
    case 'git':
      return gitParameters(fields, goTemplate);
    case 'scmProvider':
      return rowWith(texts(REPOSITORY));
    case 'pullRequest':
      return rowWith({ ...texts(PULL_REQUEST), ...(goTemplate && { labels: LIST }) });
    case 'clusters':
      if (fields.flatList) return fields.flatList === true ? rowWith({ clusters: LIST }) : ANY_ROW;
      if (goTemplate) return rowWith({ ...texts(CLUSTER), metadata: { labels: MAP, annotations: MAP } });
      return rowWith(texts(CLUSTER), ['metadata.labels.', 'metadata.annotations.']);
    default:
      return ANY_ROW;
  }
}

function gitParameters({ directories, files, pathParamPrefix: prefix = '' }: Tree, goTemplate: boolean): Row {
  if (typeof prefix !== 'string' || isTemplated(prefix) || (directories && files && !Array.isArray(directories))) {
    return ANY_ROW;
  }
  const parts = texts(directories ? FOLDER : FILE);
  // A file's content gives parameters too.
  const openPrefixes = directories ? [] : [''];
  if (goTemplate) {
    const path: Value = { path: TEXT, ...parts, segments: LIST };
    return rowWith(prefix ? { [prefix]: { path } } : { path }, openPrefixes);
  }
  const name = prefix ? `${prefix}.path` : 'path';
  return rowWith({ [name]: TEXT, ...withPrefix(`${name}.`, parts) }, [...openPrefixes, `${name}[`]);
}

function rowWith(parameters: Tree, openPrefixes: string[] = []): Row {
  return { ...ANY_ROW, parameters, openPrefixes };
}

function texts(names: string[]): Tree {
  return Object.fromEntries(names.map((name) => [name, TEXT]));
}
