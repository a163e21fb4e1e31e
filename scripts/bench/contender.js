// One measured process: node contender.js <raw|library|platform|stacks|include> <count> <output folder>
// It is plain JavaScript so that no compiler is measured with it.
const [contender, count, outdir] = process.argv.slice(2);
const { App, TerraformStack } = require('cdktf');

const TEAMS = 100;
const STACKS = 20;
const repoOf = (index) => `https://git.example.com/team-${index % TEAMS}/apps.git`;
const valuesOf = (index) => ({
  replicaCount: 1 + (index % 3),
  image: { repository: 'registry.example.com/web', tag: `1.${index}.0` },
  resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
  ingress: { enabled: true, hosts: [`app-${index}.example.com`] },
});
const retry = { limit: 5, backoff: { duration: '30s', factor: 2, maxDuration: '2m' } };
const ignoreDifferences = [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }];

const manifestOf = (index) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: `app-${index}`, namespace: 'argocd', finalizers: ['resources-finalizer.argocd.argoproj.io'] },
  spec: {
    project: `team-${index % TEAMS}`,
    source: {
      repoURL: repoOf(index),
      path: 'charts/web',
      targetRevision: 'main',
      helm: { valuesObject: valuesOf(index) },
    },
    destination: { server: 'https://kubernetes.default.svc', namespace: `app-${index}` },
    syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: ['CreateNamespace=true'], retry },
    ignoreDifferences,
  },
});

function raw(stack, index) {
  const { Manifest } = require('@cdktf/provider-kubernetes/lib/manifest');
  new Manifest(stack, `application_app-${index}`, { manifest: manifestOf(index) });
}

function typed(scope, index, provider) {
  const { ArgoApplication, Source } = require('../..');
  new ArgoApplication(scope, `app-${index}`, {
    provider,
    project: `team-${index % TEAMS}`,
    source: Source.helm({
      repoUrl: repoOf(index),
      path: 'charts/web',
      targetRevision: 'main',
      values: valuesOf(index),
    }),
    destination: { namespace: `app-${index}` },
    syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: { createNamespace: true }, retry },
    ignoreDifferences,
  });
}

function teams(stack) {
  const { TerraformVariable } = require('cdktf');
  const { ArgoProject, ArgoRepositoryCredentials, RepositoryAuth } = require('../..');
  const password = new TerraformVariable(stack, 'token', { sensitive: true }).stringValue;
  for (let team = 0; team < TEAMS; team++) {
    const url = `https://git.example.com/team-${team}/`;
    const destinations = [{ server: 'https://kubernetes.default.svc', namespace: 'app-*' }];
    new ArgoProject(stack, `team-${team}`, {
      sourceRepos: [`${url}*`],
      destinations,
      clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }],
    });
    new ArgoRepositoryCredentials(stack, `git-${team}`, {
      url,
      auth: RepositoryAuth.password({ username: 'ci', password }),
    });
  }
}

function synthesize() {
  const { KubernetesProvider } = require('@cdktf/provider-kubernetes/lib/provider');
  const app = new App({ outdir });
  const stacks = Array.from(
    { length: contender === 'stacks' ? STACKS : 1 },
    (_, index) => new TerraformStack(app, `bench${index || ''}`),
  );
  for (const stack of stacks) new KubernetesProvider(stack, 'kubernetes');
  if (contender === 'platform') teams(stacks[0]);
  if (contender === 'include') new (require('../..').ArgoInclude)(stacks[0], 'files', { path: `${outdir}.yaml` });
  else
    for (let index = 0; index < Number(count); index++)
      (contender === 'raw' ? raw : typed)(stacks[index % stacks.length], index);
  app.synth();
}

module.exports = { manifestOf, typed };

if (require.main === module) {
  synthesize();
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.log(JSON.stringify({ seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 }));
}
