// Where a project lives, and its lists of repositories, destinations, namespaces and service accounts.
import { checkDuplicates } from './duplicates';
import { compileGlob } from './glob';
import { normaliseGitUrl } from '../../manifest/git-url';
import { isTree, itemsOf, Path, Tree, Value } from '../../manifest/value';
import { isValidNamespace } from '../metadata';
import { Check, Report, Rule, Subject } from '../rule';
import { hasVersion, tooOld } from '../versions';

export const RESTRICTION_RULES = {
  home: { id: 'project-outside-argocd', level: 'warning', summary: 'A project is not in the namespace of its `ArgoCd`, so Argo CD does not see it.' },
  denyAll: { id: 'project-deny-all', level: 'error', summary: 'A repository or a destination is `!*`, which Argo CD refuses.' },
  dead: { id: 'project-dead-pattern', level: 'warning', summary: 'A repository or a destination of a project can match nothing.' },
  account: { id: 'invalid-service-account', level: 'error', summary: 'An entry of `destinationServiceAccounts` has a bad pattern or account.' },
} satisfies Record<string, Rule>;

const GLOB_FIX = 'close each "[", and put one range or one list of characters in it';

export const checkRestrictions: Check = (subject, report) => {
  const { manifest: { metadata, spec }, controlPlaneNamespace } = subject;
  if (isOutside(metadata.namespace, controlPlaneNamespace)) {
    report({
      rule: RESTRICTION_RULES.home,
      path: ['metadata', 'namespace'],
      value: metadata.namespace,
      problem: `is not "${controlPlaneNamespace}", the only namespace in which Argo CD reads projects`,
      fix: 'leave it out, and list the namespaces of the applications in sourceNamespaces',
    });
  }
  if (!isTree(spec)) return;
  checkRepositories(spec, report);
  checkDestinations(spec, subject, report);
  checkSourceNamespaces(spec, subject, report);
  checkAccounts(spec, report);
};

/** Whether a namespace is certainly not the one that Argo CD runs in, which is the user's own text and may hold a token. */
export function isOutside(namespace: Value | undefined, controlPlaneNamespace: string | undefined): boolean {
  if (typeof namespace !== 'string' || controlPlaneNamespace === undefined) return false;
  return namespace !== controlPlaneNamespace && isValidNamespace(controlPlaneNamespace);
}

function checkRepositories({ sourceRepos }: Tree, report: Report): void {
  checkDuplicates(sourceRepos, ['spec', 'sourceRepos'], report);
  itemsOf(sourceRepos).forEach((value, index) => {
    const path = ['spec', 'sourceRepos', index];
    if (typeof value !== 'string' || refusesDenyAll(value, path, report)) return;
    const dead = (problem: string, fix: string): void => report({ rule: RESTRICTION_RULES.dead, path, value, problem, fix });
    const normal = normaliseGitUrl(value.replace(/^!/, ''));
    if (/[{}]/.test(value)) dead('has braces, which Argo CD escapes before it reads the glob', 'write an entry for each alternative');
    else if (normal === '') dead('is not a URL to Argo CD, so it matches no repository', 'give a port in digits or none, and a scheme before a host with a port');
    else if (!compileGlob(normal)) dead('is a malformed glob', GLOB_FIX);
  });
}

function checkDestinations({ destinations }: Tree, subject: Subject, report: Report): void {
  checkDuplicates(destinations, ['spec', 'destinations'], report, (item) => (isTree(item) ? [item.server ?? item.name ?? '', item.namespace ?? ''] : undefined));
  itemsOf(destinations).forEach((destination, index) => {
    if (!isTree(destination)) return;
    const path = ['spec', 'destinations', index];
    for (const key of ['server', 'name', 'namespace']) {
      const value = destination[key];
      if (typeof value !== 'string' || refusesDenyAll(value, [...path, key], report) || compileGlob(value)) continue;
      report({ rule: RESTRICTION_RULES.dead, path: [...path, key], value, problem: 'is a malformed glob', fix: GLOB_FIX });
    }
    const { server, name, namespace } = destination;
    const deniesAnyway = typeof namespace === 'string' && namespace.startsWith('!') && !hasVersion(subject, '2.14');
    if (!server && !name && !deniesAnyway) {
      report({ rule: RESTRICTION_RULES.dead, path, value: destination, problem: 'has neither server nor name, so it matches no cluster', fix: 'give one, or "*" for any cluster' });
    } else if (typeof server === 'string' && server.endsWith('/')) {
      report({ rule: RESTRICTION_RULES.dead, path: [...path, 'server'], value: server, problem: 'ends in "/", which Argo CD cuts off the URL of every cluster', fix: 'remove the "/"' });
    }
  });
}

function checkSourceNamespaces({ sourceNamespaces }: Tree, subject: Subject, report: Report): void {
  checkDuplicates(sourceNamespaces, ['spec', 'sourceNamespaces'], report);
  itemsOf(sourceNamespaces).forEach((value, index) => {
    if (typeof value === 'string' && value.startsWith('/') && value.endsWith('/') && !hasVersion(subject, '2.12')) {
      report(tooOld(subject, '2.12', ['spec', 'sourceNamespaces', index], value, 'write a glob'));
    }
  });
}

function checkAccounts({ destinationServiceAccounts: accounts }: Tree, report: Report): void {
  const path = ['spec', 'destinationServiceAccounts'];
  checkDuplicates(accounts, path, report, (item) => (isTree(item) ? [item.server ?? '', item.namespace ?? ''] : undefined));
  itemsOf(accounts).forEach((entry, index) => {
    if (!isTree(entry)) return;
    const refuse = (key: string, problem: string, fix: string): void =>
      report({ rule: RESTRICTION_RULES.account, path: [...path, index, key], value: entry[key], problem, fix });
    for (const key of ['server', 'namespace']) {
      const value = entry[key];
      if (typeof value !== 'string') continue;
      if (value.includes('!')) refuse(key, 'may not hold a "!"', 'put the more specific entries first instead, since the first match counts');
      else if (!compileGlob(value)) refuse(key, 'is a malformed glob', GLOB_FIX);
    }
    const account = entry.defaultServiceAccount;
    if (typeof account === 'string' && (/^ *$/.test(account) || /[!*[\]{}\\/]/.test(account))) {
      refuse('defaultServiceAccount', 'must not be blank, nor hold any of ! * [ ] { } \\ /', 'name one account, as "name" or "namespace:name"');
    }
  });
}

function refusesDenyAll(value: string, path: Path, report: Report): boolean {
  if (value !== '!*') return false;
  report({ rule: RESTRICTION_RULES.denyAll, path, value, problem: 'denies everything, which Argo CD refuses', fix: 'remove the entry, since a project denies what it does not list' });
  return true;
}
