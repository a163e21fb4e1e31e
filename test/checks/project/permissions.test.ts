import {
  ANYWHERE,
  CREATES_NAMESPACE,
  east,
  EAST,
  FREEZE,
  HOST,
  judge,
  LOCAL,
  NAMESPACE,
  WEST,
} from './permissions.support';
import { damaged, messagesOf, objectOf, secretOf, token } from './support';
import { ArgoCd, ArgoProject } from '../../../src';
import { PERMISSIONS } from '../../../src/checks/project/permissions';
import { Manifest } from '../../../src/values/value';
import { errorsOf, newStack, warningsOf, withApp } from '../../support/synth';

test.each<[string, any, any, string]>([
  ['no whitelist', undefined, undefined, 'is not permitted by the clusterResourceWhitelist of the project "shop"'],
  [
    'other kinds',
    [
      { group: 'rbac.authorization.k8s.io', kind: '*' },
      { group: '', kind: 'Node' },
    ],
    undefined,
    'is not permitted',
  ],
  ['other names', [{ ...NAMESPACE, name: 'till-*' }], undefined, 'is not permitted'],
  [
    'a blacklist',
    [{ group: '*', kind: '*' }],
    [{ group: '', kind: 'Node' }, NAMESPACE],
    'is denied by clusterResourceBlacklist[1]',
  ],
  ['Namespaces', [NAMESPACE], undefined, ''],
  ['its name, and a blacklist of others', [{ ...NAMESPACE, name: 'c*' }], [{ ...NAMESPACE, name: 'kube-*' }], ''],
  ['tokens for the lists', token(), token(), ''],
  ['tokens in the lists', [{ group: '', kind: token() }], [token(), { ...NAMESPACE, name: token() }], ''],
])('createNamespace in a project with %s', (_, clusterResourceWhitelist, clusterResourceBlacklist, problem) => {
  const project = { clusterResourceWhitelist, clusterResourceBlacklist };
  const expected = problem
    ? [expect.stringContaining(`'spec.syncPolicy.syncOptions[1]' creates a Namespace, which ${problem}`)]
    : [];
  expect(judge(project, CREATES_NAMESPACE)).toEqual(expected);
  expect(judge(project, { ...CREATES_NAMESPACE, destination: { server: EAST } })).toEqual([]);
});

test.each<[object[], object, boolean]>([
  [[{ clusters: ['in-cluster'] }], { server: LOCAL }, true],
  [[{ clusters: [LOCAL] }], { name: 'in-cluster' }, true],
  [[{ clusters: ['ea*'], applications: ['till'] }], { server: EAST }, true],
  [[{ clusters: ['east'], applications: ['cart'], andOperator: true }], { server: EAST }, true],
  [[{ clusters: ['east'] }, { clusters: [EAST], duration: '1h' }], { server: EAST }, true],
  [[{ clusters: ['east'] }, { clusters: [EAST] }], { server: EAST }, false],
  [[{ clusters: ['east', EAST] }], { server: EAST }, false],
  [[{ clusters: ['east'] }], { name: 'east' }, false],
  [[{ clusters: ['west'] }], { server: EAST }, false],
  [[{ clusters: ['west'] }], { server: WEST }, false],
  [[{ clusters: ['east'], namespaces: ['cart'] }], { server: EAST }, false],
  [[{ clusters: ['east'], namespaces: ['till'], andOperator: true }], { server: EAST }, false],
  [[{ clusters: ['east', token()] }], { server: EAST }, false],
])('the windows %j miss an application on %j: %s', (windows, cluster, misses) => {
  const syncWindows = windows.map((window) => ({ ...FREEZE, ...window }));
  const expected = misses
    ? [expect.stringMatching(/syncWindows\[0\] of the project "shop" has its .*\[sync-window-misses-cluster\]$/)]
    : [];
  expect(judge({ syncWindows }, { destination: { ...cluster, namespace: 'cart' } })).toEqual(expected);
});

