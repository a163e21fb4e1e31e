// A deploy that ends when the rollout does, and says why if that fails. It needs Node and kubectl where Terraform runs.
import { App, TerraformStack, TerraformVariable } from 'cdktf';
import { ArgoApplication, KubectlProvider, Source } from 'cdktf-argocd';

const app = new App();
const stack = new TerraformStack(app, 'waiting');
const provider = new KubectlProvider(stack, 'cluster', { configPath: process.env.KUBECONFIG ?? '~/.kube/config' });

const repository = new TerraformVariable(stack, 'repository', { type: 'string', description: 'A Helm repository that has the chart "web"' });
const chartVersion = new TerraformVariable(stack, 'chart_version', { type: 'string', default: '1.0.0' });
const project = new TerraformVariable(stack, 'project', { type: 'string', default: 'default' });
const values = new TerraformVariable(stack, 'values', { type: 'any', default: { message: 'hello' } });

new ArgoApplication(stack, 'web', {
  provider,
  project: project.stringValue,
  source: Source.helm({ repoUrl: repository.stringValue, chart: 'web', targetRevision: chartVersion.stringValue, values: values.value }),
  destination: { namespace: 'web' },
  syncPolicy: {
    automated: { prune: true },
    syncOptions: { createNamespace: true },
    // A failed sync is final only after its retries, which take five minutes by default.
    retry: { limit: 1 },
  },
  wait: true,
  waitOptions: { grace: '5s' },
});

app.synth();
