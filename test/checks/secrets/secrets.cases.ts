// Secrets, for the checks' own tests and for those against a real Argo CD.
import { Call, Manifest } from '../../../src/values/value';
import { secretOf, textOf, token } from '../project/support';

const REPO = 'https://git.example.com/apps.git';
export const SERVER = 'https://prod.example.com';
const LOCAL = 'https://kubernetes.default.svc';
const SSH = 'git@git.example.com:apps.git';
export const EXEC = { command: 'login', apiVersion: 'client.authentication.k8s.io/v1' };
export const CERT = { tlsClientCertData: 'cert', tlsClientCertKey: token() };

export const repository = (keys: object, type = 'repository') => secretOf(type, { url: REPO, ...keys });
export const template = (keys: object) => repository(keys, 'repo-creds');
export const cluster = (keys: object) => secretOf('cluster', { name: 'prod', server: SERVER, ...keys });
export const config = (fields: object, keys = {}) => cluster({ config: JSON.stringify(fields), ...keys });
export const exec = (fields: object) => config({ execProviderConfig: { ...EXEC, ...fields } });
const spliced = (before: string, after: string) =>
  cluster({ config: textOf(before, new Call('json', [token()]), after) });

/** The rule, a part of its message, a Secret that trips it, and one that just does not. */
export const CASES: [string, string, Manifest, Manifest][] = [
  ...['password', 'bearerToken', 'gcpServiceAccountKey', 'azureServicePrincipalClientSecret'].map(
    (key): (typeof CASES)[0] => [
      'literal-secret',
      `'stringData.${key}' is a secret`,
      template({ [key]: 'x' }),
      template({ [key]: token() }),
    ],
  ),
  [
    'literal-secret',
    'sshPrivateKey',
    repository({ url: SSH, sshPrivateKey: 'x' }),
    repository({ url: SSH, sshPrivateKey: textOf(token(), '\n') }),
  ],
  [
    'literal-secret',
    'githubAppPrivateKey',
    repository({ githubAppID: '1', githubAppPrivateKey: 'x' }),
    repository({ githubAppID: '1', githubAppPrivateKey: token() }),
  ],
  [
    'literal-secret',
    'tlsClientCertKey',
    repository({ type: 'helm', ...CERT, tlsClientCertKey: 'x' }),
    repository({ type: 'helm', ...CERT }),
  ],
  [
    'literal-secret',
    "'stringData.url' has a password",
    repository({ url: 'https://u:p@example.com/a' }),
    repository({ url: 'https://org@example.com:8443/a@b' }),
  ],
  [
    'literal-secret',
    "'stringData.proxy'",
    repository({ proxy: textOf('http://u:p@', token()) }),
    repository({ proxy: textOf('http://u:', token(), '@proxy') }),
  ],
  ['literal-secret', "'stringData.config.bearerToken'", config({ bearerToken: 'x' }), spliced('{"bearerToken":', '}')],
  [
    'literal-secret',
    "'stringData.config.password'",
    spliced('{"password":"x","username":', '}'),
    spliced('{"username":"x","password":', '}'),
  ],
  [
    'literal-secret',
    'tlsClientConfig.keyData',
    config({ tlsClientConfig: { keyData: 'QQ==' } }),
    config({ tlsClientConfig: { certData: 'QQ==' } }),
  ],
  [
    'literal-secret',
    'config.proxyUrl',
    config({ proxyUrl: 'socks5://u:p@proxy' }),
    config({ proxyUrl: 'socks5://proxy:1080' }),
  ],
  [
    'literal-secret',
    'env.AZURE_CLIENT_SECRET',
    exec({ env: { AZURE_CLIENT_SECRET: 'x' } }),
    exec({ env: { AZURE_FEDERATED_TOKEN_FILE: '/x' } }),
  ],
  [
    'secret-not-read',
    'must be one of repository, repo-creds, cluster',
    repository({}, 'repo'),
    repository({}, 'repository-write'),
  ],
  ['secret-missing-key', "'stringData.url' is required", repository({ url: '' }), repository({ url: token() })],
  ['secret-missing-key', "'stringData.server' is required", cluster({ server: '' }), cluster({ server: token() })],
  [
    'secret-missing-key',
    'beside tlsClientCertData',
    repository({ password: token(), tlsClientCertData: 'c' }),
    repository({ password: token(), ...CERT }),
  ],
  ['secret-missing-key', 'beside tlsClientCertKey', template({ tlsClientCertKey: token() }), template(CERT)],
  [
    'secret-missing-key',
    "'stringData.githubAppID'",
    repository({ githubAppPrivateKey: token() }),
    repository({ githubAppPrivateKey: token(), githubAppID: token() }),
  ],
  ['secret-invalid-value', 'must be a boolean', repository({ insecure: 'yes' }), repository({ insecure: 'T' })],
  ['secret-invalid-value', 'must be a whole number', repository({ depth: '1.5' }), repository({ depth: '15' })],
  ['secret-ignored-key', 'must be "git", "helm" or "oci"', repository({ type: 'Helm' }), repository({ type: 'helm' })],
  [
    'secret-ignored-key',
    'has a name that is no namespace',
    cluster({ namespaces: 'a,team-*' }),
    cluster({ namespaces: 'a, b,' }),
  ],
  [
    'secret-invalid-value',
    'must be a JSON object',
    cluster({ config: '{"a":' }),
    cluster({ config: textOf('{"a":', token()) }),
  ],
  [
    'secret-invalid-value',
    'encode PEM text with Fn.base64encode',
    config({ tlsClientConfig: { caData: '-----BEGIN' } }),
    config({ tlsClientConfig: { caData: 'QUJD\nQQ==\n' } }),
  ],
  [
    'secret-invalid-value',
    'together with caData',
    spliced('{"tlsClientConfig":{"insecure":true,"caData":', '}}'),
    config({ tlsClientConfig: { insecure: true } }),
  ],
  [
    'secret-invalid-value',
    'must be a boolean',
    config({ disableCompression: 'true' }),
    config({ disableCompression: true }),
  ],
  [
    'secret-invalid-value',
    'must be a list of strings',
    exec({ args: [1] }),
    spliced('{"execProviderConfig":{"args":["a",', ']}}'),
  ],
  ['secret-invalid-value', 'must be a map of strings', exec({ env: { A: 1 } }), exec({ env: { A: '1' } })],
  [
    'secret-invalid-value',
    'apiVersion',
    exec({ apiVersion: 'v1beta1' }),
    exec({ apiVersion: 'client.authentication.k8s.io/v1beta1' }),
  ],
  [
    'secret-invalid-value',
    'an http, https or socks5 URL',
    config({ proxyUrl: 'proxy:3128' }),
    config({ proxyUrl: 'http://proxy:3128' }),
  ],
  [
    'secret-unknown-key',
    'did you mean "enableOCI"?',
    repository({ enableOci: 'true' }),
    repository({ enableOCI: 'true' }),
  ],
  ['secret-unknown-key', "'stringData.project'", template({ project: 'web' }), repository({ project: 'web' })],
  [
    'secret-unknown-key',
    'did you mean "roleARN"?',
    config({ awsAuthConfig: { role_arn: 'r' } }),
    config({ awsAuthConfig: { roleARN: 'r' } }),
  ],
  [
    'secret-unknown-key',
    'constructor',
    cluster({ constructor: 'x' }),
    exec({ provideClusterInfo: true, config: { anything: 1 } }),
  ],
  [
    'secret-ignored-key',
    'is not used over HTTP',
    repository({ sshPrivateKey: token() }),
    repository({ url: token(), sshPrivateKey: token() }),
  ],
  [
    'secret-ignored-key',
    'is not used over SSH',
    repository({ url: SSH, password: token() }),
    repository({ url: 'https://git@example.com/a', password: token() }),
  ],
  [
    'secret-ignored-key',
    'works only for a Git repository',
    repository({ type: 'oci', bearerToken: token() }),
    repository({ type: 'oci', password: token() }),
  ],
  [
    'secret-ignored-key',
    'a second way to log in',
    repository({ password: token(), useAzureWorkloadIdentity: 'true' }),
    repository({ password: token(), useAzureWorkloadIdentity: 'false' }),
  ],
  ['secret-ignored-key', 'only beside another way to log in', repository(CERT), repository({ ...CERT, type: token() })],
  ['secret-ignored-key', 'ends in "/"', cluster({ server: `${SERVER}/` }), cluster({ server: `${SERVER}/k8s` })],
  [
    'secret-ignored-key',
    'has no effect without namespaces',
    cluster({ clusterResources: 'true' }),
    cluster({ clusterResources: 'true', namespaces: token() }),
  ],
  ['secret-ignored-key', 'is not the number of a shard', cluster({ shard: '-1' }), cluster({ shard: '0' })],
  [
    'secret-ignored-key',
    'the cluster that Argo CD runs in',
    config({ execProviderConfig: EXEC }, { server: LOCAL }),
    config({ tlsClientConfig: { insecure: false } }, { server: LOCAL }),
  ],
  [
    'secret-ignored-key',
    'only with provideClusterInfo',
    exec({ config: { a: 1 } }),
    exec({ provideClusterInfo: true }),
  ],
  [
    'secret-ignored-key',
    'is not the ARN of a secret',
    repository({ secretArn: 'git-token' }),
    template({ secretArn: 'arn:aws-cn:secretsmanager:r:1:secret:a' }),
  ],
  [
    'credentials-url-glob',
    'takes no glob',
    template({ url: 'https://example.com/team/*' }),
    template({ url: 'https://example.com/team/' }),
  ],
];
