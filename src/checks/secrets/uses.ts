// An application against the Secrets of its repositories and of its cluster.
import { sourcesOf } from '../../argocd/application';
import { hasOwnLogin, keyOf, namespacesOf, secretName, secretTypeOf } from '../../argocd/secret-values';
import { Finding, Rule } from '../../findings/finding';
import { append } from '../../values/lists';
import { isKnown, Manifest, Value, valueAt } from '../../values/value';
import { Catalog } from '../catalog';
import { Subject } from '../rule';

export const USE_RULES = {
  credentials: {
    id: 'credentials-not-used',
    level: 'warning',
    summary:
      'The only credentials for a repository belong to another project, or spell its URL another way, so Argo CD sends none.',
  },
  namespace: {
    id: 'namespace-not-managed',
    level: 'warning',
    summary: "The application's cluster is limited to other namespaces.",
  },
} satisfies Record<string, Rule>;

export function checkCredentials({ manifest: { spec }, catalog }: Subject): Finding[] {
  const logins = catalog.derived(loginsByLooseUrl);
  if (logins.size === 0) return [];
  const project = valueAt(spec, ['project']) || 'default';
  return sourcesOf(spec).flatMap(({ source: { repoURL: url }, path }) => {
    if (typeof url !== 'string' || catalog.credentialsFor(url, project).some(isLogin)) return [];
    const similar = logins.get(looseUrl(catalog.normalUrl(url))) ?? [];
    const hasSameUrl = (secret: Manifest): boolean =>
      catalog.normalUrl(String(keyOf(secret, 'url'))) === catalog.normalUrl(url);
    // A token may stand for any project.
    const mayBeUsed = (secret: Manifest): boolean =>
      hasSameUrl(secret) && !(isKnown(project) && isKnown(keyOf(secret, 'project')));
    if (similar.length === 0 || similar.some(mayBeUsed)) return [];

    const sameUrl = similar.find(hasSameUrl);
    const { problem, fix } = whyUnused(sameUrl);
    return {
      rule: USE_RULES.credentials,
      path: ['spec', ...path, 'repoURL'],
      value: url,
      problem: `gets no credentials, since ${secretName(sameUrl ?? similar[0])} ${problem}`,
      fix,
    };
  });
}

/** `sameUrl` is a Secret with a login for the application's very URL, if there is one. */
function whyUnused(sameUrl: Manifest | undefined): Pick<Finding, 'problem' | 'fix'> {
  if (!sameUrl) {
    return {
      problem: 'spells the URL another way',
      fix: 'write both alike, with the same scheme and the same last "/"',
    };
  }
  if (keyOf(sameUrl, 'project')) {
    return { problem: 'is scoped to another project', fix: 'add a repository for this project, or one for all' };
  }
  return {
    problem: 'gives way to a repository with the same URL and no login',
    fix: 'give that one the auth, or remove it',
  };
}

/**
 * The Secrets that Argo CD reads repositories with. Where the URL of one is a token it may serve any repository, and
 * none is returned.
 */
function loginsByLooseUrl(catalog: Catalog): Map<string, Manifest[]> {
  const logins = new Map<string, Manifest[]>();
  for (const secret of catalog.manifests.filter(isLogin)) {
    const url = keyOf(secret, 'url') ?? '';
    if (typeof url !== 'string') return new Map();
    const key = looseUrl(catalog.normalUrl(url));
    append(logins, key, secret);
  }
  logins.delete('');
  return logins;
}

function isLogin(secret: Manifest): boolean {
  const type = secretTypeOf(secret);
  return (
    (type === 'repository' || type === 'repo-creds') &&
    (hasOwnLogin(secret) || keyOf(secret, 'gcpServiceAccountKey') !== undefined)
  );
}

/**
 * A URL without its scheme, user, default port and trailing slash. People expect these not to matter, but to Argo CD
 * they do.
 */
function looseUrl(url: string): string {
  return url
    .replace(/^([a-z]+:\/\/)?([^/]*@)?/, '')
    .replace(/^([^/:]*):(22|80|443)(?=\/|$)/, '$1')
    .replace(/(\.git)?(?<!\/)\/+$/, '');
}

export function checkClusterNamespace({ manifest: { spec }, catalog }: Subject): Finding[] {
  const cluster = catalog.cluster(valueAt(spec, ['destination']));
  const managed = cluster && catalog.derived(managedNamespaces).get(cluster);
  const namespace = valueAt(spec, ['destination', 'namespace']);
  if (!cluster || !managed || typeof namespace !== 'string' || managed.has(namespace)) return [];
  return [
    {
      rule: USE_RULES.namespace,
      path: ['spec', 'destination', 'namespace'],
      value: namespace,
      problem: `is not among the namespaces that ${secretName(cluster)} limits its cluster to`,
      fix: 'add it there, or deploy to one of those',
    },
  ];
}

/** The namespaces of each cluster that is limited to some, if all of them are known. */
function managedNamespaces({ manifests }: Catalog): Map<Manifest, Set<Value>> {
  const limited = manifests
    .filter((manifest) => keyOf(manifest, 'namespaces'))
    .map((cluster) => [cluster, namespacesOf(cluster)] as const);
  return new Map(
    limited
      .filter(([, names]) => names.length > 0 && isKnown(names))
      .map(([cluster, names]) => [cluster, new Set(names)]),
  );
}
