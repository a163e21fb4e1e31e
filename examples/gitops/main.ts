// Applications as YAML in Git, and only the root application in Terraform. Commit the folder apps/ after a synth.
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { ArgoApplication, ArgoApplicationSet, ArgoCd, ArgoManifests, ArgoProject, Generator, Source } from 'cdktf-argocd';

const REPO = 'https://git.example.com/gitops.git';

const app = new App();
const stack = new TerraformStack(app, 'gitops');
new KubernetesProvider(stack, 'kubernetes', { configPath: process.env.KUBECONFIG ?? '~/.kube/config' });

new ArgoApplication(stack, 'root', {
  source: Source.git({ repoUrl: REPO, path: 'apps' }),
  destination: { namespace: 'argocd' },
  syncPolicy: { automated: { prune: true } },
});

const folder = new ArgoManifests(stack, 'apps', { outdir: 'apps' });
const shop = new ArgoCd(folder, 'shop', {
  defaults: { project: 'shop', syncPolicy: { automated: { prune: true }, syncOptions: { createNamespace: true } } },
});

new ArgoProject(shop, 'shop', {
  sourceRepos: [REPO],
  destinations: [{ server: 'https://kubernetes.default.svc', namespace: 'shop-*' }],
  clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }],
});

new ArgoApplication(shop, 'database', {
  source: Source.git({ repoUrl: REPO, path: 'database' }),
  destination: { namespace: 'shop-database' },
});

new ArgoApplicationSet(shop, 'web', {
  generators: [Generator.list({ elements: [{ env: 'stage' }, { env: 'prod' }] })],
  template: { name: 'web-{{env}}', source: Source.git({ repoUrl: REPO, path: 'web/{{env}}' }), destination: { namespace: 'shop-{{env}}' } },
});

app.synth();
