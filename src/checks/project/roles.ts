// A project's roles: their names and groups.
import { Mistake } from './dead-patterns';
import { duplicatesIn } from './duplicates';
import { notEditable } from './not-editable';
import { checkPolicy } from './policies';
import { DROPS_ALL_POLICIES, isReadable } from '../../argocd/policy-csv';
import { Finding, Rule } from '../../findings/finding';
import { isTree, itemsOf, Path, Tree, Value, valueAt } from '../../values/value';
import { Subject } from '../rule';

export const ROLE_RULES = {
  name: {
    id: 'invalid-role-name',
    level: 'warning',
    summary: "A role's name has other characters than letters, digits and inner `-` and `_`.",
  },
  group: {
    id: 'invalid-role-group',
    level: 'warning',
    summary: "A role's group is empty, has outer spaces or control characters, or has a comma and no quotes.",
  },
} satisfies Record<string, Rule>;

export function checkRoles(subject: Subject): Finding[] {
  const roles = valueAt(subject.manifest.spec, ['roles']);
  return [
    ...duplicatesIn(roles, ['spec', 'roles'], (role) => valueAt(role, ['name'])),
    ...itemsOf(roles).flatMap((role, index) =>
      isTree(role) ? checkRole(role, ['spec', 'roles', index], subject) : [],
    ),
  ];
}

function checkRole({ name, groups, policies }: Tree, path: Path, subject: Subject): Finding[] {
  return [
    ...checkName(name, [...path, 'name']),
    ...duplicatesIn(groups, [...path, 'groups']),
    ...itemsOf(groups).flatMap((group, index) => checkGroup(group, [...path, 'groups', index])),
    ...duplicatesIn(policies, [...path, 'policies']),
    ...itemsOf(policies).flatMap((policy, index) => checkPolicy(policy, name, [...path, 'policies', index], subject)),
  ];
}

function checkName(name: Value | undefined, path: Path): Finding[] {
  if (typeof name !== 'string' || /^[a-zA-Z0-9]([-\w]*[a-zA-Z0-9])?$/.test(name)) return [];
  const problem = 'is not letters, digits, "-" and "_", with a letter or digit at each end';
  return [
    {
      rule: ROLE_RULES.name,
      path,
      value: name,
      problem: withConsequence(problem, `p, proj:project:${name}, projects, get, project, allow`),
      fix: 'give a name such as "read-only"',
    },
  ];
}

function checkGroup(group: Value, path: Path): Finding[] {
  const mistake = typeof group === 'string' && groupMistake(group);
  if (!mistake) return [];
  return [
    {
      rule: ROLE_RULES.group,
      path,
      value: group,
      problem: withConsequence(mistake.problem, `g, ${group}, role`),
      fix: mistake.fix,
    },
  ];
}

function groupMistake(group: string): Mistake | undefined {
  const trimmed = group.trim();
  const quoted = trimmed.length > 1 && trimmed.startsWith('"') && trimmed.endsWith('"');
  const name = quoted ? trimmed.slice(1, -1) : trimmed;
  if (!quoted && name.includes(',')) {
    return { problem: 'has a comma and no quotes', fix: 'put double quotes around it, inside the string' };
  }
  if (name === '') return { problem: 'is empty', fix: 'name a group, or remove the item' };
  if (/["\n\r\t]/.test(name)) {
    return { problem: 'has a double quote, a tab or a line break inside it', fix: 'remove that character' };
  }
  return trimmed === group ? undefined : { problem: 'starts or ends with a space', fix: 'remove the space' };
}

/** `line` is what Argo CD writes into the project's CSV for the name or the group. */
function withConsequence(problem: string, line: string): string {
  return notEditable(isReadable(line) ? problem : `${problem}, ${DROPS_ALL_POLICIES}`);
}
