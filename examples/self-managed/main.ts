// Argo CD manages its own chart, and cannot delete itself. docs/bootstrap.md has the steps that take it over from Helm.
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { ArgoApplication, ArgoCd, ArgoSettings, DeletionGuard, DeletionPolicy, Source, Sso } from 'cdktf-argocd';

const app = new App();
const stack = new TerraformStack(app, 'self-managed');
new KubernetesProvider(stack, 'kubernetes', { configPath: process.env.KUBECONFIG ?? '~/.kube/config' });

const settings = new ArgoSettings(stack, 'settings', {
  url: 'https://argocd.example.com',
  sso: Sso.oidc({
    name: 'Acme',
    issuer: 'https://login.example.com',
    clientId: 'argocd',
    // Whoever may see the application sees its values, so this names a key of a Secret of your own.
    clientSecret: '$argocd-oidc:clientSecret',
  }),
  rbac: { defaultRole: 'readonly', roles: [{ name: 'admin', groups: ['acme:platform'] }] },
});
const argo = new ArgoCd(stack, 'argo', { settings, version: '3.4' });

new ArgoApplication(argo, 'argocd', {
  source: Source.helm({
    repoUrl: 'https://argoproj.github.io/argo-helm',
    chart: 'argo-cd',
    targetRevision: '10.1.1',
    // The name of the release that installed it. With another, Argo CD would install a second copy of itself.
    releaseName: 'argocd',
    values: settings.helmValues(),
  }),
  destination: { namespace: 'argocd' },
  syncPolicy: {
    // Without `prune`, a part that the values no longer give stays until a person prunes it.
    automated: { selfHeal: true },
    // Argo CD's parts outlive even a cascading deletion of this application, as from the UI.
    syncOptions: { delete: DeletionGuard.NEVER },
  },
  deletionPolicy: DeletionPolicy.ORPHAN,
  deletionProtection: true,
});

app.synth();
