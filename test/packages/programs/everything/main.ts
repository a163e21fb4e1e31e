// Every construct, and every kind of value that crosses between languages. main.py and main.go declare the same.
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, Fn, TerraformOutput, TerraformStack, TerraformVariable, Token } from 'cdktf';
import * as argocd from '../../../../lib';

const REPO = 'https://git.example.com/apps.git';

const app = new App();
const stack = new TerraformStack(app, 'everything');
const provider = new KubernetesProvider(stack, 'kubernetes', { alias: 'hub' });
const text = new TerraformVariable(stack, 'text', { type: 'string' });
const count = new TerraformVariable(stack, 'amount', { type: 'number' });
const flag = new TerraformVariable(stack, 'flag', { type: 'bool' });
const names = new TerraformVariable(stack, 'names', { type: 'list(string)' });
const tags = new TerraformVariable(stack, 'tags', { type: 'map(string)' });
const secret = new TerraformVariable(stack, 'secret', { type: 'string', sensitive: true });

const settings = new argocd.ArgoSettings(stack, 'settings', {
  url: 'https://argocd.example.com',
  sso: argocd.Sso.dex([
    {
      type: 'github',
      id: 'github',
      name: 'GitHub',
      config: { clientID: text.stringValue, clientSecret: secret.stringValue },
    },
  ]),
  rbac: {
    roles: [
      {
        name: 'dev',
        groups: names.listValue,
        policies: [argocd.RolePolicy.allow({ resource: argocd.PolicyResource.GPG_KEYS, action: 'get' })],
      },
    ],
  },
  notifications: {
    slack: { token: '$slack' },
    webhooks: { my_ci: { url: 'https://ci.example.com', headers: { b: '2', a: '1' } } },
  },
  extra: { configs: { cm: { 'admin.enabled': false } } },
});
new TerraformOutput(stack, 'values', { value: settings.helmValuesYaml(), sensitive: true });

const argo = new argocd.ArgoCd(stack, 'argo', { namespace: 'gitops', version: '3.1', provider, settings });

const cluster = new argocd.ArgoCluster(argo, 'prod', {
  server: 'https://prod.example.com',
  auth: argocd.ClusterAuth.exec({
    apiVersion: 'client.authentication.k8s.io/v1',
    command: 'login',
    args: ['--prod'],
    env: { MY_REGION: 'eu' },
  }),
  tlsClientConfig: { serverName: 'api.example.com' },
  shard: 0,
});
const repository = new argocd.ArgoRepository(argo, 'apps', {
  url: REPO,
  type: argocd.RepositoryType.GIT,
  auth: argocd.RepositoryAuth.githubApp({
    appId: 123456789,
    installationId: 9876543210,
    privateKey: secret.stringValue,
  }),
});
new argocd.ArgoRepositoryCredentials(argo, 'git', {
  url: 'https://git.example.com/',
  auth: argocd.RepositoryAuth.password({ username: 'deploy', password: secret.stringValue }),
});

const team = new argocd.ArgoProject(argo, 'team', {
  sourceRepos: ['*'],
  destinations: [{ server: cluster.server, namespace: '*' }],
  destinationServiceAccounts: [{ server: cluster.server, namespace: 'web', defaultServiceAccount: 'deployer' }],
  clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }],
  roles: [
    {
      name: 'ci',
      policies: [argocd.RolePolicy.allow({ resource: argocd.PolicyResource.APPLICATIONS, action: 'sync' })],
    },
  ],
  syncWindows: [
    argocd.SyncWindow.deny({ schedule: '0 22 * * *', duration: '8h', applications: ['*'], manualSync: true }),
  ],
});
team.addDestination({ name: 'in-cluster', namespace: 'tools' });

const child = argocd.ArgoApplication.render({
  name: 'child',
  source: argocd.Source.helm({
    repoUrl: REPO,
    path: 'child',
    targetRevision: text.stringValue,
    values: { gone: null },
  }),
  destination: { namespace: 'child' },
  revisionHistoryLimit: count.numberValue,
});

