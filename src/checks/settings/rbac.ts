// The global policy as a whole: whether its roles and projects exist, and whether anyone has each role.
import { checkLine, findingInLine, PolicyLine, policyLines, projectOf } from './policy-lines';
import { SETTINGS_RULES } from './rules';
import { SettingsSubject } from './subject';
import { globalSubject } from '../../argocd/policy-csv';
import { settingAt } from '../../argocd/settings';
import { Finding, Rule } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { isTree, itemsOf, Opaque, Path, Tree, Value, valueAt } from '../../values/value';
import { checkEachText, checkEachTree, finding, Mistake } from '../helpers';
import { closest, didYouMean } from '../suggest';

const BUILT_IN_ROLES = ['role:admin', 'role:readonly'];

/** A place that names a role. The role is missing if a token hides it. */
interface Mention {
  readonly role?: string;
  report(rule: Rule, mistake: Mistake): Finding;
}

export function checkRbac({ props, projects }: SettingsSubject): Finding[] {
  const lines = policyLines(props);
  const usesGlobs = valueAt(props, ['extra', 'configs', 'rbac', 'policy.matchMode']) !== 'regex';
  const { defined, granted } = mentionsIn(props, lines);
  return [
    ...checkNames(props),
    ...lines.flatMap((line) => checkLine(line, usesGlobs)),
    ...(usesGlobs ? lines : []).flatMap((line) => {
      const mistake = projectMistake(projectOf(line.fields ?? []), projects);
      return mistake ? findingInLine(SETTINGS_RULES.unknownProject, line, mistake) : [];
    }),
    ...checkRolesExist(granted, defined, projects),
    ...checkRolesAreGranted(defined, granted),
  ];
}

/** The names from which lines are made here must not change the shape of those lines. */
function checkNames(props: Tree): Finding[] {
  const checkRole = (name: Value | undefined, path: Path): Finding[] =>
    typeof name === 'string' && /[",\r\n]/.test(name)
      ? invalid(path, name, 'has a comma, a double quote or a line break', 'give the name of one role')
      : [];
  const checkGroup = (group: string, path: Path): Finding[] => {
    if (/^("")?$/.test(group.trim())) {
      return invalid(path, group, 'is empty, which would give the role to every user', 'name a group, or remove it');
    }
    return /[\r\n]/.test(group)
      ? invalid(path, group, 'has a line break', 'give each group as an item of its own')
      : [];
  };
  return [
    ...checkRole(valueAt(props, ['rbac', 'defaultRole']), ['rbac', 'defaultRole']),
    ...checkEachTree(valueAt(props, ['rbac', 'roles']), ({ name, inherits, groups }, index) => [
      ...checkRole(name, ['rbac', 'roles', index, 'name']),
      ...checkEachText(inherits, (other, at) => checkRole(other, ['rbac', 'roles', index, 'inherits', at])),
      ...checkEachText(groups, (group, at) => checkGroup(group, ['rbac', 'roles', index, 'groups', at])),
    ]),
  ];
}

/** Where a role gets permissions, and where someone gets a role. */
function mentionsIn(props: Tree, lines: PolicyLine[]): { defined: Mention[]; granted: Mention[] } {
  const [defined, granted]: Mention[][] = [[], []];
  const at = (path: Path, subjectOf = globalSubject): Mention => {
    const name = settingAt(props, path) ?? null;
    const role = subjectOf(name);
    return {
      role: typeof role === 'string' ? role : undefined,
      report: (rule, mistake) => finding(rule, path, name, ...mistake),
    };
  };
  const hasItems = (list: Value | undefined): boolean => list instanceof Opaque || itemsOf(list).length > 0;

  if (valueAt(props, ['rbac', 'defaultRole'])) granted.push(at(['rbac', 'defaultRole']));
  const extraDefault = ['extra', 'configs', 'rbac', 'policy.default'];
  if (settingAt(props, extraDefault)) granted.push(at(extraDefault, (subject) => subject));
  itemsOf(valueAt(props, ['rbac', 'roles'])).forEach((role, index) => {
    if (!isTree(role)) return;
    const path = ['rbac', 'roles', index];
    if (hasItems(role.policies) || hasItems(role.inherits) || !hasItems(role.groups)) {
      defined.push(at([...path, 'name']));
    }
    if (hasItems(role.groups)) granted.push(at([...path, 'name']));
    granted.push(...itemsOf(role.inherits).map((_, other) => at([...path, 'inherits', other])));
  });
  for (const line of lines.filter(({ role, fields }) => role === undefined || fields?.[0] === 'g')) {
    const [type, subject, role] = line.fields ?? [];
    const report = (rule: Rule, mistake: Mistake): Finding => findingInLine(rule, line, mistake);
    defined.push({ role: subject, report });
    if (type !== 'p') granted.push({ role, report });
  }
  return { defined, granted };
}

function checkRolesExist(granted: Mention[], defined: Mention[], projects: SettingsSubject['projects']): Finding[] {
  const known = new Set([...BUILT_IN_ROLES, ...defined.map(({ role }) => role)]);
  return granted.flatMap(({ role, report }) => {
    if (role === undefined || known.has(role) || known.has(undefined)) return [];
    const [, project, name] = /^proj:([^:]+):(.*)$/.exec(role) ?? [];
    if (project === undefined) {
      const guess = known.has(`role:${role}`) ? `role:${role}` : closest(role, known as Set<string>, 2);
      const fix = didYouMean(guess, 'give that role policies');
      return report(SETTINGS_RULES.unknownRole, [`grants "${role}", which has no policy`, fix]);
    }
    const mistake = projectMistake(project, projects);
    if (mistake) return report(SETTINGS_RULES.unknownProject, mistake);
    const roles = projects.get(project);
    if (!roles || roles.includes(name)) return [];
    const fix = didYouMean(closest(name, roles), 'add the role to that project');
    return report(SETTINGS_RULES.unknownRole, [`grants "${name}", which the project "${project}" does not have`, fix]);
  });
}

function checkRolesAreGranted(defined: Mention[], granted: Mention[]): Finding[] {
  const settled = new Set([...BUILT_IN_ROLES, ...granted.map(({ role }) => role)]);
  return defined.flatMap(({ role, report }) => {
    if (!role?.startsWith('role:') || settled.has(role) || settled.has(undefined)) return [];
    settled.add(role);
    return report(SETTINGS_RULES.ungrantedRole, [
      `is about "${role}", which nobody has`,
      'give the role groups, or remove it',
    ]);
  });
}

function projectMistake(project: string | undefined, projects: SettingsSubject['projects']): Mistake | undefined {
  if (project === undefined || project === 'default' || projects.size === 0 || projects.has(project)) return undefined;
  const fix = didYouMean(
    closest(project, projects.keys()),
    'declare it, or skip this rule if it is declared elsewhere',
  );
  return [`names the project "${project}", which this app does not declare`, fix];
}
