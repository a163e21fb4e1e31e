// An application's place in its Argo CD: its name, its namespace and its project.
import { mayMatchNamespace, namespacePatternOf } from '../../argocd/project-permissions';
import { isTree, Tree } from '../../values/value';
import { finding } from '../helpers';
import { isValidName, isValidNamespace } from '../metadata';
import { Finding, Rule, Subject } from '../rule';
import { SETTINGS_RULES } from '../settings/rules';
import { hasVersion } from '../versions';

export const INSTANCE_RULES = {
  trackingLabel: {
    id: 'tracking-label-too-long',
    level: 'warning',
    summary: 'Before Argo CD 3.0, the name does not fit the label that tracks resources by default.',
  },
  elsewhere: {
    id: 'outside-argocd-namespace',
    level: 'warning',
    summary: "An application is outside its `ArgoCd`'s namespace, and no project in the stack shows that it may be.",
  },
  project: {
    id: 'empty-project',
    level: 'warning',
    summary: 'The project is empty, which Argo CD rewrites to `default`.',
  },
  projectName: {
    id: 'impossible-project',
    level: 'warning',
    summary: 'No project can have the name that an application gives, such as `My Team`.',
  },
} satisfies Record<string, Rule>;

const MAX_LABEL = 63;

export function checkInstance(subject: Subject): Finding[] {
  const { metadata, spec } = subject.manifest;
  if (!isTree(metadata) || !isTree(spec)) return [];
  return [...checkNameAndNamespace(metadata, spec, subject), ...checkProject(spec)];
}

function checkNameAndNamespace({ name, namespace }: Tree, { project }: Tree, subject: Subject): Finding[] {
  const home = subject.controlPlaneNamespace;
  // The `ArgoCd`'s namespace may be a token, which is no valid namespace.
  const elsewhere = typeof namespace === 'string' && home !== undefined && namespace !== home && isValidNamespace(home);
  const findings: Finding[] = [];
  if (
    typeof name === 'string' &&
    name.length + (elsewhere ? namespace.length + 1 : 0) > MAX_LABEL &&
    !hasVersion(subject, '3.0')
  ) {
    const problem = `is${elsewhere ? ', with its namespace,' : ''} over the ${MAX_LABEL} characters of the label that tracks resources`;
    const fix = 'shorten it, or skip this rule if your Argo CD tracks by annotation';
    findings.push(finding(INSTANCE_RULES.trackingLabel, ['metadata', 'name'], name, problem, fix));
  }
  if (!elsewhere) return findings;
  const watched = subject.settings?.applicationNamespaces;
  if (watched && !mayMatchNamespace(watched.map(namespacePatternOf), namespace, hasVersion(subject, '2.12'))) {
    const problem = `is neither Argo CD's own ("${home}") nor in applicationNamespaces, so the application is never processed`;
    const fix = 'move it, or add the namespace to applicationNamespaces of the ArgoSettings';
    return [...findings, finding(SETTINGS_RULES.namespace, ['metadata', 'namespace'], namespace, problem, fix)];
  }
  // The project that Argo CD creates has no sourceNamespaces, while one that is declared elsewhere may.
  if (typeof project === 'string' && !subject.catalog.project(project) && (!watched || project === 'default')) {
    const problem = `is not Argo CD's own ("${home}"), so by default the application is never processed`;
    const fix = "move it, or skip this rule if application.namespaces and the project's sourceNamespaces allow it";
    findings.push(finding(INSTANCE_RULES.elsewhere, ['metadata', 'namespace'], namespace, problem, fix));
  }
  return findings;
}

function checkProject({ project }: Tree): Finding[] {
  if (typeof project !== 'string' || isValidName(project)) return [];
  const path = ['spec', 'project'];
  if (project === '') {
    return [
      finding(
        INSTANCE_RULES.project,
        path,
        '',
        'is rewritten by Argo CD, so every plan shows a change',
        'write "default"',
      ),
    ];
  }
  const fix = "give the project's name, which has only lowercase letters, digits, dashes and dots";
  return [
    finding(
      INSTANCE_RULES.projectName,
      path,
      project,
      'is a name that no project can have, so the application never syncs',
      fix,
    ),
  ];
}
