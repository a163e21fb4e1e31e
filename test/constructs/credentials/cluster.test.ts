import { Lazy, TerraformVariable } from 'cdktf';
import { ArgoCluster, ArgoClusterProps, ClusterAuth } from '../../../src';
import { CLUSTER_KEYS, CONFIG_KEYS } from '../../../src/checks/secrets/cluster';
import { errorsOf, newStack, synth } from '../../support/synth';

const SERVER = 'https://prod.example.com';
const API_VERSION = 'client.authentication.k8s.io/v1';
const TLS = '"tlsClientConfig":{"insecure":false}';

const keysOf = (props: Partial<ArgoClusterProps>) =>
  new ArgoCluster(newStack(), 'prod', { server: SERVER, ...props }).toManifest().stringData;

function resourceOf(props: Partial<ArgoClusterProps>, stack = newStack()) {
  new ArgoCluster(stack, 'prod', { server: SERVER, ...props });
  return synth(stack).resource.kubernetes_secret_v1.secret_prod;
}

const LOGINS: [string, ClusterAuth, string][] = [
  ['bearerToken', ClusterAuth.bearerToken({ bearerToken: 't' }), `{"bearerToken":"t",${TLS}}`],
  [
    'password',
    ClusterAuth.password({ password: '<&>"\n', username: 'u' }),
    String.raw`{"username":"u","password":"\u003c\u0026\u003e\"\n",${TLS}}`,
  ],
  [
    'clientCertificate',
    ClusterAuth.clientCertificate({ keyData: 'Sw==', certData: 'Qw==' }),
    '{"tlsClientConfig":{"insecure":false,"certData":"Qw==","keyData":"Sw=="}}',
  ],
  [
    'aws',
    ClusterAuth.aws({ profile: 'p', roleArn: 'r', clusterName: 'c' }),
    `{${TLS},"awsAuthConfig":{"clusterName":"c","roleARN":"r","profile":"p"}}`,
  ],
  [
    'exec',
    ClusterAuth.exec({
      apiVersion: API_VERSION,
      installHint: 'h',
      command: 'c',
      env: { B: '', A: 'a' },
      args: ['', 'x'],
      provideClusterInfo: true,
      config: { off: false, no: null },
    }),
    `{${TLS},"execProviderConfig":{"command":"c","args":["","x"],"env":{"A":"a","B":""},"apiVersion":"${API_VERSION}","installHint":"h",` +
      '"provideClusterInfo":true,"config":{"no":null,"off":false}}}',
  ],
];

test('a cluster is a Secret that bears its name, unless clusterName says otherwise', () => {
  const { metadata, data } = resourceOf({ namespaces: [], clusterResources: false, disableCompression: false });
  expect(metadata).toEqual({
    name: 'prod',
    namespace: 'argocd',
    labels: { 'argocd.argoproj.io/secret-type': 'cluster' },
  });
  expect(data).toEqual({ name: 'prod', server: SERVER, config: `{${TLS}}` });

  const named = new ArgoCluster(newStack(), 'ProdEu', { server: SERVER, clusterName: 'Production (EU)' });
  expect([named.name, named.clusterName, named.toManifest().stringData.name, named.server]).toEqual([
    'prod-eu',
    'Production (EU)',
    'Production (EU)',
    SERVER,
  ]);
  expect(new ArgoCluster(newStack(), 'ProdEu', { server: SERVER }).clusterName).toBe('prod-eu');
});

test.each(LOGINS)('ClusterAuth.%s gives the config as Go spells it', (_, auth, config) => {
  expect(keysOf({ auth }).config).toBe(config);
});

test('the props reach every key and every field of the config that Argo CD reads, and no other', () => {
  const props = {
    project: 'web',
    namespaces: ['a', 'b'],
    clusterResources: true,
    shard: 0,
    proxyUrl: 'socks5://proxy',
    disableCompression: true,
    tlsClientConfig: { caData: 'QQ==', serverName: 'api', insecure: true },
  };
  expect(keysOf(props)).toMatchObject({ project: 'web', namespaces: 'a,b', clusterResources: 'true', shard: '0' });
  expect(Object.keys(keysOf(props)).sort()).toEqual(Object.keys(CLUSTER_KEYS).sort());

  const paths = (tree: object, inner: (value: any) => object | undefined) =>
    Object.entries(tree).flatMap(([key, value]) => [
      key,
      ...Object.keys(inner(value) ?? {}).map((field) => `${key}.${field}`),
    ]);
  const rendered = LOGINS.flatMap(([, auth]) =>
    paths(JSON.parse(keysOf({ ...props, auth }).config), (value) => (typeof value === 'object' ? value : undefined)),
  );
  expect(new Set(rendered)).toEqual(new Set(paths(CONFIG_KEYS, ({ fields }) => fields)));
});

test('Terraform encodes each token in its place in the config', () => {
  const stack = newStack();
  const variable = (id: string) => new TerraformVariable(stack, id, {});
  const { data } = resourceOf(
    {
      tlsClientConfig: { caData: variable('ca').stringValue, serverName: Lazy.stringValue({ produce: () => 'late' }) },
      auth: ClusterAuth.exec({ command: '${sh}', apiVersion: API_VERSION, args: variable('args').listValue }),
    },
    stack,
  );
  expect(data.config).toBe(
    '{"tlsClientConfig":{"insecure":false,"serverName":"late","caData":${jsonencode(var.ca)}},' +
      `"execProviderConfig":{"command":"$\${sh}","args":\${jsonencode(var.args)},"apiVersion":"${API_VERSION}"}}`,
  );
});

test('what Argo CD writes on the Secret is ignored, unless the code sets it', () => {
  const version = 'metadata[0].labels["argocd.argoproj.io/kubernetes-version"]';
  const [refresh, managedBy] = ['argocd.argoproj.io/refresh', 'managed-by'].map(
    (key) => `metadata[0].annotations["${key}"]`,
  );
  expect(resourceOf({}).lifecycle.ignore_changes).toEqual([version, refresh, managedBy, 'data_wo_revision']);
  const own = {
    labels: { 'argocd.argoproj.io/kubernetes-version': '1.30' },
    annotations: { 'managed-by': 'terraform' },
  };
  expect(resourceOf(own).lifecycle.ignore_changes).toEqual([refresh, 'data_wo_revision']);
});

test.each<[any, string]>([
  [
    { auth: ClusterAuth.bearerToken({ bearerToken: '' }) },
    "'stringData.config' needs bearerToken, which is empty or missing",
  ],
  [{ auth: ClusterAuth.exec({ command: 'c' } as any) }, "'stringData.config' needs apiVersion"],
  [{ auth: { bearerToken: 't' } }, "'stringData.config' has an auth that is not a ClusterAuth"],
  [{ server: '' }, "'stringData.server' needs server, which is empty or missing"],
  [{ tlsClientConfig: 'PEM' }, "'stringData.config' needs a tlsClientConfig that is an object"],
])('bad props are an error: %#', (props, message) => {
  const stack = newStack();
  new ArgoCluster(stack, 'prod', { server: SERVER, ...props });
  expect(errorsOf(stack)).toEqual([expect.stringContaining(message)]);
});
