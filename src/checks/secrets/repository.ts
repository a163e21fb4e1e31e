// The Secrets of repositories and of credential templates.
import { checkKeys, keyFinding, Keys, textFormat } from './keys';
import { SECRET_RULES } from './rules';
import { isSshUrl } from '../../argocd/git-url';
import { textWithTokenMarks } from '../../argocd/secret-values';
import { Finding } from '../../findings/finding';
import { Tree } from '../../values/value';
import { Subject } from '../rule';
import { hasVersion, tooOld } from '../versions';

const BOOLEAN = textFormat(
  /^(1|t|T|true|TRUE|True|0|f|F|false|FALSE|False)$/,
  'must be a boolean',
  'give true or false',
);
const INTEGER = textFormat(/^[-+]?\d{1,18}$/, 'must be a whole number', 'give one');
const TYPE = {
  ...textFormat(/^(git|helm|oci|)$/, 'must be "git", "helm" or "oci"', 'use a member of RepositoryType'),
  rule: SECRET_RULES.ignored,
};
const SECRET_ARN = {
  ...textFormat(
    /^arn:[\w-]+:secretsmanager:/,
    'is not the ARN of a secret in AWS Secrets Manager',
    'give the ARN, and never the secret itself',
  ),
  rule: SECRET_RULES.ignored,
};

const SHARED: Keys = {
  url: { url: true },
  type: { format: TYPE },
  username: {},
  password: { secret: true },
  bearerToken: { secret: true, since: '3.0' },
  sshPrivateKey: { secret: true },
  tlsClientCertData: {},
  tlsClientCertKey: { secret: true },
  githubAppID: { format: INTEGER },
  githubAppInstallationID: { format: INTEGER },
  githubAppPrivateKey: { secret: true },
  githubAppEnterpriseBaseUrl: {},
  gcpServiceAccountKey: { secret: true },
  proxy: { url: true },
  noProxy: { since: '2.13' },
  enableOCI: { format: BOOLEAN },
  forceHttpBasicAuth: { format: BOOLEAN },
  useAzureWorkloadIdentity: { format: BOOLEAN, since: '3.0' },
  insecureOCIForceHttp: { format: BOOLEAN, since: '3.1' },
  azureServicePrincipalClientSecret: { secret: true, since: '3.5' },
  azureActiveDirectoryEndpoint: { since: '3.5' },
  // Only Amazon's Argo CD for EKS reads this one.
  secretArn: { format: SECRET_ARN },
};

export const REPOSITORY_KEYS: Keys = {
  ...SHARED,
  name: {},
  project: {},
  insecure: { format: BOOLEAN },
  insecureIgnoreHostKey: { format: BOOLEAN },
  enableLfs: { format: BOOLEAN },
  depth: { format: INTEGER, since: '3.3' },
  webhookManifestCacheWarmDisabled: { format: BOOLEAN, since: '3.5' },
  azureServicePrincipalClientId: { since: '3.5' },
  azureServicePrincipalTenantId: { since: '3.5' },
};

export const TEMPLATE_KEYS: Keys = {
  ...SHARED,
  azureServicePrincipalClientID: { since: '3.5' },
  azureServicePrincipalTenantID: { since: '3.5' },
};

/** The key that chooses each way to log in to Git, in the order in which Argo CD tries them. */
const GIT_LOGINS = [
  'password',
  'bearerToken',
  'sshPrivateKey',
  'githubAppPrivateKey',
  'gcpServiceAccountKey',
  'useAzureWorkloadIdentity',
  'azureServicePrincipalClientSecret',
];
const REGISTRY_LOGINS = ['password', 'useAzureWorkloadIdentity'];

export function checkRepository(data: Tree, isTemplate: boolean, subject: Subject): Finding[] {
  const findings = [
    ...checkKeys(data, isTemplate ? TEMPLATE_KEYS : REPOSITORY_KEYS, ['stringData'], subject),
    ...checkRequiredKeys(data, subject),
  ];
  if (data.type === 'oci' && !hasVersion(subject, '3.1')) {
    findings.push(tooOld(subject, '3.1', ['stringData', 'type'], undefined, 'use a Helm repository with enableOci'));
  }
  if (isTemplate && textWithTokenMarks(data.url).includes('*')) {
    const problem = 'has a "*", but a template matches by how a URL starts and takes no glob';
    findings.push(keyFinding(SECRET_RULES.glob, 'url', problem, 'end it before the "*"'));
  }
  return [...findings, ...checkLogins(data, isTemplate)];
}

function checkRequiredKeys(data: Tree, subject: Subject): Finding[] {
  const reasons = {
    url: 'for Argo CD to use the Secret',
    tlsClientCertKey: data.tlsClientCertData && 'beside tlsClientCertData',
    tlsClientCertData: data.tlsClientCertKey && 'beside tlsClientCertKey',
    githubAppID: data.githubAppPrivateKey && 'for a GitHub App',
    githubAppInstallationID:
      data.githubAppPrivateKey && !hasVersion(subject, '3.3') && 'for a GitHub App before Argo CD 3.3',
  };
  return Object.entries(reasons)
    .filter(([key, reason]) => reason && !data[key])
    .map(([key, reason]) => keyFinding(SECRET_RULES.missing, key, `is required ${reason}`, 'give it'));
}

/** Credentials that Argo CD would never send, so that it fails as if there were none. */
function checkLogins(data: Tree, isTemplate: boolean): Finding[] {
  const ignored = (keys: string[], problem: string, fix: string): Finding[] =>
    keys.map((key) => keyFinding(SECRET_RULES.ignored, key, problem, fix));
  const logins = GIT_LOGINS.filter((key) => data[key] && data[key] !== 'false');
  if (data.type === 'helm' || data.type === 'oci') {
    const gitOnly = logins.filter((key) => !REGISTRY_LOGINS.includes(key));
    return ignored(gitOnly, 'works only for a Git repository', 'log in with a password or a client certificate');
  }
  if (data.type && data.type !== 'git') return [];

  const url = textWithTokenMarks(data.url).toLowerCase();
  const overSsh = url.startsWith('ssh://') || (!url.includes('\0') && isSshUrl(url));
  const httpOnly = logins.filter((key) => key !== 'sshPrivateKey');
  if (overSsh && httpOnly.length) {
    return ignored(httpOnly, 'is not used over SSH', 'give an https:// URL, or log in with an SSH key');
  }
  if (/^https?:\/\//.test(url) && logins.includes('sshPrivateKey')) {
    return ignored(
      ['sshPrivateKey'],
      'is not used over HTTP',
      'give a URL such as "git@example.com:team/repo.git", or log in another way',
    );
  }
  // A template without a type also serves Helm repositories.
  if (data.tlsClientCertData && logins.length === 0 && !data.secretArn && (!isTemplate || data.type === 'git')) {
    const fix = 'add a password, or set the type if this is no Git repository';
    return ignored(['tlsClientCertData'], 'is shown to a Git server only beside another way to log in', fix);
  }
  return ignored(logins.slice(1), `is a second way to log in, beside ${logins[0]}`, 'keep one of them');
}
