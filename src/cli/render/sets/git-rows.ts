// The rows of the Git generator: one for each directory, or for each object in a file.
import * as path from 'node:path/posix';
import { minimatch } from 'minimatch';
import { SetContext } from './fill';
import { flatten, normalizeName } from '../../../argocd/application-set/parameters';
import { compileGlob } from '../../../argocd/glob';
import { isTree, Tree, Value } from '../../../values/value';
import { listAt, textAt, treeAt } from '../data';

export async function gitRows(generator: Tree, { repositories, spec }: SetContext): Promise<Tree[]> {
  const revision = textAt(generator, 'revision') || 'HEAD';
  const checkout = await repositories.revision({ url: textAt(generator, 'repoURL'), revision, tagPrefix: '' });
  const files = await repositories.fileNames(checkout);
  const withPath = (content: Tree, folder: string, filename?: string): Tree => {
    const parameters = pathParameters(folder, filename, textAt(generator, 'pathParamPrefix'), spec.goTemplate === true);
    return { ...(spec.goTemplate ? content : flatten(content)), ...parameters };
  };

  if (listAt(generator, 'directories').length) {
    return select(foldersOf(files), listAt(generator, 'directories'), folderMatcher).map((folder) =>
      withPath({}, folder),
    );
  }
  if (listAt(generator, 'files').length === 0) throw new Error('a git generator has neither directories nor files');
  return select(files, listAt(generator, 'files'), fileMatcher).flatMap((file) => {
    const objects = [checkout.readYaml(checkout.resolve(checkout.root, file)) ?? {}].flat();
    if (!objects.every(isTree)) throw new Error(`${file} holds neither a map nor a list of maps`);
    return objects.map((object) => withPath(object, path.dirname(file), path.basename(file)));
  });
}

function select(
  names: string[],
  patterns: Value[],
  matcherOf: (pattern: string) => (name: string) => boolean,
): string[] {
  const [included, excluded] = [false, true].map((exclude) =>
    patterns
      .filter((pattern) => Boolean(treeAt(pattern).exclude) === exclude)
      .map((pattern) => matcherOf(textAt(pattern, 'path'))),
  );
  return names.filter(
    (name) => included.some((matches) => matches(name)) && !excluded.some((matches) => matches(name)),
  );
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

/** As Go's path.Match: `**` is no more than `*`. */
function folderMatcher(pattern: string): (name: string) => boolean {
  return minimatch.filter(pattern, {
    noglobstar: true,
    nobrace: true,
    noext: true,
    nonegate: true,
    nocomment: true,
    optimizationLevel: 0,
  });
}

/** As `git ls-files`: `*` also matches a slash, and a folder stands for all that is in it. */
function fileMatcher(written: string): (name: string) => boolean {
  const pattern = path.normalize(written).replace(/\/$/, '');
  const matches = compileGlob(pattern.replace(/[{}]/g, '\\$&'));
  return (name) => pattern === '.' || name.startsWith(`${pattern}/`) || Boolean(matches?.(name));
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
