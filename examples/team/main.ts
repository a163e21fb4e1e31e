// Two services with a team's defaults and its policy, on the fast back end.
import { App, TerraformStack } from 'cdktf';
import { ArgoCd, ArgoProject, KubectlProvider } from 'cdktf-argocd';
import { NoLatestTag } from './policy';
import { Service } from './service';

const app = new App();
const stack = new TerraformStack(app, 'team');

const prod = new ArgoCd(stack, 'prod', {
  provider: new KubectlProvider(stack, 'kubectl', { configPath: process.env.KUBECONFIG ?? '~/.kube/config' }),
  defaults: {
    project: 'shop',
    labels: { env: 'prod' },
    syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: { createNamespace: true }, retry: { limit: 3 } },
    subscriptions: [{ trigger: 'on-sync-failed', service: 'slack', recipients: ['shop-alerts'] }],
  },
  rules: [new NoLatestTag()],
  warningsAsErrors: true,
});

new ArgoProject(prod, 'shop', {
  sourceRepos: ['https://charts.example.com'],
  destinations: [{ server: 'https://kubernetes.default.svc', namespace: '*' }],
  clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }],
});

new Service(prod, 'cart', { tag: '1.8.0' });
new Service(prod, 'web', { tag: '2.4.1', values: { replicas: 3 } }).expose('shop.example.com');

app.synth();
