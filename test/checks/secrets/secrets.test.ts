import { Fn, TerraformVariable } from 'cdktf';
import { CASES, CERT, cluster, config, EXEC, exec, repository, SERVER, template } from './secrets.cases';
import { ArgoCluster, ArgoRepository, ClusterAuth, RepositoryAuth } from '../../../src';
import { SECRETS } from '../../../src/checks/secrets';
import { Manifest } from '../../../src/values/value';
import { errorsOf, newStack, REPO, warningsOf } from '../../support/synth';
import { damaged, messagesOf, secretOf, token } from '../project/support';

test.each(CASES)('%s: %s', (rule, message, bad, good) => {
  expect(messagesOf(SECRETS, bad)).toEqual([expect.stringContaining(message)]);
  expect(messagesOf(SECRETS, bad)[0]).toContain(`[${rule}]`);
  expect(messagesOf(SECRETS, good)).toEqual([]);
});

test.each<[string, Manifest, string, string]>([
  ['bearerToken', repository({ bearerToken: token() }), '2.14', '3.0'],
  ['noProxy', template({ noProxy: 'a' }), '2.12', '2.13'],
  ['useAzureWorkloadIdentity', template({ useAzureWorkloadIdentity: 'true' }), '2.14', '3.0'],
  ['insecureOCIForceHttp', repository({ insecureOCIForceHttp: 'true' }), '3.0', '3.1'],
  ['type', repository({ type: 'oci' }), '3.0', '3.1'],
  ['depth', repository({ depth: '1' }), '3.2', '3.3'],
  ['githubAppInstallationID', repository({ githubAppID: '1', githubAppPrivateKey: token() }), '3.2', '3.3'],
  ['azureServicePrincipalClientID', template({ azureServicePrincipalClientID: 'c' }), '3.4', '3.5'],
  ['secret-type', repository({}, 'repository-write'), '2.13', '2.14'],
  ['secret-type', repository({}, 'repo-write-creds'), '3.1', '3.2'],
  ['profile', config({ awsAuthConfig: { profile: 'p' } }), '2.10', '2.11'],
  ['proxyUrl', config({ proxyUrl: 'http://proxy' }), '2.13', '2.14'],
  ['provideClusterInfo', exec({ provideClusterInfo: true }), '3.4', '3.5'],
])('%s depends on the version', (key, secret, before, first) => {
  expect(messagesOf(SECRETS, secret, [], { version: before })).toEqual([
    expect.stringMatching(new RegExp(`${key}.*Argo CD ${first}`)),
  ]);
  expect(messagesOf(SECRETS, secret, [], { version: first })).toEqual([]);
});

test.each<[string, Manifest, Manifest, Manifest]>([
  ['url', repository({}), repository({ url: REPO.toUpperCase() }), repository({ project: 'web' })],
  ['url', template({ url: token() }), template({ url: token() }), repository({ url: token() })],
  [
    'server',
    cluster({ server: `${SERVER}/` }),
    cluster({ name: 'other' }),
    cluster({ name: 'other', server: `${SERVER}/k8s` }),
  ],
  ['name', cluster({}), cluster({ server: token() }), cluster({ server: token(), name: 'Prod' })],
])('two Secrets that agree in %s are ambiguous', (key, first, same, different) => {
  const message = new RegExp(`^'stringData.${key}' .* the Secret "secret".*\\[secret-ambiguous\\]$`);
  expect(messagesOf(SECRETS, same, [first])).toEqual([expect.stringMatching(message)]);
  expect(messagesOf(SECRETS, different, [first])).toEqual([]);
});

test("a Secret outside Argo CD's namespace gets a warning", () => {
  expect(messagesOf(SECRETS, cluster({}), [], { controlPlaneNamespace: 'gitops' })).toEqual([
    expect.stringMatching(/is not "gitops".*\[secret-not-read\]$/),
  ]);
  expect(messagesOf(SECRETS, cluster({}), [], { controlPlaneNamespace: 'argocd' })).toEqual([]);
});

test('every rule has a case', () => {
  expect(new Set([...CASES.map(([rule]) => rule), 'secret-ambiguous'])).toEqual(
    new Set(SECRETS.rules.map(({ id }) => id)),
  );
});

test('a literal is found behind a Terraform function, and where the labels are a token', () => {
  const warnings = (key: (variable: string) => string) => {
    const stack = newStack();
    const variable = new TerraformVariable(stack, 'x', {});
    const auth = ClusterAuth.clientCertificate({ certData: 'QQ==', keyData: key(variable.stringValue) });
    new ArgoCluster(stack, 'prod', { server: SERVER, auth, labels: variable.value });
    return warningsOf(stack);
  };
  expect(warnings(() => Fn.base64encode('key'))).toEqual([expect.stringContaining('[literal-secret]')]);
  expect(
    [Fn.base64encode, (x: string) => Fn.base64encode(`${x}!`), () => Fn.filebase64('key.pem')].flatMap(warnings),
  ).toEqual([]);
});

test('no message shows a value of a Secret, whichever key it is in', () => {
  const stack = newStack();
  const secret: any = 'swordfish*/';
  const auth = RepositoryAuth.githubApp({ appId: secret, privateKey: secret, tlsClientCertKey: secret });
  const url = `https://u:swordfish@example.com/${secret}`;
  new ArgoRepository(stack, 'a', { url, type: secret, depth: secret, insecure: secret, proxy: [secret] as any, auth });
  const broken = new ArgoCluster(stack, 'b', { server: secret, shard: secret, namespaces: [secret] });
  broken.addOverride('/stringData/config', `{"bearerToken": ${secret}`);
  new ArgoCluster(stack, 'c', {
    server: secret,
    proxyUrl: secret,
    tlsClientConfig: { caData: secret },
    auth: ClusterAuth.exec({ command: secret, apiVersion: secret, args: secret }),
  });
  const messages = [...errorsOf(stack), ...warningsOf(stack)];
  expect(messages.length).toBeGreaterThan(15);
  expect(messages.join('\n')).not.toContain('swordfish');
});

test('no malformed Secret makes a check throw', () => {
  const keys = {
    url: REPO,
    type: 'git',
    password: 'p',
    project: 'p',
    name: 'n',
    server: SERVER,
    namespaces: 'a',
    shard: '1',
    config: '{}',
    ...CERT,
  };
  const execProviderConfig = { ...EXEC, args: ['a'], env: { TOKEN: 't' } };
  const fields = { tlsClientConfig: { insecure: true, caData: 'QQ==' }, execProviderConfig, proxyUrl: 'p' };
  const secrets = [
    ...[...damaged(keys)].flatMap((broken) =>
      ['repository', 'repo-creds', 'cluster'].map((type) => secretOf(type, broken)),
    ),
    ...[...damaged(fields)].map((broken) => config(broken)),
    ...[...damaged(cluster({}).metadata.labels)].map((labels) => ({ ...cluster({}), metadata: { name: 'a', labels } })),
  ];
  for (const secret of secrets) expect(() => messagesOf(SECRETS, secret, [secret])).not.toThrow();
});
