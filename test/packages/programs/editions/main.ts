// Every kind of resource that the library writes, on both back ends. Each edition deploys it in turn.
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack, TerraformVariable } from 'cdktf';
import * as argocd from '../../../../lib';

const app = new App();
const stack = new TerraformStack(app, 'editions');
const configPath = process.env.KUBECONFIG;
const [repoUrl, message] = ['charts', 'message'].map((name) => new TerraformVariable(stack, name, {}).stringValue);

const providers = {
  kubernetes: new KubernetesProvider(stack, 'kubernetes', { configPath }),
  kubectl: new argocd.KubectlProvider(stack, 'kubectl', { configPath }),
};
for (const [name, provider] of Object.entries(providers)) {
  const argo = new argocd.ArgoCd(stack, `argo-${name}`, { provider, namespace: name, logicalIdPrefix: name });
  new argocd.ArgoRepository(argo, 'charts', { url: repoUrl, type: argocd.RepositoryType.HELM });
  new argocd.ArgoProject(argo, 'team', { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] });
  const spec = {
    project: 'team',
    source: argocd.Source.helm({ repoUrl, chart: 'web', targetRevision: '1.0.0', values: { message } }),
    destination: { namespace: name },
    syncPolicy: { automated: {} },
  };
  new argocd.ArgoApplication(argo, 'gated', { ...spec, wait: true, validate: true, deletionProtection: true });
  new argocd.ArgoApplication(argo, 'waited', { ...spec, wait: true, waitOptions: { failFast: false } });
}

app.synth();
