import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoApplicationStatus,
  ArgoCd,
  ArgoCluster,
  ArgoInclude,
  ArgoProject,
  ArgoRepository,
  ArgoRepositoryCredentials,
  Generator,
  RepositoryAuth,
  Source,
} from '../../src';
import { KubectlProvider } from '../support/kubectl-provider';
import { newStack, REPO, synth, WEB, withApp } from '../support/synth';

const SERVER = 'https://prod.example.com';
const auth = RepositoryAuth.azureWorkloadIdentity();
const from = (repoUrl: string) => ({ source: Source.git({ repoUrl, path: '.' }) });

/** The names of what a resource depends on. */
function dependenciesOf(stack: TerraformStack, id = 'application_web') {
  const resources = Object.assign({}, ...Object.values(synth(stack).resource));
  return (resources[id].depends_on ?? []).map((address: string) => address.replace(/^\w+\.[a-z]+_/, '')).sort();
}

function found(props: ArgoApplicationProps, declare: (stack: TerraformStack) => void) {
  const { stack } = withApp(props);
  declare(stack);
  return dependenciesOf(stack);
}

function platform(stack: TerraformStack) {
  for (const name of ['team', 'other']) new ArgoProject(stack, name);
  new ArgoCluster(stack, 'prod', { server: `${SERVER}/` });
  new ArgoCluster(stack, 'dev', { server: 'https://dev.example.com' });
  new ArgoRepository(stack, 'apps', { url: REPO, auth });
  new ArgoRepository(stack, 'unused', { url: 'https://git.example.com/unused.git', auth });
}

test('an application depends on its project, its cluster and its repository, in either order of declaration', () => {
  const props = { project: 'team', destination: { server: SERVER } };
  const stack = newStack();
  platform(stack);
  withApp(props, stack);
  expect(synth(stack).resource.kubernetes_manifest.application_web.depends_on).toEqual([
    'kubernetes_manifest.appproject_team',
    'kubernetes_secret_v1.secret_prod',
    'kubernetes_secret_v1.secret_apps',
  ]);
  expect(found(props, platform)).toEqual(['apps', 'prod', 'team']);
});

test('a cluster is found by name too, and nothing is found that the application does not name', () => {
  expect(found({ destination: { name: 'dev' } }, platform)).toEqual(['apps', 'dev']);
  expect(found(from('https://git.example.com/apps2.git'), platform)).toEqual([]);
});

test('every source counts, and each Secret once', () => {
  const sources = [REPO, 'https://GIT.example.com/apps', 'https://git.example.com/unused'].map(
    (url) => from(url).source,
  );
  expect(found({ source: undefined, sources }, platform)).toEqual(['apps', 'unused']);
});

test.each([
  ['team', 'scoped'],
  ['other', 'shared'],
])("the project %s's application uses the %s repository", (project, expected) => {
  expect(
    found({ project }, (stack) => {
      new ArgoRepository(stack, 'shared', { url: REPO, auth });
      new ArgoRepository(stack, 'scoped', { url: REPO, auth, project: 'team' });
      new ArgoRepository(stack, 'foreign', { url: REPO, auth, project: 'third' });
    }),
  ).toEqual([expected]);
});

describe('credential templates', () => {
  const templates = (stack: TerraformStack) => {
    const urls = {
      host: 'https://git.example.com',
      team: 'https://Git.example.com/team/',
      ssh: 'git@git.example.com:team',
    };
    for (const [id, url] of Object.entries(urls)) new ArgoRepositoryCredentials(stack, id, { url, auth });
  };

  test.each([
    ['https://git.example.com/team/web.git', ['team']],
    ['https://git.example.com/teams/web.git', ['host']],
    ['ssh://git@git.example.com/team/web.git', ['ssh']],
    ['https://example.com/team/web.git', []],
  ])('the longest prefix of %s wins', (url, expected) => expect(found(from(url), templates)).toEqual(expected));

  test.each([
    [auth, ['own']],
    [undefined, ['host', 'own']],
  ])('one serves a repository only if that has no credentials: %#', (own, expected) => {
    expect(
      found({}, (stack) => {
        templates(stack);
        new ArgoRepository(stack, 'own', { url: REPO, auth: own });
      }),
    ).toEqual(expected);
  });

  test('text with tokens matches by how it starts', () => {
    const stack = newStack();
    const [host, name] = ['domain', 'name'].map((id) => new TerraformVariable(stack, id, {}).stringValue);
    templates(stack);
    for (const [id, path] of [
      ['root', ''],
      ['ops', '/ops/'],
      ['dev', '/dev/'],
    ]) {
      new ArgoRepositoryCredentials(stack, id, { url: `https://${host}${path}`, auth });
    }
    const urls = {
      a: `https://git.example.com/team/${name}`,
      b: `https://${host}/ops/${name}.git`,
      c: `https://${host}/web`,
      d: `https://${name}/ops/`,
    };
    for (const [id, url] of Object.entries(urls)) new ArgoApplication(stack, id, { ...WEB, ...from(url) });
    expect(Object.keys(urls).map((id) => dependenciesOf(stack, `application_${id}`))).toEqual([
      ['team'],
      ['ops'],
      ['root'],
      [],
    ]);
  });
});

