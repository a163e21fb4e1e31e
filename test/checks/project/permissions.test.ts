import { damaged, messagesOf, objectOf, secretOf, textOf, token } from './support';
import { ArgoCd, ArgoProject } from '../../../src';
import { PERMISSIONS } from '../../../src/checks/project/permissions';
import { Manifest } from '../../../src/values/value';
import { errorsOf, newStack, warningsOf, withApp } from '../../support/synth';

const HOST = 'https://code.example.org';
const [EAST, WEST] = ['https://east.example.org', 'https://west.example.org'];
const LOCAL = 'https://kubernetes.default.svc';
const ANYWHERE = { server: '*', namespace: '*' };
const NAMESPACE = { group: '', kind: 'Namespace' };
const CREATES_NAMESPACE = { syncPolicy: { syncOptions: ['Validate=false', 'CreateNamespace=true'] } };
const FREEZE = { kind: 'deny', schedule: '0 22 * * *', duration: '8h' };
const east = (keys = {}) => secretOf('cluster', { name: 'east', server: EAST, ...keys });

interface Setting {
  others?: Manifest[];
  version?: string;
  namespace?: any;
}

/** The messages about an application, in a project that permits all that `project` does not restrict. */
function judge(project: object, spec: object, { others = [east()], version, namespace }: Setting = {}) {
  const app = {
    project: 'shop',
    source: { repoURL: `${HOST}/shop/cart` },
    destination: { server: EAST, namespace: 'cart' },
    ...spec,
  };
  const restrictions = objectOf('AppProject', 'shop', { sourceRepos: ['*'], destinations: [ANYWHERE], ...project });
  return messagesOf(PERMISSIONS, objectOf('Application', 'cart', app, namespace), [restrictions, ...others], {
    version,
  });
}

const verdict = (messages: string[], rule: string) =>
  messages.length === 0 ? 'permits' : messages.every((text) => text.endsWith(`[${rule}]`)) && 'refuses';

describe('sourceRepos', () => {
  const of = (sourceRepos: any, repoURL: any, setting?: Setting) =>
    verdict(judge({ sourceRepos }, { source: { repoURL } }, setting), 'repository-not-permitted');

  test.each<[string, any, any, string]>([
    ['no list', undefined, `${HOST}/shop/cart`, 'refuses'],
    ['a lone star, at any depth', ['*'], `${HOST}/shop/cart/v2`, 'permits'],
    ['a star within a segment', [`${HOST}/shop/*`], `${HOST}/shop/cart.git`, 'permits'],
    ['a star across a slash', [`${HOST}/shop/*`], `${HOST}/shop/cart/v2`, 'refuses'],
    ['two stars across a slash', [`${HOST}/shop/**`], `${HOST}/shop/cart/v2`, 'permits'],
    ['another case and a .git', ['https://Code.example.org/SHOP/cart.git'], `${HOST}/shop/cart`, 'permits'],
    ['a slash at the end', [`${HOST}/shop/cart`], `${HOST}/shop/cart/`, 'refuses'],
    ['SSH where HTTPS is listed', [`${HOST}/shop/*`], 'git@code.example.org:shop/cart.git', 'refuses'],
    [
      'the other spelling of SSH',
      ['git@code.example.org:shop/*'],
      'ssh://git@code.example.org/shop/cart.git',
      'permits',
    ],
    [
      'SSH with its default port',
      ['git@code.example.org:shop/*'],
      'ssh://git@code.example.org:22/shop/cart.git',
      'refuses',
    ],
    ['a denial after a star', ['*', `!${HOST}/shop/cart.git`], `${HOST}/shop/cart`, 'refuses'],
    [
      'a denial of something else, which allows the rest',
      [`${HOST}/shop/*`, `!${HOST}/shop/vault`],
      'https://elsewhere.example.org/x',
      'permits',
    ],
    ['braces', [`${HOST}/shop/{cart,till}`], `${HOST}/shop/cart`, 'refuses'],
    ['brackets', [`${HOST}/shop/[cd]art`], `${HOST}/shop/cart`, 'permits'],
    ['a star for the host alone', ['https://*'], `${HOST}/shop/cart`, 'refuses'],
    [
      'the folder above a registry pattern',
      ['registry.example.org/charts/*'],
      'registry.example.org/charts',
      'refuses',
    ],
    [
      'oci:// where no scheme is listed',
      ['registry.example.org/charts/*'],
      'oci://registry.example.org/charts/cart',
      'refuses',
    ],
    ['*.git, which becomes a lone star', ['*.git'], `${HOST}/shop/cart`, 'permits'],
    ['a token for the list', token(), `${HOST}/shop/cart`, 'permits'],
    ['a token in the list', [`${HOST}/other`, token()], `${HOST}/shop/cart`, 'permits'],
    ['a token beside a denial that hits', [token(), `!${HOST}/shop/*`], `${HOST}/shop/cart`, 'refuses'],
    ['a token for the URL', [`${HOST}/other`, `!${HOST}/shop/*`], textOf(`${HOST}/`, token()), 'permits'],
    ['a token for the URL, and no list', undefined, token(), 'refuses'],
  ])('%s', (_, sourceRepos, url, expected) => expect(of(sourceRepos, url)).toBe(expected));

  test.each<[any, string, string]>([
    ['shop', 'repository', 'permits'],
    [token(), 'repository', 'permits'],
    ['other', 'repository', 'refuses'],
    [undefined, 'repository', 'refuses'],
    ['shop', 'repo-creds', 'refuses'],
  ])('with a Secret scoped to %j of the type %s it %s', (project, type, expected) => {
    expect(of([], `${HOST}/shop/cart`, { others: [secretOf(type, { url: `${HOST}/shop/cart.git`, project })] })).toBe(
      expected,
    );
  });

  test('every source is checked, and the message names the entry that denies', () => {
    const project = { sourceRepos: [`${HOST}/shop/*`] };
    const [good, bad] = [{ repoURL: `${HOST}/shop/cart` }, { repoURL: `${HOST}/ops/values`, ref: 'values' }];
    expect(judge(project, { source: undefined, sources: [good, bad] })).toEqual([
      `'spec.sources[1].repoURL' is not permitted by the sourceRepos of the project "shop", got "${HOST}/ops/values"; ` +
        'add it there, where "*" stops at a "/" and "**" does not, or scope a repository to the project [repository-not-permitted]',
    ]);
    expect(
      judge(project, { source: undefined, sourceHydrator: { drySource: bad, syncSource: bad } }).map(
        (text) => text.split(' ')[0],
      ),
    ).toEqual(["'spec.sourceHydrator.drySource.repoURL'", "'spec.sourceHydrator.syncSource.repoURL'"]);
    expect(judge({ sourceRepos: ['*', `!${HOST}/**`] }, {})).toEqual([
      expect.stringContaining('is denied by sourceRepos[1] of the project "shop"'),
    ]);
  });
});

