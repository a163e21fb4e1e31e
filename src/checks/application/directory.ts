// A source's options for a plain folder and for Jsonnet.
import { checkRepeatedNames, leavesRepository, SHARED_RULES } from './shared';
import { checkNamedValues } from './variables';
import { isTree, Tree } from '../../values/value';
import { below, checkEachText, finding, findingIf, Mistake } from '../helpers';
import { Finding, Rule, Subject } from '../rule';

export const DIRECTORY_RULES = {
  glob: {
    id: 'glob-never-matches',
    level: 'warning',
    summary: '`include` or `exclude` has a glob that can match no manifest, such as `a,b` or `./a`.',
  },
} satisfies Record<string, Rule>;

export function checkDirectory(directory: Tree, subject: Subject): Finding[] {
  const globFindings = ['include', 'exclude'].flatMap((field) => {
    const glob = directory[field];
    if (typeof glob !== 'string') return [];
    const mistake = syntaxMistake(glob) ?? (field === 'include' ? includeMistake(glob, directory) : undefined);
    return findingIf(DIRECTORY_RULES.glob, [field], glob, mistake);
  });
  return isTree(directory.jsonnet)
    ? [...globFindings, ...below(['jsonnet'], checkJsonnet(directory.jsonnet, subject))]
    : globFindings;
}

function syntaxMistake(glob: string): Mistake | undefined {
  const plain = glob.replace(/\\[^]/g, '_');
  if (plain.lastIndexOf('[') > plain.lastIndexOf(']')) {
    return ['has a "[" that is not closed, so it matches nothing', 'close it'];
  }
  let depth = 0;
  for (const char of plain) {
    depth += char === '{' || char === '[' ? 1 : char === '}' || char === ']' ? -1 : 0;
    if (char === ',' && depth === 0) {
      return ['is one glob, in which a comma is part of the name', 'write "{a,b}", or in props a list'];
    }
  }
  if (/(^|[{,])\s|\s($|[,}])/.test(plain)) {
    return ['has a space at the edge of a glob, which is part of the name', 'remove the space'];
  }
  if (!/(^|^\{|,)\.?\//.test(plain)) return undefined;
  return [
    'has a glob that starts with "./" or "/", which no file does',
    'start at the source\'s path, as in "config/*.yaml"',
  ];
}

function includeMistake(glob: string, { recurse, disableExtensionFilter }: Tree): Mistake | undefined {
  if (recurse === undefined && glob.includes('/')) return ['names a subfolder, but none is read', 'set recurse'];
  const readable = /[*?\]}]/.test(glob.slice(glob.lastIndexOf('.') + 1)) || /(\.|\*)(ya?ml|json|jsonnet)$/.test(glob);
  if (readable || disableExtensionFilter) return undefined;
  return [
    'matches no file that ends in .yaml, .yml, .json or .jsonnet, and no other is read',
    'name files, as in "config/*.yaml"',
  ];
}

function checkJsonnet(jsonnet: Tree, subject: Subject): Finding[] {
  const fix = "give it from the repository's root, and not from the source's path";
  return [
    ...checkEachText(jsonnet.libs, (lib, index) =>
      leavesRepository('', lib)
        ? [finding(SHARED_RULES.outside, ['libs', index], lib, 'leaves the repository', fix)]
        : [],
    ),
    ...['extVars', 'tlas'].flatMap((field) => [
      ...checkRepeatedNames(jsonnet[field], [field]),
      ...checkNamedValues(jsonnet[field], [field], subject),
    ]),
  ];
}