test("a hydrator's application depends on the credentials that it pushes with", () => {
  const sourceHydrator = {
    drySource: Source.git({ repoUrl: REPO, path: '.', targetRevision: 'main' }),
    syncSource: { targetBranch: 'prod', path: 'web' },
  };
  expect(
    found({ source: undefined, sourceHydrator }, (stack) => {
      new ArgoRepository(stack, 'read', { url: REPO, auth });
      new ArgoRepository(stack, 'push', { url: REPO, auth, write: true });
    }),
  ).toEqual(['push', 'read']);
});

test('equal tokens match, and different ones do not', () => {
  const stack = newStack();
  const [name, server, url, other] = ['name', 'server', 'url', 'other'].map(
    (id) => new TerraformVariable(stack, id, {}),
  );
  new ArgoProject(stack, 'team', { name: name.stringValue, logicalId: 'project_team' });
  new ArgoCluster(stack, 'prod', { server: `https://${server.stringValue}`, labels: other.value });
  new ArgoRepository(stack, 'apps', { url: url.stringValue });
  withApp(
    { project: name.stringValue, destination: { server: `https://${server.stringValue}` }, ...from(url.stringValue) },
    stack,
  );
  new ArgoApplication(stack, 'stranger', {
    project: other.stringValue,
    destination: { server: other.stringValue },
    ...from(other.stringValue),
  });
  expect(dependenciesOf(stack)).toEqual(['apps', 'prod', 'team']);
  expect(dependenciesOf(stack, 'application_stranger')).toEqual([]);
});

test('a set depends on what its template names', () => {
  const stack = newStack();
  new ArgoApplicationSet(stack, 'envs', {
    generators: [Generator.list({ elements: [{ env: 'a' }] })],
    template: { ...WEB, name: 'web-{{env}}', project: 'team', destination: { name: 'prod', namespace: '{{env}}' } },
  });
  platform(stack);
  expect(dependenciesOf(stack, 'applicationset_envs')).toEqual(['apps', 'prod', 'team']);
});

test('objects from YAML find and are found', () => {
  const stack = newStack();
  const document = (kind: string, name: string, spec: object) =>
    JSON.stringify({ apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name }, spec });
  const spec = { project: 'team', source: { repoURL: REPO, path: '.' }, destination: { name: 'prod' } };
  new ArgoInclude(stack, 'files', {
    yaml: `${document('Application', 'old', spec)}\n---\n${document('AppProject', 'legacy', {})}`,
  });
  withApp({ project: 'legacy' }, stack);
  platform(stack);
  expect(dependenciesOf(stack, 'application_old')).toEqual(['apps', 'prod', 'team']);
  expect(dependenciesOf(stack)).toEqual(['apps', 'legacy']);
});

test('a dependency that would close a cycle is left out', () => {
  const { stack, app } = withApp({ project: 'team' });
  const repository = new ArgoRepository(stack, 'apps', { url: REPO, dependsOn: [app] });
  new ArgoProject(stack, 'team', { dependsOn: [repository] });
  expect(dependenciesOf(stack)).toEqual([]);
});

test.each<[string, (stack: TerraformStack, app: ArgoApplication) => unknown]>([
  [
    'its status',
    (stack) =>
      new ArgoProject(stack, 'team', {
        description: new ArgoApplicationStatus(stack, 'status', { name: 'web' }).revision,
      }),
  ],
  [
    'an override',
    (stack) =>
      new ArgoProject(stack, 'team').resource.addOverride('depends_on', ['kubernetes_manifest.application_web']),
  ],
  [
    'a provider',
    (stack, app) => {
      const context = new TerraformResource(stack, 'context', {
        terraformResourceType: 'terraform_data',
        dependsOn: [app],
      });
      const provider = new KubernetesProvider(stack, 'late', {
        alias: 'late',
        configContext: context.getStringAttribute('id'),
      });
      const late = new TerraformResource(stack, 'namespace', {
        terraformResourceType: 'kubernetes_namespace',
        provider,
      });
      new ArgoProject(stack, 'team', { description: late.getStringAttribute('id') });
    },
  ],
])('so is one on a project that waits for the application through %s', (_, declare) => {
  const { stack, app } = withApp({ project: 'team' });
  declare(stack, app);
  expect(dependenciesOf(stack)).toEqual([]);
});

test('nothing is found in another installation or cluster, but it is on the other back end', () => {
  const project = (props: (stack: TerraformStack) => object) => (stack: TerraformStack) =>
    new ArgoProject(stack, 'team', props(stack));
  expect(
    found(
      { project: 'team' },
      (stack) => new ArgoProject(new ArgoCd(stack, 'second', { namespace: 'gitops' }), 'team'),
    ),
  ).toEqual([]);
  expect(
    found(
      { project: 'team' },
      project((stack) => ({ provider: new KubernetesProvider(stack, 'far', { alias: 'far' }) })),
    ),
  ).toEqual([]);
  expect(
    found(
      { project: 'team' },
      project((stack) => ({ provider: new KubectlProvider(stack, 'kubectl') })),
    ),
  ).toEqual(['team']);
});
