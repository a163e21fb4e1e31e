// Which of Argo CD's Secrets a manifest is, and what it holds.
import { Call, Manifest, Value, valueAt } from '../values/value';

export const TYPE_LABEL = 'argocd.argoproj.io/secret-type';

/** The value of the label that tells Argo CD what a Secret is. */
export function secretTypeOf({ kind, metadata }: Manifest): Value | undefined {
  return kind === 'Secret' ? labelIn(metadata.labels) : undefined;
}

/** The value of one of a Secret's keys. To Argo CD an empty one is missing. */
export function keyOf({ stringData }: Manifest, key: string): Value | undefined {
  return valueAt(stringData, [key]) || undefined;
}

/** How a message refers to a Secret. */
export function secretName({ metadata: { name } }: Manifest): string {
  return typeof name === 'string' ? `the Secret "${name}"` : 'another Secret';
}

/**
 * The keys of which Argo CD takes any one for a repository's own login. `secretArn` is that of Amazon's Argo CD for
 * EKS.
 */
const LOGIN_KEYS = [
  'username',
  'password',
  'bearerToken',
  'sshPrivateKey',
  'tlsClientCertData',
  'githubAppPrivateKey',
  'useAzureWorkloadIdentity',
  'azureServicePrincipalClientSecret',
  'secretArn',
];

/** Whether a repository has a login of its own, so that it takes none from a credential template. */
export function hasOwnLogin(repository: Manifest): boolean {
  return LOGIN_KEYS.some((key) => keyOf(repository, key));
}

/** The namespaces that a cluster is limited to, if it is. A token stands as one item. */
export function namespacesOf(cluster: Manifest): Value[] {
  const listed = keyOf(cluster, 'namespaces') ?? '';
  return typeof listed === 'string'
    ? listed
        .split(',')
        .map((name) => name.trim())
        .filter((name) => name)
    : [listed];
}

/** A cluster's URL as Argo CD compares it. */
export function normalServer(server: Value): Value {
  return typeof server === 'string' ? server.replace(/(?<!\/)\/+$/, '') : server;
}

/** Whether a cluster's `server` is an ARN, as in Amazon's Argo CD for EKS. */
export function isEksArn(server: Value | undefined): boolean {
  return textWithTokenMarks(server).startsWith('arn:');
}

/** Text with a NUL for each token. */
export function textWithTokenMarks(value: Value | undefined): string {
  if (value instanceof Call && value.operation === 'text') return value.args.map(textWithTokenMarks).join('');
  return typeof value === 'string' ? value : value === undefined ? '' : '\0';
}

/** Where the user's labels are a token, they are merged over the label. */
function labelIn(labels: Value | undefined): Value | undefined {
  if (!(labels instanceof Call && labels.operation === 'merge')) return valueAt(labels, [TYPE_LABEL]);
  return labels.args.map(labelIn).reduce((before, label) => label ?? before, undefined);
}
