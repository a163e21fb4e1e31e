import { TerraformDataSource, TerraformLocal, TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import {
  ArgoCluster,
  ArgoClusterProps,
  ArgoManifests,
  ArgoRepository,
  ArgoRepositoryProps,
  ClusterAuth,
  KubectlProvider,
  RepositoryAuth,
} from '../../../src';
import { CLUSTER_KEYS, CONFIG_KEYS } from '../../../src/checks/secrets/cluster';
import { Keys } from '../../../src/checks/secrets/keys';
import { REPOSITORY_KEYS, TEMPLATE_KEYS } from '../../../src/checks/secrets/repository';
import { secretParts } from '../../../src/terraform/secret-parts';
import { errorsOf, newStack, REPO, synth } from '../../support/synth';

const writeOnly = { revision: 1 };
const login = (password: string, username = 'git') => ({ auth: RepositoryAuth.password({ username, password }) });
const variable = (stack: TerraformStack, id: string) => new TerraformVariable(stack, id, {}).stringValue;

type PropsIn<T> = (stack: TerraformStack) => Partial<T>;

function withRepository(props: PropsIn<ArgoRepositoryProps>) {
  const stack = newStack();
  new ArgoRepository(stack, 'apps', { url: REPO, writeOnly, ...props(stack) });
  return stack;
}

/** What decides whether the keys are sent again. */
const triggerOf = (stack: TerraformStack) => synth(stack).resource.terraform_data.write_secret_apps.triggers_replace;
const repository = (props: PropsIn<ArgoRepositoryProps>) => triggerOf(withRepository(props));

function cluster(props: Partial<ArgoClusterProps>) {
  const stack = newStack();
  new ArgoCluster(stack, 'apps', { server: 'https://prod.example.com', writeOnly, ...props });
  return triggerOf(stack);
}

const exec = (options: object) =>
  cluster({ auth: ClusterAuth.exec({ command: 'login', apiVersion: 'client.authentication.k8s.io/v1', ...options }) });

test('the addresses of the resources, and the revision on the Secret', () => {
  const { resource } = synth(withRepository(() => login('pw')));
  expect(Object.keys(resource.terraform_data)).toEqual(['write_secret_apps', 'written_secret_apps']);
  const { data, data_wo: keys, metadata } = resource.kubernetes_secret_v1.secret_apps;
  expect([data, keys]).toEqual([undefined, { url: REPO, username: 'git', password: 'pw' }]);
  expect(metadata.annotations['cdktf-argocd/revision']).toBe('1');
});

test('a revision may be a token', () => {
  const stack = withRepository((scope) => ({
    writeOnly: { revision: new TerraformVariable(scope, 'revision', {}).numberValue },
  }));
  expect(triggerOf(stack)).toContain('var.revision');
});

test.each<[string, (text: string) => string]>([
  ['a password', (text) => repository(() => login(text))],
  ['a password in a URL', (text) => repository(() => ({ proxy: `http://me:${text}@proxy.example.com` }))],
  ["a cluster's token", (text) => cluster({ auth: ClusterAuth.bearerToken({ bearerToken: text }) })],
  ["a program's secret variable", (text) => exec({ env: { AWS_SECRET_ACCESS_KEY: text } })],
  ["a program's secret option", (text) => exec({ args: ['--token', text, `--client-secret=${text}`] })],
])('nothing in the state is made from %s', (_, trigger) => {
  expect(trigger('first')).toBe(trigger('second'));
});

test.each<[string, (text: string) => string]>([
  ['a URL', (text) => repository(() => ({ url: `https://git.example.com/${text}.git` }))],
  ['a user', (text) => repository(() => login('pw', text))],
  ['the host beside a password', (text) => repository(() => ({ proxy: `http://me:pw@${text}.example.com` }))],
  ["the name of a password's variable", (text) => repository((stack) => login(variable(stack, text)))],
  [
    "a secret's ARN",
    (text) =>
      repository(() => ({
        auth: RepositoryAuth.awsSecretsManager({ secretArn: `arn:aws:secretsmanager:eu-west-1:1:secret:${text}` }),
      })),
  ],
  ["a cluster's authority", (text) => cluster({ tlsClientConfig: { caData: btoa(text) } })],
  ["a program's ordinary option", (text) => exec({ args: ['--cluster-name', text] })],
])('a change of %s is sent with the same revision', (_, trigger) => {
  expect(trigger('first')).not.toBe(trigger('second'));
});

test('the secrets are just the keys that the checks know as such', () => {
  const sample = (keys: Keys): any =>
    Object.fromEntries(Object.entries(keys).map(([name, { fields }]) => [name, fields ? sample(fields) : 'text']));
  const secretsOf = (keys: Keys): string[] =>
    Object.entries(keys).flatMap(([name, { secret, fields }]) => (fields ? secretsOf(fields) : secret ? [name] : []));
  const found = (stringData: any) =>
    secretParts({ kind: 'Secret', metadata: {}, stringData } as any).secrets.map(({ path }) => path.at(-1));

  for (const keys of [REPOSITORY_KEYS, TEMPLATE_KEYS]) expect(found(sample(keys))).toEqual(secretsOf(keys));
  const config = JSON.stringify(sample(CONFIG_KEYS));
  expect(found({ ...sample(CLUSTER_KEYS), config })).toEqual(secretsOf(CONFIG_KEYS));
});

test.each<[PropsIn<ArgoRepositoryProps>, string]>([
  [
    (stack) => ({ provider: new KubectlProvider(stack, 'kubectl') }),
    "'writeOnly' cannot be set on the kubectl back end",
  ],
  [() => ({ writeOnly: { revision: 1.5 } }), "'writeOnly.revision' must be a whole number from 0 on"],
  [() => ({ writeOnly: {} as any }), "'writeOnly.revision' must be a whole number from 0 on"],
  [() => ({ writeOnly: true as any }), "'writeOnly' must be an object"],
  [() => ({ ignoreChanges: ['/stringData/password'] }), "'ignoreChanges' cannot be kept with writeOnly"],
  [
    (stack) => login(new TerraformResource(stack, 'pw', { terraformResourceType: 'random' }).getStringAttribute('x')),
    'comes from random.pw, so the state holds it despite writeOnly',
  ],
  [
    (stack) => {
      const source = new TerraformDataSource(stack, 'pw', { terraformResourceType: 'vault' });
      return login(new TerraformLocal(stack, 'local', source.getStringAttribute('x')).asString);
    },
    'comes from data.vault.pw, so the state holds it despite writeOnly',
  ],
  [
    (stack) => login(variable(new TerraformStack(stack.node.root, 'other'), 'pw')),
    'comes from data.terraform_remote_state.',
  ],
])('refuses case %#', (props, message) => {
  expect(errorsOf(withRepository(props))).toEqual([expect.stringContaining(message)]);
});

test('a key that is no secret may come from a resource', () => {
  const stack = withRepository((scope) => ({
    url: new TerraformResource(scope, 'repo', { terraformResourceType: 'git' }).getStringAttribute('url'),
    ...login(variable(scope, 'pw')),
  }));
  expect(triggerOf(stack)).toContain('git.repo.url');
});

test('refuses count on the resource', () => {
  const stack = newStack();
  new ArgoRepository(stack, 'apps', { url: REPO, writeOnly }).resource.count = 1;
  expect(errorsOf(stack)).toEqual([expect.stringContaining("'writeOnly' needs a block of its own")]);
});

test('refuses an object that is written to a file', () => {
  const stack = newStack();
  const folder = new ArgoManifests(stack, 'files', { outdir: `${(stack.node.root as any).outdir}/files` });
  new ArgoRepository(folder, 'apps', { url: REPO, writeOnly });
  expect(errorsOf(stack)).toContainEqual(expect.stringContaining("'writeOnly' needs Terraform"));
});