describe('credentials', () => {
  const CART = `${HOST}/shop/cart`;
  const login = (url: any, keys = {}, type = 'repository') => secretOf(type, { url, password: token(), ...keys });

  test.each<[string, Manifest[], string]>([
    [
      'of another project',
      [login(`${CART}.git`, { project: 'other' })],
      'the Secret "secret" is scoped to another project',
    ],
    ['with a last slash', [login(`${CART}/`)], 'spells the URL another way'],
    ['with a last slash after .git', [login(`${CART}.git/`)], 'spells the URL another way'],
    ['of a template with a last slash', [login(`${CART}/`, {}, 'repo-creds')], 'spells the URL another way'],
    ['for SSH', [login('git@code.example.org:shop/cart.git')], 'spells the URL another way'],
    ['with the default port', [login('https://code.example.org:443/shop/cart')], 'spells the URL another way'],
    [
      'of another project, beside a Secret without any',
      [secretOf('repository', { url: CART }), login(CART, { project: 'other' })],
      'is scoped',
    ],
    [
      'behind a scoped Secret without any',
      [secretOf('repository', { url: CART, project: 'shop' }), login(CART)],
      'gives way to',
    ],
    ['of its own project', [login(CART, { project: 'other' }), login(CART, { project: 'shop' })], ''],
    ['of a template too', [login(CART, { project: 'other' }), login(`${HOST}/shop/`, {}, 'repo-creds')], ''],
    ['of a project that is a token', [login(CART, { project: token() })], ''],
    ['beside some whose URL is a token', [login(`${CART}/`), login(token())], ''],
    ['of another repository', [login(`${CART}-v2`)], ''],
    ['that hold no login', [secretOf('repository', { url: CART, project: 'other' })], ''],
  ])('%s', (_, others, problem) => {
    expect(judge({}, {}, { others })).toEqual(
      problem ? [expect.stringMatching(`${problem}.*\\[credentials-not-used\\]$`)] : [],
    );
  });

  test('they are checked for every source, also where the stack lacks the project', () => {
    const spec = {
      project: 'elsewhere',
      source: undefined,
      sources: [{ repoURL: `${HOST}/public` }, { repoURL: `${CART}/` }],
    };
    expect(judge({}, spec, { others: [login(CART)] })).toEqual([
      expect.stringContaining("'spec.sources[1].repoURL' gets no credentials"),
    ]);
  });
});

test.each<[any, number]>([
  ['till,db', 1],
  ['till, cart', 0],
  [token(), 0],
  [',', 0],
])('a cluster with the namespaces %j', (namespaces, count) => {
  expect(judge({}, {}, { others: [east({ namespaces })] })).toEqual(
    Array(count).fill(expect.stringContaining('[namespace-not-managed]')),
  );
});

test('no message shows the credentials in a URL', () => {
  const spec = {
    source: { repoURL: 'https://swordfish@git.example.com/a.git' },
    destination: { server: 'https://u:swordfish@k8s.example.com' },
  };
  const others = [secretOf('repository', { url: 'git@git.example.com:a', password: 'p' })];
  const messages = judge({ sourceRepos: [], destinations: [] }, spec, { others });
  expect(messages).toHaveLength(3);
  expect(messages.join()).not.toContain('swordfish');
});

test('of two projects with one name, the first counts', () => {
  expect(judge({}, {}, { others: [objectOf('AppProject', 'shop', {})] })).toEqual([]);
  expect(
    judge({ sourceRepos: [] }, {}, { others: [objectOf('AppProject', 'shop', { sourceRepos: ['*'] })] }),
  ).toHaveLength(1);
});

test('a project that the stack lacks is not judged, and one named by the same token is', () => {
  expect(judge({ sourceRepos: [] }, { project: 'elsewhere' })).toEqual([]);
  const others = [objectOf('AppProject', token('team'), { destinations: [ANYWHERE] })];
  expect(judge({}, { project: token('other') }, { others })).toEqual([]);
  expect(judge({}, { project: token('team') }, { others })).toEqual([
    expect.stringContaining('is not permitted by the sourceRepos of its project'),
  ]);
});

test('in a stack a denial is a warning, whichever is declared first, and only within one installation', () => {
  const stack = newStack();
  withApp({ project: 'shop' }, stack);
  withApp(
    { project: 'shop' },
    new ArgoCd(stack, 'second', { namespace: 'argocd-2', logicalIdPrefix: 'second' }) as any,
  );
  new ArgoProject(stack, 'shop', { sourceRepos: ['*'] });
  expect(errorsOf(stack)).toEqual([]);
  expect(warningsOf(stack)).toEqual([
    expect.stringMatching(
      /^\[stack\/web\] 'spec.destination' is not permitted by the destinations of the project "shop"/,
    ),
  ]);
});

test('no malformed project, application or Secret makes the check throw', () => {
  const parts = {
    project: {
      sourceRepos: ['a'],
      destinations: [{ server: 'a', name: 'b', namespace: 'c' }],
      sourceNamespaces: ['/a/'],
      permitOnlyProjectScopedClusters: true,
      clusterResourceWhitelist: [{ ...NAMESPACE, name: 'c' }],
      clusterResourceBlacklist: [NAMESPACE],
      syncWindows: [{ ...FREEZE, clusters: ['b'], applications: ['a'] }],
    },
    app: {
      project: 'shop',
      sources: [{ repoURL: 'a' }],
      destination: { server: 'a', namespace: 'c' },
      ...CREATES_NAMESPACE,
    },
    keys: { server: 'a', name: 'b', url: 'a', password: 'p', project: 'shop', namespaces: 'c' },
  };
  const run = ({ project, app, keys }: any) =>
    messagesOf(PERMISSIONS, objectOf('Application', 'cart', app, 'apps'), [
      objectOf('AppProject', 'shop', project),
      secretOf('cluster', keys),
      secretOf('repository', keys),
      secretOf('repo-creds', keys),
    ]);
  for (const broken of damaged(parts)) expect(() => run(broken ?? {})).not.toThrow();
});
