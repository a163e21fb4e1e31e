// Where a project lives, and its lists of repositories, destinations and namespaces.
import { DEAD_PATTERN, unmatchableNameGlob, malformedGlob, Mistake } from './dead-patterns';
import { duplicatesIn } from './duplicates';
import { notEditable } from './not-editable';
import { normaliseGitUrl } from '../../argocd/git-url';
import { compileGlob } from '../../argocd/glob';
import { Finding, Rule } from '../../findings/finding';
import { isTree, itemsOf, Path, Tree, Value } from '../../values/value';
import { isValidNamespace } from '../metadata';
import { Subject } from '../rule';
import { hasVersion, tooOld } from '../versions';

export const RESTRICTION_RULES = {
  outside: {
    id: 'project-outside-argocd',
    level: 'warning',
    summary: 'A project is not in the namespace of its `ArgoCd`, so Argo CD does not see it.',
  },
  denyAll: {
    id: 'project-deny-all',
    level: 'warning',
    summary: "A repository or a destination is `!*`, so Argo CD's UI and CLI cannot edit the project.",
  },
  dead: DEAD_PATTERN,
} satisfies Record<string, Rule>;

const DENY_ALL_FIX = 'remove the entry, since a project denies what it does not list';

export function checkRestrictions(subject: Subject): Finding[] {
  const { spec } = subject.manifest;
  const lists = isTree(spec)
    ? [...checkRepositories(spec), ...checkDestinations(spec, subject), ...checkSourceNamespaces(spec, subject)]
    : [];
  return [...checkNamespace(subject), ...lists];
}

/**
 * Whether a namespace is certainly not the one that Argo CD runs in, which is the user's own text and may hold a token.
 */
export function isOutside(namespace: Value | undefined, controlPlaneNamespace: string | undefined): boolean {
  if (typeof namespace !== 'string' || controlPlaneNamespace === undefined) return false;
  return namespace !== controlPlaneNamespace && isValidNamespace(controlPlaneNamespace);
}

function checkNamespace({ manifest: { metadata }, controlPlaneNamespace }: Subject): Finding[] {
  if (!isOutside(metadata.namespace, controlPlaneNamespace)) return [];
  return [
    {
      rule: RESTRICTION_RULES.outside,
      path: ['metadata', 'namespace'],
      value: metadata.namespace,
      problem: `is not "${controlPlaneNamespace}", the only namespace in which Argo CD reads projects`,
      fix: 'leave it out, and list the namespaces of the applications in sourceNamespaces',
    },
  ];
}

function checkRepositories({ sourceRepos }: Tree): Finding[] {
  const findings = itemsOf(sourceRepos).flatMap((value, index) => {
    const path = ['spec', 'sourceRepos', index];
    if (value !== '!*') {
      return typeof value === 'string' ? unmatchablePattern(path, value, unmatchableRepositoryGlob(value)) : [];
    }
    // After a "!", the star stops at a slash like any other.
    const problem = notEditable('allows every URL with a "/" in it, instead of denying all');
    return { rule: RESTRICTION_RULES.denyAll, path, value, problem, fix: DENY_ALL_FIX };
  });
  return [...duplicatesIn(sourceRepos, ['spec', 'sourceRepos']), ...findings];
}

function unmatchableRepositoryGlob(glob: string): Mistake | undefined {
  if (/[{}]/.test(glob)) {
    return {
      problem: 'has braces, which Argo CD escapes before it reads the glob',
      fix: 'write an entry for each alternative',
    };
  }
  const normal = normaliseGitUrl(glob.replace(/^!/, ''));
  if (normal !== '') return malformedGlob(normal);
  return {
    problem: 'is not a URL to Argo CD, so it matches no repository',
    fix: 'give a port in digits or none, and a scheme before a host with a port',
  };
}

