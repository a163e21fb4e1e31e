// The paths of a Git generator. One that matches nothing is no error to Argo CD: the set loses its rows, and deletes
// their applications.
import { SET_RULES } from './rules';
import { isTemplated } from '../../argocd/application-set/generators';
import { compileGlob } from '../../argocd/glob';
import { isTree, Tree, Value } from '../../values/value';
import { checkWhitespace } from '../application/shared';
import { below, finding, findingIf, Mistake } from '../helpers';
import { Finding } from '../rule';

type Field = 'directories' | 'files';

const WILDCARD = /[*?[\\]/;

/** With more pairs of an inclusion and an exclusion than this, they are not compared. */
const MAX_PAIRS = 100_000;

/** The paths of the findings start at the generator's fields. */
export function checkGitPaths(fields: Tree): Finding[] {
  const field = fields.directories ? 'directories' : 'files';
  const items = fields[field];
  if (!Array.isArray(items)) return [];
  const findings = items.flatMap((item, index) => (isTree(item) ? below([index], checkPattern(item, field)) : []));
  return below([field], findings.length ? findings : checkExclusions(items, field));
}

function checkPattern(item: Tree, field: Field): Finding[] {
  const { path, exclude } = item;
  if (typeof path !== 'string') return [];
  const stray = checkWhitespace(item, ['path']);
  if (stray.length) return stray;
  // A placeholder, which a matrix fills in, is taken for a name.
  const pattern = path.replace(/\{\{[^{}]*\}\}/g, '_');
  const reason = field === 'directories' ? directoryMistake(pattern, exclude === true) : fileMistake(pattern);
  const outcome =
    exclude === true
      ? 'so it excludes nothing'
      : 'so it gives no row, and the set deletes the applications that it had from there';
  return findingIf(SET_RULES.gitPath, ['path'], path, reason && [`${reason[0]}, ${outcome}`, reason[1]]);
}

/** Argo CD compares the pattern with paths such as `apps/web`, by the rules of Go's path.Match. */
function directoryMistake(pattern: string, exclude: boolean): Mistake | undefined {
  const segments = pattern.split('/');
  if (/^\.?\/?$/.test(pattern)) {
    return ['names the root, which is never listed', 'write "*" for each folder at the top'];
  }
  if (/^\.?\//.test(pattern)) {
    return ['starts with "/" or "./", which no listed folder does', 'start with the name, as in "apps/*"'];
  }
  if (pattern.endsWith('/')) return ['ends in "/", which no listed folder does', 'drop the last "/"'];
  if (segments.some((segment) => /^\.{0,2}$/.test(segment))) {
    return ['has an empty part, "." or ".."', 'give the shortest path, as in "apps/*"'];
  }
  if (!exclude && segments.some((segment) => segment.startsWith('.'))) {
    return [
      'names a hidden folder, which by default is not listed',
      'rename it, or skip this rule if the repo server includes hidden folders',
    ];
  }
  if (/\{.*\}/.test(pattern)) {
    return ['has braces, which match only themselves here', 'give each choice as an item of its own'];
  }
  if (/\.(json|ya?ml)$/.test(pattern)) {
    return ['names files, but only folders are listed', 'give it in files, or drop the name of the file'];
  }
  return sharedMistake(pattern);
}

/** Argo CD gives the pattern to `git ls-files`, unless its newer globbing is turned on. */
function fileMistake(pattern: string): Mistake | undefined {
  if (pattern.endsWith('/') && WILDCARD.test(pattern)) {
    return ['ends in "/", which no file does', 'name the files, as in "apps/*/config.json"'];
  }
  if (/\{.*\}/.test(pattern)) {
    return [
      'has braces, which by default match only themselves',
      'give each choice as an item of its own, or skip this rule with the new globbing',
    ];
  }
  return sharedMistake(pattern);
}

function sharedMistake(pattern: string): Mistake | undefined {
  if (pattern.startsWith('!')) return ['starts with "!", which matches only itself', 'drop it, and set exclude'];
  if (/\\[\w*]|\\$/.test(pattern)) return ['has a backslash, which separates no folders', 'write "/"'];
  const plain = pattern.replace(/\\[^]/g, '_');
  return plain.lastIndexOf('[') > plain.lastIndexOf(']') ? ['has a "[" that is not closed', 'close it'] : undefined;
}

function checkExclusions(items: Value[], field: Field): Finding[] {
  const isReadable = (item: Value): item is Tree & { path: string } =>
    isTree(item) &&
    typeof item.path === 'string' &&
    !isTemplated(item.path) &&
    typeof (item.exclude ?? false) === 'boolean';
  if (!items.every(isReadable)) return [];
  const included = items.filter(({ exclude }) => !exclude).map(({ path }) => path);
  if (included.length === 0) {
    const problem = 'only exclude, so they give no row, and the set deletes the applications that it had from there';
    return [finding(SET_RULES.gitPath, [], undefined, problem, 'add a path to include, such as "apps/*"')];
  }
  if (included.length * (items.length - included.length) > MAX_PAIRS) return [];
  return items.flatMap(({ path, exclude }, index) =>
    exclude ? findingIf(SET_RULES.gitPath, [index, 'path'], path, exclusionMistake(path, included, field)) : [],
  );
}

function exclusionMistake(excluded: string, included: string[], field: Field): Mistake | undefined {
  if (
    included.some((pattern) => pattern === excluded || (field === 'directories' && coversFolders(excluded, pattern)))
  ) {
    return [
      'excludes all that an included path matches, since an exclusion wins wherever it stands',
      'exclude only the paths to leave out',
    ];
  }
  if (included.some((pattern) => (field === 'directories' ? mayShareFolder : mayShareFile)(excluded, pattern))) {
    return undefined;
  }
  const fix =
    field === 'directories'
      ? 'give the whole path of the folder, with as many parts as an included path, since "*" and "**" stop at a "/"'
      : 'give the path from the root of the repository';
  return ['matches nothing that is included, so it excludes nothing', fix];
}

function coversFolders(wide: string, narrow: string): boolean {
  return segmentsAgree(
    wide,
    narrow,
    (a, b) => a === b || /^\*+$/.test(a) || (!WILDCARD.test(b) && matchesName(a, b) === true),
  );
}

function mayShareFolder(first: string, second: string): boolean {
  return segmentsAgree(first, second, (a, b) => {
    if (WILDCARD.test(a) && WILDCARD.test(b)) return true;
    return (WILDCARD.test(b) ? matchesName(b, a) : matchesName(a, b)) !== false;
  });
}

function segmentsAgree(first: string, second: string, agree: (a: string, b: string) => boolean): boolean {
  const [ours, theirs] = [first.split('/'), second.split('/')];
  return ours.length === theirs.length && ours.every((segment, index) => agree(segment, theirs[index]));
}

/** Nothing for a pattern with brackets, in which Go's rules differ from those of our matcher. */
function matchesName(pattern: string, name: string): boolean | undefined {
  return pattern.includes('[') ? undefined : compileGlob(pattern)?.(name);
}

/** A wildcard of Git crosses folders, so only the text before the first one tells two patterns apart. */
function mayShareFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((pattern) => pattern.replace(/^\.?\//, '').split(WILDCARD, 1)[0]);
  return a.startsWith(b) || b.startsWith(a);
}