describe('destinations', () => {
  const of = (destinations: any, destination: object, setting?: Setting) =>
    verdict(judge({ destinations }, { destination }, setting), 'destination-not-permitted');
  const notSystem = { server: '*', namespace: '!kube-system' };

  describe.each([{ server: EAST }, { name: 'east' }])('of an application that gives %j', (cluster) => {
    test.each<[string, any, any, string, string?]>([
      ['an entry without a namespace', [{ server: EAST }], 'cart', 'refuses'],
      ['an application without a namespace', [{ server: EAST, namespace: 'cart' }], undefined, 'refuses'],
      ['a star for no namespace', [{ server: EAST, namespace: '*' }], undefined, 'permits'],
      ['an entry by name', [{ name: 'east', namespace: 'shop-*' }], 'shop-1', 'permits'],
      [
        "the right name beside another cluster's URL",
        [{ server: WEST, name: 'east', namespace: 'cart' }],
        'cart',
        'permits',
      ],
      ['a slash after the URL', [{ server: `${EAST}/`, namespace: '*' }], 'cart', 'refuses'],
      ['a star across slashes, and braces', [{ server: 'https://*', namespace: '{cart,till}' }], 'cart', 'permits'],
      ['a denied namespace', [ANYWHERE, notSystem], 'kube-system', 'refuses'],
      [
        'a denial of another namespace, which allows the rest',
        [{ server: '*', namespace: 'shop-*' }, notSystem],
        'cart',
        'permits',
      ],
      [
        'a namespace denied by cluster name',
        [ANYWHERE, { name: 'east', namespace: '!kube-system' }],
        'kube-system',
        'permits',
        'refuses',
      ],
      [
        'a URL denied for another namespace',
        [ANYWHERE, { server: `!${EAST}`, namespace: 'db' }],
        'cart',
        'permits',
        'refuses',
      ],
      ['a URL denied for this namespace', [ANYWHERE, { server: `!${EAST}`, namespace: 'cart' }], 'cart', 'refuses'],
      ['a name denied for another namespace', [ANYWHERE, { name: '!east', namespace: 'db' }], 'cart', 'refuses'],
      ['a name denied beside a URL that matches', [{ ...ANYWHERE, name: '!east' }], 'cart', 'permits'],
      ['a token for the list', token(), 'cart', 'permits'],
      ['a token for an entry', [token()], 'cart', 'permits'],
      ['a token for the URL', [{ server: token(), namespace: 'cart' }], 'cart', 'permits'],
      ['a token for the URL of another namespace', [{ server: token(), namespace: 'db' }], 'cart', 'refuses'],
      ["a token for the application's namespace", [{ server: EAST, namespace: 'db' }, notSystem], token(), 'permits'],
      [
        "a token for the application's namespace, on another cluster",
        [{ server: WEST, namespace: '*' }],
        token(),
        'refuses',
      ],
    ])('%s', (_, destinations, namespace, expected, upTo213 = expected) => {
      expect(of(destinations, { ...cluster, namespace })).toBe(expected);
      expect(of(destinations, { ...cluster, namespace }, { version: '2.13' })).toBe(upTo213);
    });
  });

  test('up to 2.12 an application that gives a URL has no cluster name', () => {
    const verdicts = ['2.12', '2.13'].map((version) =>
      of([{ name: 'east', namespace: '*' }], { server: EAST, namespace: 'cart' }, { version }),
    );
    expect(verdicts).toEqual(['refuses', 'permits']);
  });

  test.each<[any[], object, string]>([
    [[{ name: 'north', namespace: '*' }], { server: WEST }, 'permits'],
    [[{ server: EAST, namespace: '*' }], { server: WEST }, 'refuses'],
    [[{ server: WEST, namespace: '*' }], { name: 'north' }, 'permits'],
    [[{ name: 'west', namespace: '*' }], { name: 'north' }, 'refuses'],
    [[ANYWHERE, { name: '!north', namespace: '*' }], { server: WEST }, 'permits'],
    [[ANYWHERE, { server: '*', namespace: '!cart' }], { name: 'north' }, 'refuses'],
    [[{ server: WEST, namespace: '*' }], { server: `${WEST}/` }, 'permits'],
    [[{ name: 'in-cluster', namespace: '*' }], { server: LOCAL }, 'permits'],
    [[{ name: 'east', namespace: '*' }], { server: LOCAL }, 'refuses'],
    [[{ server: EAST, namespace: '*' }], { name: 'in-cluster' }, 'refuses'],
    [[{ server: EAST, namespace: '*' }], { server: token() }, 'permits'],
    [[], { server: EAST, name: 'east' }, 'permits'],
  ])('a cluster that the stack lacks is known by one side only: %j for %j %s', (destinations, cluster, expected) => {
    expect(of(destinations, { ...cluster, namespace: 'cart' })).toBe(expected);
  });

  test.each<[object, string]>([
    [{ project: 'shop' }, 'permits'],
    [{ project: 'shop', server: `${EAST}/` }, 'permits'],
    [{ project: 'shop', namespaces: 'till, cart' }, 'permits'],
    [{ project: 'shop', namespaces: token() }, 'permits'],
    [{ project: 'shop', namespaces: 'till' }, 'refuses'],
    [{ project: 'other' }, 'refuses'],
  ])('a cluster with %j adds to the project, or not: it %s', (keys, expected) => {
    const messages = judge(
      { destinations: [] },
      { destination: { name: 'east', namespace: 'cart' } },
      { others: [east(keys)] },
    );
    expect(
      verdict(
        messages.filter((text) => !text.endsWith('[namespace-not-managed]')),
        'destination-not-permitted',
      ),
    ).toBe(expected);
  });

  test.each<[string, Manifest[], object, string]>([
    ['an unscoped cluster', [east()], { server: EAST }, 'refuses'],
    ["another project's cluster", [east({ project: 'other' })], { name: 'east' }, 'refuses'],
    ['the local cluster', [east({ project: 'shop' })], { server: LOCAL }, 'refuses'],
    ['its own cluster', [east({ project: 'shop' })], { server: EAST }, 'permits'],
    ['a cluster scoped by a token', [east({ project: token() })], { server: EAST }, 'permits'],
    ['a cluster that may be scoped elsewhere', [], { server: EAST }, 'permits'],
  ])('permitOnlyProjectScopedClusters with %s', (_, others, cluster, expected) => {
    const messages = judge(
      { permitOnlyProjectScopedClusters: true },
      { destination: { ...cluster, namespace: 'cart' } },
      { others },
    );
    expect(verdict(messages, 'destination-not-permitted')).toBe(expected);
  });
});

test.each<[any, any, string, string?]>([
  [undefined, 'argocd', 'permits'],
  [undefined, 'shop-1', 'refuses'],
  [undefined, token(), 'permits'],
  [['shop-*'], 'shop-1', 'permits'],
  [['shop-*'], 'my-shop-1', 'refuses'],
  [['!other'], 'shop-1', 'refuses'],
  [['/shop/'], 'my-shop-1', 'permits'],
  [['/shop/'], 'my-shop-1', 'refuses', '2.11'],
  [['/^shop-\\d+$/'], 'my-shop-1', 'refuses'],
  [['/(?i)SHOP/'], 'shop-1', 'permits'],
  [['/^(a*)*b$/'], 'a'.repeat(63), 'refuses'],
  [[token()], 'shop-1', 'permits'],
])('sourceNamespaces %j for an application in %j: %s', (sourceNamespaces, namespace, expected, version = undefined) => {
  expect(verdict(judge({ sourceNamespaces }, {}, { namespace, version }), 'source-namespace-not-permitted')).toBe(
    expected,
  );
});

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
