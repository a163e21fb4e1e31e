// A program as a user deployed it with each release. scripts/record-release.ts has saved what the release made of it.
// Only add to it, behind a later format.
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack, TerraformVariable } from 'cdktf';
import type * as library from '../../src';
import { KubectlProvider } from '../support/kubectl-provider';

/** The names of its objects, by their kind. */
export const OBJECTS = {
  Application: ['plain', 'waited', 'gated', 'prefixed'],
  ApplicationSet: ['fleet'],
  AppProject: ['team'],
  Secret: ['charts'],
};

export function declareUpgraded(argocd: typeof library, stack: TerraformStack, backend: string, format: number) {
  const [kubeconfig, repoUrl] = ['kubeconfig', 'charts'].map(
    (name) => new TerraformVariable(stack, name, {}).stringValue,
  );
  const provider =
    backend === 'kubectl'
      ? new KubectlProvider(stack, 'kubectl', { config_path: kubeconfig })
      : new KubernetesProvider(stack, 'kubernetes', { configPath: kubeconfig });
  const namespace = `format-${format}-${backend}`;
  const argo = new argocd.ArgoCd(stack, 'argo', { provider, namespace });

  new argocd.ArgoRepository(argo, 'charts', { url: repoUrl, type: argocd.RepositoryType.HELM });
  new argocd.ArgoProject(argo, 'team', {
    sourceRepos: ['*'],
    destinations: [{ server: '*', namespace: '*' }],
    roles: [
      {
        name: 'ci',
        policies: [argocd.RolePolicy.allow({ resource: argocd.PolicyResource.APPLICATIONS, action: 'sync' })],
      },
    ],
  });
  const spec = {
    project: 'team',
    source: argocd.Source.helm({ repoUrl, chart: 'web', targetRevision: '1.0.0', values: { message: 'hello' } }),
    destination: { namespace: 'web' },
    syncPolicy: { automated: {} },
  };
  new argocd.ArgoApplication(argo, 'plain', spec);
  new argocd.ArgoApplication(argo, 'waited', { ...spec, wait: true });
  new argocd.ArgoApplication(argo, 'gated', {
    ...spec,
    ...(format >= 2 && { wait: true, waitOptions: { failFast: true }, validate: true }),
  });
  new argocd.ArgoApplication(
    new argocd.ArgoCd(stack, 'shop', { provider, namespace, logicalIdPrefix: 'shop' }),
    'prefixed',
    spec,
  );
  new argocd.ArgoApplicationSet(argo, 'fleet', {
    generators: [argocd.Generator.list({ elements: [{ name: 'east' }, { name: 'west' }] })],
    template: { ...spec, name: '{{name}}' },
  });
}
