import { TerraformStack, TerraformVariable } from 'cdktf';
import {
  ArgoRepository,
  ArgoRepositoryCredentials,
  ArgoRepositoryProps,
  RepositoryAuth,
  RepositoryType,
} from '../../../src';
import { REPOSITORY_KEYS, TEMPLATE_KEYS } from '../../../src/checks/secrets/repository';
import { errorsOf, newStack, REPO, synth } from '../../support/synth';

const TYPE_LABEL = 'argocd.argoproj.io/secret-type';
const CERT = { tlsClientCertData: 'cert', tlsClientCertKey: 'key' };
const PASSWORD = RepositoryAuth.password({ username: 'git', password: 'pw' });
const AZURE = RepositoryAuth.azureServicePrincipal({
  tenantId: 't',
  clientId: 'c',
  clientSecret: 's',
  activeDirectoryEndpoint: 'e',
});

const repository = (props: Partial<ArgoRepositoryProps>) =>
  new ArgoRepository(newStack(), 'apps', { url: REPO, ...props }).toManifest();
const template = (props: Partial<ArgoRepositoryProps>) =>
  new ArgoRepositoryCredentials(newStack(), 'apps', { url: REPO, auth: PASSWORD, ...props }).toManifest();
const resourceOf = (stack: TerraformStack) => synth(stack).resource.kubernetes_secret_v1.secret_apps;

const LOGINS: [string, RepositoryAuth, object][] = [
  [
    'password',
    RepositoryAuth.password({ username: 'git', password: 'pw', forceHttpBasicAuth: true, ...CERT }),
    { username: 'git', password: 'pw', forceHttpBasicAuth: 'true', ...CERT },
  ],
  ['bearerToken', RepositoryAuth.bearerToken({ bearerToken: 'b' }), { bearerToken: 'b' }],
  ['sshKey', RepositoryAuth.sshKey({ sshPrivateKey: 'k\n' }), { sshPrivateKey: 'k\n' }],
  [
    'githubApp',
    RepositoryAuth.githubApp({
      appId: 1,
      installationId: 23456789012,
      privateKey: 'k',
      enterpriseBaseUrl: 'https://ghe.example.com',
    }),
    {
      githubAppID: '1',
      githubAppInstallationID: '23456789012',
      githubAppPrivateKey: 'k',
      githubAppEnterpriseBaseUrl: 'https://ghe.example.com',
    },
  ],
  ['clientCertificate', RepositoryAuth.clientCertificate(CERT), CERT],
  ['gcpServiceAccount', RepositoryAuth.gcpServiceAccount({ serviceAccountKey: '{}' }), { gcpServiceAccountKey: '{}' }],
  ['awsSecretsManager', RepositoryAuth.awsSecretsManager({ secretArn: 'arn' }), { secretArn: 'arn' }],
  ['azureWorkloadIdentity', RepositoryAuth.azureWorkloadIdentity(), { useAzureWorkloadIdentity: 'true' }],
  [
    'azureServicePrincipal',
    AZURE,
    {
      azureServicePrincipalTenantId: 't',
      azureServicePrincipalClientId: 'c',
      azureServicePrincipalClientSecret: 's',
      azureActiveDirectoryEndpoint: 'e',
    },
  ],
];

test('a repository is a kubernetes_secret_v1 with the label that Argo CD looks for', () => {
  const stack = newStack();
  const { url } = new ArgoRepository(stack, 'apps', {
    url: REPO,
    labels: { team: 'web' },
    insecure: false,
    noProxy: [],
    project: '',
  });
  expect(resourceOf(stack)).toMatchObject({
    metadata: { name: 'apps', namespace: 'argocd', labels: { [TYPE_LABEL]: 'repository', team: 'web' } },
  });
  expect(resourceOf(stack).data).toEqual({ url: REPO });
  expect(url).toBe(REPO);
});

test('the label tells repositories from templates, and reading from writing', () => {
  const manifests = [repository({}), repository({ write: true }), template({}), template({ write: true })];
  expect(manifests.map(({ metadata }) => metadata.labels[TYPE_LABEL])).toEqual([
    'repository',
    'repository-write',
    'repo-creds',
    'repo-write-creds',
  ]);
});

test.each(LOGINS)('RepositoryAuth.%s', (_, auth, keys) => {
  expect(repository({ auth }).stringData).toEqual({ url: REPO, ...keys });
});

