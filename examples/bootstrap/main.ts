// From an empty cluster to Argo CD with its settings, a repository, a project and a root application, in one deploy.
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { Release } from '@cdktf/provider-helm/lib/release';
import { App, TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoCd,
  ArgoProject,
  ArgoRepository,
  ArgoSettings,
  DeletionPolicy,
  KubectlProvider,
  PolicyResource,
  RepositoryAuth,
  RolePolicy,
  Source,
  Sso,
} from 'cdktf-argocd';

const app = new App();
const stack = new TerraformStack(app, 'bootstrap');
const variable = (id: string, description: string, sensitive = false) =>
  new TerraformVariable(stack, id, { type: 'string', description, sensitive }).stringValue;

// Stands for the resource that creates your cluster: like that one's, its output is unknown until it is applied.
const cluster = new TerraformResource(stack, 'cluster', { terraformResourceType: 'terraform_data' });
cluster.addOverride('input', variable('host', "The URL of the cluster's API server"));
const connection = {
  host: cluster.getStringAttribute('output'),
  clusterCaCertificate: variable('ca', "The cluster's CA certificate, as PEM"),
  token: variable('token', 'A token for the cluster', true),
};
new HelmProvider(stack, 'helm', { kubernetes: connection });
// This back end needs neither the cluster nor the CRDs at plan. It tries again while a new CRD is not served yet.
const kubectl = new KubectlProvider(stack, 'kubectl', { ...connection, loadConfigFile: false, applyRetryCount: 5 });

const settings = new ArgoSettings(stack, 'settings', {
  url: 'https://argocd.example.com',
  sso: Sso.oidc({
    name: 'Acme',
    issuer: 'https://login.example.com',
    clientId: 'argocd',
    clientSecret: variable('oidc_secret', "The secret of Argo CD's OIDC client", true),
  }),
  rbac: {
    defaultRole: 'readonly',
    roles: [
      { name: 'admin', groups: ['acme:platform'] },
      {
        name: 'on-call',
        groups: ['acme:on-call'],
        policies: [RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action: 'sync', object: 'platform/*' })],
      },
    ],
  },
});

const release = new Release(stack, 'argocd', {
  name: 'argocd',
  namespace: 'argocd',
  createNamespace: true,
  repository: 'https://argoproj.github.io/argo-helm',
  chart: 'argo-cd',
  version: '10.1.1',
  values: [settings.helmValuesYaml()],
  // Without this, a first install that fails would stay in the cluster, and stop the next deploy.
  atomic: true,
});

// Everything in this scope is deployed after Argo CD, and deleted while Argo CD still runs.
const argo = new ArgoCd(stack, 'argo', { provider: kubectl, settings, version: '3.4' });
argo.node.addDependency(release);

const repository = new ArgoRepository(argo, 'platform-git', {
  url: 'https://git.example.com/platform.git',
  auth: RepositoryAuth.password({ username: 'deploy', password: variable('git_token', 'A token to read Git', true) }),
});

const project = new ArgoProject(argo, 'platform', {
  sourceRepos: [repository.url],
  destinations: [{ server: 'https://kubernetes.default.svc', namespace: 'argocd' }],
  // A project with a finalizer would make the release and the cluster `create_before_destroy` too.
  finalizer: false,
});

new ArgoApplication(argo, 'root', {
  project: project.name,
  source: Source.directory({ repoUrl: repository.url, path: 'apps', recurse: true }),
  destination: { namespace: 'argocd' },
  syncPolicy: { automated: { prune: true, selfHeal: true } },
  // Deleting or renaming the root leaves the applications below it as they are.
  deletionPolicy: DeletionPolicy.ORPHAN,
});

app.synth();