function checkDestinations({ destinations }: Tree, subject: Subject): Finding[] {
  const path = ['spec', 'destinations'];
  const entries = itemsOf(destinations);
  return [
    ...duplicatesIn(destinations, path, (entry) =>
      isTree(entry) ? [entry.server ?? entry.name ?? '', entry.namespace ?? ''] : undefined,
    ),
    ...entries.flatMap((entry, index) =>
      isTree(entry) ? checkDestination(entry, entries, [...path, index], subject) : [],
    ),
  ];
}

function checkDestination(entry: Tree, entries: Value[], path: Path, subject: Subject): Finding[] {
  const findings = ['server', 'name', 'namespace'].flatMap((key) => {
    const value = entry[key];
    if (typeof value !== 'string') return [];
    if (value !== '!*') {
      return unmatchablePattern([...path, key], value, unmatchableDestinationGlob(key, value.replace(/^!/, '')));
    }
    return {
      rule: RESTRICTION_RULES.denyAll,
      path: [...path, key],
      value,
      problem: notEditable('denies everything'),
      fix: DENY_ALL_FIX,
    };
  });
  const { server, name, namespace } = entry;
  const deniesNamespace = typeof namespace === 'string' && namespace.startsWith('!');
  // Up to 2.13 a denied namespace counts on every cluster.
  if (server || (deniesNamespace && !hasVersion(subject, '2.14'))) return findings;
  if (!name) {
    const mistake = {
      problem: 'has neither server nor name, so it matches no cluster',
      fix: 'give one, or "*" for any cluster',
    };
    return [...findings, ...unmatchablePattern(path, entry, mistake)];
  }
  return deniesNamespace
    ? [...findings, ...unmatchablePattern([...path, 'namespace'], namespace, overruledDenial(name, namespace, entries))]
    : findings;
}

function unmatchableDestinationGlob(key: string, glob: string): Mistake | undefined {
  if (key === 'namespace') return unmatchableNameGlob(glob);
  if (key === 'name' || !glob.endsWith('/')) return malformedGlob(glob);
  return { problem: 'ends in "/", which Argo CD cuts off the URL of every cluster', fix: 'remove the "/"' };
}

/** A denied namespace outweighs the other entries only where its own entry matches the cluster by `server`. */
function overruledDenial(name: Value, denial: string, entries: Value[]): Mistake | undefined {
  const matches = (glob: Value | undefined, text: Value): boolean => {
    if (typeof glob !== 'string' || typeof text !== 'string') return false;
    return glob.startsWith('!') ? compileGlob(glob.slice(1))?.(text) === false : compileGlob(glob)?.(text) === true;
  };
  // The denied pattern is tried below as if it were a namespace, which works only for a name or a glob with stars.
  if (/[{[\\]/.test(denial) || entries.some((other) => isTree(other) && other.server && other.namespace === denial)) {
    return undefined;
  }
  const allowing = entries.findIndex(
    (other) =>
      isTree(other) && (other.server === '*' || matches(other.name, name)) && matches(other.namespace, denial.slice(1)),
  );
  if (allowing < 0) return undefined;
  return {
    problem: `denies nothing, since destinations[${allowing}] allows that namespace and this entry has no server`,
    fix: 'give the cluster by server in this entry, or "*" for all',
  };
}

function checkSourceNamespaces({ sourceNamespaces }: Tree, subject: Subject): Finding[] {
  const findings = itemsOf(sourceNamespaces).flatMap((value, index) => {
    const path = ['spec', 'sourceNamespaces', index];
    if (typeof value !== 'string') return [];
    const isRegex = value.startsWith('/') && value.endsWith('/');
    if (!isRegex) return unmatchablePattern(path, value, unmatchableNameGlob(value));
    return hasVersion(subject, '2.12') ? [] : tooOld(subject, '2.12', path, value, 'write a glob');
  });
  return [...duplicatesIn(sourceNamespaces, ['spec', 'sourceNamespaces']), ...findings];
}

function unmatchablePattern(path: Path, value: Value, mistake: Mistake | undefined): Finding[] {
  return mistake ? [{ rule: DEAD_PATTERN, path, value, ...mistake }] : [];
}
