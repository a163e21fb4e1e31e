// The Secrets of repositories and of credential templates.
import { checkKeys, Keys, outline, textForm } from './keys';
import { SECRET_RULES } from './rules';
import { isSshUrl } from '../../manifest/git-url';
import { Tree } from '../../manifest/value';
import { Report, Subject } from '../rule';
import { hasVersion, tooOld } from '../versions';

const BOOLEAN = textForm(/^(1|t|T|true|TRUE|True|0|f|F|false|FALSE|False)$/, 'must be a boolean', 'give true or false');
const INTEGER = textForm(/^[-+]?\d{1,18}$/, 'must be a whole number', 'give one');

const SHARED: Keys = {
  url: { url: true },
  type: { form: textForm(/^(git|helm|oci|)$/, 'must be "git", "helm" or "oci"', 'use a member of RepositoryType') },
  username: {},
  password: { secret: true },
  bearerToken: { secret: true, since: '3.0' },
  sshPrivateKey: { secret: true },
  tlsClientCertData: {},
  tlsClientCertKey: { secret: true },
  githubAppID: { form: INTEGER },
  githubAppInstallationID: { form: INTEGER },
  githubAppPrivateKey: { secret: true },
  githubAppEnterpriseBaseUrl: {},
  gcpServiceAccountKey: { secret: true },
  proxy: { url: true },
  noProxy: { since: '2.13' },
  enableOCI: { form: BOOLEAN },
  forceHttpBasicAuth: { form: BOOLEAN },
  useAzureWorkloadIdentity: { form: BOOLEAN, since: '3.0' },
  insecureOCIForceHttp: { form: BOOLEAN, since: '3.1' },
  azureServicePrincipalClientSecret: { secret: true, since: '3.5' },
  azureActiveDirectoryEndpoint: { since: '3.5' },
};

export const REPOSITORY_KEYS: Keys = {
  ...SHARED,
  name: {},
  project: {},
  insecure: { form: BOOLEAN },
  insecureIgnoreHostKey: { form: BOOLEAN },
  enableLfs: { form: BOOLEAN },
  depth: { form: INTEGER, since: '3.3' },
  webhookManifestCacheWarmDisabled: { form: BOOLEAN, since: '3.5' },
  azureServicePrincipalClientId: { since: '3.5' },
  azureServicePrincipalTenantId: { since: '3.5' },
};

export const TEMPLATE_KEYS: Keys = { ...SHARED, azureServicePrincipalClientID: { since: '3.5' }, azureServicePrincipalTenantID: { since: '3.5' } };

/** The key that chooses each way to log in to Git, in the order in which Argo CD tries them. */
const GIT_LOGINS = [
  'password', 'bearerToken', 'sshPrivateKey', 'githubAppPrivateKey', 'gcpServiceAccountKey', 'useAzureWorkloadIdentity', 'azureServicePrincipalClientSecret',
];
const REGISTRY_LOGINS = ['password', 'useAzureWorkloadIdentity'];

export function checkRepository(data: Tree, isTemplate: boolean, subject: Subject, report: Report): void {
  checkKeys(data, isTemplate ? TEMPLATE_KEYS : REPOSITORY_KEYS, ['stringData'], subject, report);
  const need = (key: string, reason: string): unknown =>
    data[key] || report({ rule: SECRET_RULES.missing, path: ['stringData', key], problem: `is required${reason}`, fix: 'give it' });
  need('url', '');
  if (data.tlsClientCertData) need('tlsClientCertKey', ' beside tlsClientCertData');
  if (data.tlsClientCertKey) need('tlsClientCertData', ' beside tlsClientCertKey');
  if (data.githubAppPrivateKey) need('githubAppID', ' for a GitHub App');
  if (data.githubAppPrivateKey && !hasVersion(subject, '3.3')) need('githubAppInstallationID', ' for a GitHub App before Argo CD 3.3');
  if (data.type === 'oci' && !hasVersion(subject, '3.1')) report(tooOld(subject, '3.1', ['stringData', 'type'], undefined, 'use a Helm repository with enableOci'));

  if (isTemplate && outline(data.url).includes('*')) {
    report({
      rule: SECRET_RULES.glob,
      path: ['stringData', 'url'],
      problem: 'has a "*", but a template matches by how a URL starts and takes no glob',
      fix: 'end it before the "*"',
    });
  }
  checkLogins(data, isTemplate, report);
}

/** Credentials that Argo CD would never send, so that it fails as if there were none. */
function checkLogins(data: Tree, isTemplate: boolean, report: Report): void {
  const ignore = (key: string, problem: string, fix: string): void => report({ rule: SECRET_RULES.ignored, path: ['stringData', key], problem, fix });
  const logins = GIT_LOGINS.filter((key) => data[key] && data[key] !== 'false');
  const url = outline(data.url).toLowerCase();
  if (data.type === 'helm' || data.type === 'oci') {
    for (const key of logins.filter((login) => !REGISTRY_LOGINS.includes(login))) {
      ignore(key, 'works only for a Git repository', 'log in with a password or a client certificate');
    }
    return;
  }
  if (data.type && data.type !== 'git') return;

  const overSsh = url.startsWith('ssh://') || (!url.includes('\0') && isSshUrl(url));
  const unfit = logins.filter((key) => (key === 'sshPrivateKey' ? /^https?:\/\//.test(url) : overSsh));
  for (const key of unfit) {
    if (overSsh) ignore(key, 'is not used over SSH', 'give an https:// URL, or log in with an SSH key');
    else ignore(key, 'is not used over HTTP', 'give a URL such as "git@example.com:team/repo.git", or log in another way');
  }
  for (const key of unfit.length ? [] : logins.slice(1)) ignore(key, `is a second way to log in, beside ${logins[0]}`, 'keep one of them');
  // A template without a type also serves Helm repositories.
  if (data.tlsClientCertData && logins.length === 0 && (!isTemplate || data.type === 'git')) {
    ignore('tlsClientCertData', 'is shown to a Git server only beside another way to log in', 'add a password, or set the type if this is no Git repository');
  }
}
