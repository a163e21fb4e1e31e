// From nothing to a first application in one deploy, on the kubectl back end.
import { App, Fn, TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import { ArgoApplication, ArgoCd, ArgoProject, KubectlProvider, Source } from 'cdktf-argocd';

const app = new App();
const stack = new TerraformStack(app, 'bootstrap');
const variable = (id: string, description: string, sensitive = false) =>
  new TerraformVariable(stack, id, { type: 'string', description, sensitive }).stringValue;

// Stands for the resource that creates your cluster: like that one's, its output is unknown until it is applied.
const cluster = new TerraformResource(stack, 'cluster', { terraformResourceType: 'terraform_data' });
cluster.addOverride('input', variable('host', "The URL of the cluster's API server"));

const provider = new KubectlProvider(stack, 'kubectl', {
  host: cluster.getStringAttribute('output'),
  clusterCaCertificate: variable('ca', "The cluster's CA certificate, as PEM"),
  token: variable('token', 'A token for the cluster', true),
  loadConfigFile: false,
  // A new CRD takes a moment to be served.
  applyRetryCount: 5,
});

// Stands for the Helm release that installs Argo CD.
const crds = variable('crds', "The folder of Argo CD's CRDs: manifests/crds in its repository");
const installed = ['application', 'appproject'].map((kind) => {
  const crd = new TerraformResource(stack, `${kind}-crd`, { terraformResourceType: 'kubectl_manifest' });
  crd.addOverride('yaml_body', Fn.file(`${crds}/${kind}-crd.yaml`));
  crd.addOverride('server_side_apply', true);
  return crd;
});

// Passing this provider selects the back end for everything in the scope.
const argo = new ArgoCd(stack, 'argo', { provider });
argo.node.addDependency(...installed);

const repoUrl = 'https://git.example.com/platform.git';
const project = new ArgoProject(argo, 'platform', {
  sourceRepos: [repoUrl],
  destinations: [{ server: 'https://kubernetes.default.svc', namespace: 'argocd' }],
});

new ArgoApplication(argo, 'root', {
  project: project.name,
  source: Source.directory({ repoUrl, path: 'apps', recurse: true }),
  destination: { namespace: 'argocd' },
  syncPolicy: { automated: { prune: true, selfHeal: true } },
});

app.synth();