test("a template spells Azure's ids in capitals", () => {
  expect(template({ auth: AZURE }).stringData).toEqual({
    url: REPO,
    azureServicePrincipalTenantID: 't',
    azureServicePrincipalClientID: 'c',
    azureServicePrincipalClientSecret: 's',
    azureActiveDirectoryEndpoint: 'e',
  });
});

test('the props reach every key that Argo CD reads, and no other', () => {
  const shared = {
    type: RepositoryType.HELM,
    enableOci: true,
    insecureOciForceHttp: true,
    proxy: 'http://proxy',
    noProxy: ['a', 'b'],
  };
  const own = {
    project: 'web',
    insecure: true,
    insecureIgnoreHostKey: true,
    enableLfs: true,
    depth: 1,
    webhookManifestCacheWarmDisabled: true,
  };
  const keysOf = (make: typeof repository, props: object) =>
    Object.assign({}, ...LOGINS.map(([, auth]) => make({ ...props, auth }).stringData));
  expect(Object.keys(keysOf(repository, { ...shared, ...own })).sort()).toEqual(Object.keys(REPOSITORY_KEYS).sort());
  expect(Object.keys(keysOf(template, shared)).sort()).toEqual(Object.keys(TEMPLATE_KEYS).sort());
  expect(repository({ ...shared, ...own }).stringData).toMatchObject({
    type: 'helm',
    enableOCI: 'true',
    noProxy: 'a,b',
    depth: '1',
    project: 'web',
  });
});

test('only a Helm repository has a name by default', () => {
  const helm = { type: RepositoryType.HELM };
  const names = [{}, helm, { ...helm, name: 'secret' }, { ...helm, repositoryName: 'charts' }].map(
    (props) => repository(props).stringData.name,
  );
  expect(names).toEqual([undefined, 'apps', 'secret', 'charts']);
});

test('tokens of each type become strings, and text stays text', () => {
  const stack = newStack();
  const variable = (id: string) => new TerraformVariable(stack, id, {});
  new ArgoRepository(stack, 'apps', {
    url: `https://${variable('host').stringValue}/\${x}`,
    noProxy: variable('hosts').listValue,
    auth: RepositoryAuth.githubApp({ appId: variable('id').numberValue, privateKey: variable('key').stringValue }),
  });
  expect(resourceOf(stack).data).toEqual({
    url: 'https://${var.host}/$${x}',
    noProxy: '${join(",", var.hosts)}',
    githubAppID: '${tostring(var.id)}',
    githubAppPrivateKey: '${var.key}',
  });
});

test('ignoreChanges leaves a key to whoever rotates it', () => {
  const stack = newStack();
  new ArgoRepository(stack, 'apps', { url: REPO, ignoreChanges: ['/stringData/password'] });
  expect(resourceOf(stack).lifecycle.ignore_changes).toContain('data["password"]');
});

test.each<[any, string]>([
  [
    { auth: RepositoryAuth.password({ username: 'git', password: undefined! }) },
    "'stringData.password' needs password, which is empty or missing",
  ],
  [
    { auth: RepositoryAuth.sshKey({ sshPrivateKey: '' }) },
    "'stringData.sshPrivateKey' needs sshPrivateKey, which is empty or missing",
  ],
  [{ auth: RepositoryAuth.githubApp({ appId: NaN, privateKey: 'k' }) }, "'stringData.githubAppID' is NaN"],
  [{ auth: { username: 'git', password: 'pw' } }, "'stringData.auth' is not a RepositoryAuth"],
  [{ noProxy: 'a,b' }, "'stringData.noProxy' must be given as a list"],
  [{ timeouts: { delete: '1m' } }, "'timeouts.delete' cannot be set"],
  [{ ignoreChanges: ['/spec'] }, 'names nothing that kubernetes_secret_v1 can ignore'],
])('bad props are an error: %#', (props, message) => {
  const stack = newStack();
  new ArgoRepository(stack, 'apps', { url: REPO, ...props });
  expect(errorsOf(stack)).toEqual([expect.stringContaining(message)]);
});

test('a template needs a way to log in', () => {
  const stack = newStack();
  new ArgoRepositoryCredentials(stack, 'apps', { url: REPO, auth: undefined! });
  expect(errorsOf(stack)).toEqual([expect.stringContaining("'stringData.auth' is not a RepositoryAuth")]);
});
