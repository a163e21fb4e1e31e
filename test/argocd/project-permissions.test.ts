// What a project permits, seen through the check of an application.
import { Manifest } from '../../src/values/value';
import {
  ANYWHERE,
  east,
  EAST,
  HOST,
  judge,
  LOCAL,
  Setting,
  verdict,
  WEST,
} from '../checks/project/permissions.support';
import { secretOf, textOf, token } from '../checks/project/support';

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