const web = new argocd.ArgoApplication(argo, 'web', {
  project: team.name,
  source: argocd.Source.helm({
    repoUrl: repository.url,
    path: 'web',
    targetRevision: `v${text.stringValue}`,
    valueFiles: names.listValue,
    parameters: { 'image.tag': text.stringValue },
    values: {
      apps: [child],
      camelCase: { 'dotted.key': 1.5, snake_case: [[1, 2], { deep: [true, null] }] },
      empty: { list: [], map: {}, no: false, text: '', zero: 0 },
      gone: null,
      literal: 'é 日本 😀 "${HOME}" %{x} \\ \n',
      tokens: {
        count: count.numberValue,
        flag: flag.booleanValue,
        names: names.listValue,
        upper: Fn.upper(text.stringValue),
        whole: tags.value,
      },
    },
  }),
  destination: { server: cluster.server, namespace: 'web' },
  labels: Token.asStringMap(tags.value),
  syncPolicy: {
    automated: {},
    syncOptions: { validate: false, prunePropagationPolicy: argocd.PrunePropagationPolicy.BACKGROUND },
    retry: { limit: count.numberValue },
  },
  ignoreDifferences: [
    { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'], jqPathExpressions: ['.spec.paused'] },
  ],
  revisionHistoryLimit: 0,
  deletionPolicy: argocd.DeletionPolicy.CASCADE_BACKGROUND,
  wait: true,
  waitOptions: { health: [argocd.HealthStatus.HEALTHY, argocd.HealthStatus.SUSPENDED] },
  timeouts: { create: '20m' },
});
web.addIgnoreDifferences({ kind: 'Service', managedFieldsManagers: ['mesh'] });
web.subscribe('on-sync-failed', 'slack', 'ops', 'web');

const shop = new argocd.ArgoApplication(argo, 'shop', {
  source: argocd.Source.kustomize({
    repoUrl: REPO,
    path: 'shop',
    replicas: { shop: 3 },
    patches: [{ path: 'patch.yaml', target: { kind: 'Deployment', labelSelector: 'tier=web' } }],
  }),
  destination: { namespace: 'shop' },
  revisionHistoryLimit: 3,
  dependsOn: [web],
});
shop.addOverride('/spec/info', [{ name: 'Owner', value: 'shop' }]);
shop.addOverride('/spec/revisionHistoryLimit', null);
shop.resource.addOverride('lifecycle.prevent_destroy', true);

new argocd.ArgoApplicationSet(argo, 'fleet', {
  goTemplate: true,
  generators: [
    argocd.Generator.matrix({
      generators: [
        argocd.Generator.list({ elements: [{ app_name: 'web', settings: { replicaCount: 2 } }] }),
        argocd.Generator.clusters({
          selector: { matchExpressions: [{ key: 'env', operator: argocd.SelectorOperator.NOT_IN, values: ['dev'] }] },
        }),
      ],
    }),
  ],
  template: {
    name: '{{.app_name}}-{{.name}}',
    labels: { env: 'prod' },
    source: argocd.Source.git({ repoUrl: REPO, path: '{{.app_name}}' }),
    destination: { server: '{{.server}}', namespace: 'fleet' },
    ignoreDifferences: [{ kind: 'Service', jsonPointers: ['/spec/ports'] }],
  },
  strategy: argocd.ApplicationSetStrategy.rollingSync({
    steps: [
      {
        matchExpressions: [{ key: 'env', operator: argocd.SelectorOperator.IN, values: ['prod'] }],
        maxUpdatePercent: 25,
      },
    ],
  }),
});

const included = new argocd.ArgoInclude(argo, 'included', { path: 'everything/included.yaml' });
included.application('legacy').addLabel('count', String(included.applications.length));

new TerraformOutput(stack, 'health', {
  value: new argocd.ArgoApplicationStatus(argo, 'status', { name: shop.name }).health,
});
new TerraformOutput(stack, 'path', { value: shop.toManifest().spec.source.path });

app.synth();
