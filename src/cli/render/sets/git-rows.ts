// The rows of the Git generator: one for each directory, or for each object in a file.
import * as path from 'node:path/posix';
import { SetContext } from './fill';
import { flatten, normalizeName } from '../../../argocd/application-set/parameters';
import { compilePathPattern } from '../../../argocd/glob';
import { isTree, Tree, Value } from '../../../values/value';
import { listAt, textAt, treeAt } from '../data';

export async function gitRows(generator: Tree, set: SetContext): Promise<Tree[]> {
  const { repositories, spec } = set;
  const revision = textAt(generator, 'revision') || 'HEAD';
  const checkout = await repositories.revision({ url: textAt(generator, 'repoURL'), revision, tagPrefix: '' });
  const files = await repositories.fileNames(checkout);
  const withPath = (content: Tree, folder: string, filename?: string): Tree => {
    const parameters = pathParameters(folder, filename, textAt(generator, 'pathParamPrefix'), spec.goTemplate === true);
    return { ...(spec.goTemplate ? content : flatten(content)), ...parameters };
  };

  if (listAt(generator, 'directories').length) {
    const folders = foldersOf(files);
    const matching = (pattern: string): string[] => folders.filter(compilePathPattern(pattern) ?? (() => false));
    return (await select(folders, listAt(generator, 'directories'), matching)).map((folder) => withPath({}, folder));
  }
  if (listAt(generator, 'files').length === 0) throw new Error('a git generator has neither directories nor files');
  return (await selectFiles(files, listAt(generator, 'files'), set)).flatMap((file) => {
    const objects = [checkout.readYaml(checkout.resolve(checkout.root, file)) ?? {}].flat();
    if (!objects.every(isTree)) throw new Error(`${file} holds neither a map nor a list of maps`);
    return objects.map((object) => withPath(object, path.dirname(file), path.basename(file)));
  });
}

/** The names that a pattern matches and no pattern with `exclude` does. */
async function select(
  names: string[],
  patterns: Value[],
  matching: (pattern: string) => string[] | Promise<string[]>,
): Promise<string[]> {
  const [included, excluded] = [new Set<string>(), new Set<string>()];
  for (const pattern of patterns) {
    for (const name of await matching(textAt(pattern, 'path'))) {
      (treeAt(pattern).exclude ? excluded : included).add(name);
    }
  }
  return names.filter((name) => included.has(name) && !excluded.has(name));
}

const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

/** These would change what a pattern means. */
const NO_PATHSPEC_SETTINGS = Object.fromEntries(
  ['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'].map((name) => [`GIT_${name}_PATHSPECS`, '0']),
);

/** Argo CD asks `git ls-files`. So does this, in an index of the names alone, since a local folder may be no clone. */
function selectFiles(files: string[], patterns: Value[], { tools, cache }: SetContext): Promise<string[]> {
  return cache.withScratch(async (cwd) => {
    const git = (args: string[], input?: string): Promise<string> =>
      tools.run('git', ['-c', 'core.protectNTFS=false', ...args], { cwd, input, env: NO_PATHSPEC_SETTINGS });
    await git(['init', '--quiet', '--template=', '--object-format=sha1']);
    await git(['update-index', '-z', '--index-info'], files.map((file) => `100644 ${EMPTY_BLOB}\t${file}\0`).join(''));
    return select(files, patterns, async (pattern) => (await git(['ls-files', '-z', '--', pattern])).split('\0'));
  });
}

/** Argo CD passes over hidden folders. */
function foldersOf(files: string[]): string[] {
  const folders = files.flatMap((file) =>
    file
      .split('/')
      .slice(0, -1)
      .map((_, index, parts) => parts.slice(0, index + 1).join('/')),
  );
  return [...new Set(folders)].filter((folder) => !/(^|\/)\./.test(folder));
}

function pathParameters(folder: string, filename: string | undefined, prefix: string, nested: boolean): Tree {
  const names: Tree = {
    basename: path.basename(folder),
    basenameNormalized: normalizeName(path.basename(folder)),
    ...(filename && { filename, filenameNormalized: normalizeName(filename) }),
  };
  const segments = folder.split('/');
  if (nested) {
    const parameters = { path: { path: folder, ...names, segments } };
    return prefix ? { [prefix]: parameters } : parameters;
  }
  const root = prefix ? `${prefix}.path` : 'path';
  return Object.fromEntries([
    [root, folder],
    ...Object.entries(names).map(([key, value]) => [`${root}.${key}`, value]),
    ...segments.map((segment, index) => [`${root}[${index}]`, segment]),
  ]);
}
