// Globs that can match nothing.
import { compileGlob } from '../../argocd/glob';
import { Finding, Rule } from '../../findings/finding';

export const DEAD_PATTERN: Rule = {
  id: 'project-dead-pattern',
  level: 'warning',
  summary: 'A repository, a destination or a namespace of a project can match nothing, or a `!` denies nothing.',
};

/** The two texts of a finding. */
export type Mistake = Pick<Finding, 'problem' | 'fix'>;

/** What is wrong with a glob, if it is malformed. */
export function malformedGlob(glob: string): Mistake | undefined {
  if (compileGlob(glob)) return undefined;
  return { problem: 'is a malformed glob', fix: 'close each "[", and put one range or one list of characters in it' };
}

/** Why a glob cannot match the name of a Kubernetes object, if it cannot. */
export function unmatchableNameGlob(glob: string): Mistake | undefined {
  const malformed = malformedGlob(glob);
  if (malformed) return malformed;
  const literals = glob.replace(/\[[^\]]*\]/g, '').replace(glob.includes('{') ? /[*?\\{},]/g : /[*?\\]/g, '');
  const [stray] = /[^-.a-z0-9]/u.exec(literals) ?? [];
  if (stray === undefined) return undefined;
  const problem = `has the character ${JSON.stringify(stray)}, which no name in Kubernetes has`;
  if (stray === '!') return { problem, fix: 'list what it should match, since a "!" inverts nothing here' };
  if (stray === ',') return { problem, fix: 'give each name as an item of its own' };
  return { problem, fix: 'give a plain name in lower case, or a glob such as "team-*"' };
}
