// Amazon's Argo CD capability for EKS, with the forms that its user guide shows.
import { TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoCluster,
  ArgoProject,
  ArgoRepository,
  ArgoRepositoryCredentials,
  RepositoryAuth,
  RepositoryType,
  Source,
} from '../../../src';
import { errorsOf, newStack, synth, warningsOf, withApp } from '../../support/synth';

const CLUSTER = 'arn:aws:eks:eu-west-1:111122223333:cluster/prod';
const SECRET = 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:argocd/git-a1B2c3';
const CODE_COMMIT = 'https://git-codecommit.eu-west-1.amazonaws.com/v1/repos/shop';
const CONNECTION =
  'https://codeconnections.eu-west-1.amazonaws.com/git-http/111122223333/eu-west-1/0a1b2c3d/acme/shop.git';
const ECR = '111122223333.dkr.ecr.eu-west-1.amazonaws.com/charts';
const auth = RepositoryAuth.awsSecretsManager({ secretArn: SECRET });

const SOURCES = {
  codecommit: Source.git({ repoUrl: CODE_COMMIT, path: 'web' }),
  connection: Source.git({ repoUrl: CONNECTION, path: 'web' }),
  chart: Source.helm({ repoUrl: ECR, chart: 'web', targetRevision: '1.0.0' }),
  artifact: Source.directory({ repoUrl: `oci://${ECR}/web`, path: '.', targetRevision: '1.0.0' }),
  https: Source.git({ repoUrl: 'https://git.example.com/acme/web', path: 'web' }),
  ssh: Source.git({ repoUrl: 'git@git.example.com:acme/db.git', path: 'db' }),
};

test.each(['an ARN', 'a token'])('a whole installation, with %s for its cluster, gives no finding', (form) => {
  const stack = newStack();
  const server = form === 'an ARN' ? CLUSTER : new TerraformVariable(stack, 'arn', {}).stringValue;
  new ArgoCluster(stack, 'in-cluster', { server });
  new ArgoRepository(stack, 'codecommit', { url: CODE_COMMIT, type: RepositoryType.GIT, project: 'shop' });
  new ArgoRepository(stack, 'db', { url: 'git@git.example.com:acme/db.git', auth, project: 'shop' });
  new ArgoRepositoryCredentials(stack, 'acme', { url: 'https://git.example.com/acme', auth });
  new ArgoProject(stack, 'shop', {
    sourceRepos: [CONNECTION, ECR, `oci://${ECR}/*`, 'https://git.example.com/acme/*'],
    sourceNamespaces: ['argocd'],
    destinations: [{ server, namespace: 'shop-*' }],
  });
  for (const [name, source] of Object.entries(SOURCES)) {
    const namespace = `shop-${name}`;
    new ArgoApplication(stack, `${name}-by-arn`, { project: 'shop', source, destination: { server, namespace } });
    new ArgoApplication(stack, `${name}-by-name`, {
      project: 'shop',
      source,
      destination: { name: 'in-cluster', namespace },
    });
  }
  expect([...errorsOf(stack), ...warningsOf(stack)]).toEqual([]);
  expect(synth(stack).resource.kubernetes_manifest['application_ssh-by-arn'].depends_on.sort()).toEqual([
    'kubernetes_manifest.appproject_shop',
    'kubernetes_secret_v1.secret_db',
    'kubernetes_secret_v1.secret_in-cluster',
  ]);
});

test('the Secrets have only the keys that Amazon documents', () => {
  const stack = newStack();
  expect(new ArgoCluster(stack, 'prod', { server: CLUSTER, project: 'shop' }).toManifest().stringData).toEqual({
    name: 'prod',
    server: CLUSTER,
    project: 'shop',
  });
  expect(new ArgoRepository(stack, 'web', { url: CODE_COMMIT, auth }).toManifest().stringData).toEqual({
    url: CODE_COMMIT,
    secretArn: SECRET,
  });
});

test('a cluster with an ARN keeps the config that it is given', () => {
  const cluster = new ArgoCluster(newStack(), 'prod', { server: CLUSTER, disableCompression: true });
  expect(JSON.parse(cluster.toManifest().stringData.config)).toMatchObject({ disableCompression: true });
});

test.each([
  [CLUSTER, 0],
  ['https://prod.example.com', 1],
])('"in-cluster" from another stack may be the cluster %s: %i warnings', (server, count) => {
  const { stack } = withApp({ project: 'shop', destination: { name: 'in-cluster', namespace: 'web' } });
  new ArgoProject(stack, 'shop', { sourceRepos: ['*'], destinations: [{ server, namespace: '*' }] });
  expect(warningsOf(stack)).toHaveLength(count);
});
