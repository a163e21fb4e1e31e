// A stack with every construct, as a user wrote it against a release. Only add to it.
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import * as argocd from '../../src';
import { KubectlProvider } from '../support/kubectl-provider';

const REPO = 'https://git.example.com/acme/apps.git';

const DOCUMENT = `
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: included}
spec:
  project: team
  source: {repoURL: '${REPO}', path: included, helm: {valuesObject: {mode: 0640}}}
  destination: {name: prod, namespace: included}
`;

export function declareReference(stack: TerraformStack) {
  const secret = new TerraformVariable(stack, 'secret', { sensitive: true }).stringValue;
  const tag = new TerraformVariable(stack, 'tag', {}).stringValue;
  new KubernetesProvider(stack, 'kubernetes');
  const kubectl = new KubectlProvider(stack, 'kubectl', { alias: 'edge' });

  const main = new argocd.ArgoCd(stack, 'main');
  for (const argo of [
    main,
    new argocd.ArgoCd(stack, 'edge', { provider: kubectl, namespace: 'gitops', logicalIdPrefix: 'edge' }),
  ]) {
    new argocd.ArgoRepository(argo, 'Charts', { url: 'https://charts.example.com', type: argocd.RepositoryType.HELM });
    new argocd.ArgoRepositoryCredentials(argo, 'git_acme', {
      url: 'https://git.example.com/acme/',
      auth: argocd.RepositoryAuth.password({ username: 'ci', password: secret }),
    });
    new argocd.ArgoCluster(argo, 'prod', {
      server: 'https://prod.example.com',
      auth: argocd.ClusterAuth.bearerToken({ bearerToken: secret }),
    });
    new argocd.ArgoProject(argo, 'team', {
      sourceRepos: ['*'],
      destinations: [{ server: '*', namespace: '*' }],
      roles: [
        {
          name: 'ci',
          policies: [argocd.RolePolicy.allow({ resource: argocd.PolicyResource.APPLICATIONS, action: 'sync' })],
        },
      ],
      syncWindows: [argocd.SyncWindow.deny({ schedule: '0 22 * * *', duration: '8h', applications: ['*'] })],
    });

    const config = argocd.Source.ref({ ref: 'config', repoUrl: REPO });
    new argocd.ArgoApplication(argo, 'MyAPIServer', {
      project: 'team',
      sources: [
        config,
        argocd.Source.helm({
          repoUrl: 'https://charts.example.com',
          chart: 'api',
          targetRevision: '1.0.0',
          valueFiles: [config.file('api.yaml')],
          values: { text: '${X} "no"', script: 'one\ntwo\n', gone: null, ports: [80, 443], empty: {} },
          parameters: { b: '2', a: '1' },
          stringParameters: { c: '3' },
        }),
      ],
      destination: { name: 'prod', namespace: 'api' },
      syncPolicy: {
        automated: { prune: true },
        syncOptions: { serverSideApply: true, validate: false, createNamespace: true },
        retry: { limit: 5 },
      },
      wait: true,
      waitOptions: { failFast: false },
    });
    new argocd.ArgoApplication(argo, 'web.example', {
      source: argocd.Source.helm({ repoUrl: REPO, path: 'web', values: { image: `web:${tag}` } }),
      destination: { namespace: 'web' },
      syncPolicy: { automated: {} },
      deletionPolicy: argocd.DeletionPolicy.ORPHAN,
      wait: true,
      waitOptions: { failFast: false },
    }).subscribe('on-sync-failed', 'slack', 'web');
    new argocd.ArgoApplication(argo, 'tools', {
      sources: [
        argocd.Source.kustomize({ repoUrl: REPO, path: 'a', replicas: { b: 2, a: 1 } }),
        argocd.Source.directory({ repoUrl: REPO, path: 'b', include: ['*.yaml', '*.json'] }),
        argocd.Source.plugin({ repoUrl: REPO, path: 'c', env: { B: '2', A: '1' } }),
        argocd.Source.oci({ repoUrl: 'oci://registry.example.com/d', targetRevision: '1.0.0' }),
      ],
      deletionPolicy: argocd.DeletionPolicy.CASCADE_BACKGROUND,
    });
    new argocd.ArgoApplicationSet(argo, 'fleet', {
      generators: [
        argocd.Generator.matrix({
          generators: [
            argocd.Generator.git({ repoUrl: REPO, directories: [{ path: 'fleet/*' }] }),
            argocd.Generator.clusters(),
          ],
        }),
      ],
      template: {
        name: '{{path.basename}}-{{name}}',
        project: 'team',
        source: argocd.Source.git({ repoUrl: REPO, path: '{{path}}' }),
        destination: { server: '{{server}}', namespace: 'fleet' },
      },
    });
    new argocd.ArgoInclude(argo, 'files', { yaml: DOCUMENT });
  }
  new TerraformOutput(stack, 'health', {
    value: new argocd.ArgoApplicationStatus(main, 'status', { name: 'web.example' }).health,
  });
}
