import { gpg, KEY, NIGHT, policy, role, window } from './access.cases';
import { account, CASES, destinations } from './project.cases';
import { damaged, messagesOf, objectOf } from './support';
import { PROJECT } from '../../../src/checks/project';

const judge = (spec: any, version?: string) =>
  messagesOf(PROJECT, objectOf('AppProject', 'team', spec), [], { version });

test.each(CASES)('%s: %s', (rule, message, bad, good) => {
  expect(judge(bad)).toEqual([expect.stringContaining(message)]);
  expect(judge(bad)[0]).toContain(`[${rule}]`);
  expect(judge(good)).toEqual([]);
});

test.each<[object, string, string]>([
  [policy('applicationsets, get, team/*, allow'), '2.13', '2.14'],
  [policy('applications, update/*, team/*, allow'), '2.11', '2.12'],
  [policy('applications, get, team/apps-ns/*, allow'), '2.11', '2.12'],
  [policy('applications, rollback, team/*, allow'), '3.5', '3.6'],
])('%j is too new for %s', (spec, before, first) => {
  expect(judge(spec, before)).toEqual([
    expect.stringMatching(`is too new for Argo CD ${before}.*doubtful-role-policy`),
  ]);
  expect(judge(spec, first)).toEqual([]);
});

test('a regular expression for source namespaces needs Argo CD 2.12', () => {
  expect(judge({ sourceNamespaces: ['/team/'] }, '2.11')).toEqual([expect.stringContaining('needs Argo CD 2.12')]);
  expect(judge({ sourceNamespaces: ['/team/'] }, '2.12')).toEqual([]);
});

test('two namespaces that are denied by cluster name allow each other', () => {
  const messages = judge(destinations({ name: 'prod', namespace: '!a' }, { name: 'prod', namespace: '!b' }));
  expect(messages).toEqual(
    [1, 0].map((other) => expect.stringContaining(`denies nothing, since destinations[${other}] allows`)),
  );
});

test('no message shows the credentials in a URL', () => {
  const url = 'https://swordfish@git.example.com/{a}.git';
  const messages = judge({ sourceRepos: [url, url], ...destinations({ server: `${url}/` }, { server: `${url}/` }) });
  expect(messages).toHaveLength(6);
  expect(messages.join()).not.toContain('swordfish');
});

test('older versions take identical windows, and a denial without a cluster', () => {
  expect(['3.1', '3.2'].map((version) => judge({ syncWindows: [NIGHT, NIGHT] }, version).length)).toEqual([0, 1]);
  expect(['2.13', '2.14'].map((version) => judge(destinations({ namespace: '!db' }), version).length)).toEqual([0, 1]);
});

test("a project outside Argo CD's namespace gets a warning, where that namespace is known", () => {
  const within = (controlPlaneNamespace?: string) =>
    messagesOf(PROJECT, objectOf('AppProject', 'team', {}, 'apps'), [], { controlPlaneNamespace });
  expect(within('argocd')).toEqual([expect.stringMatching(/is not "argocd".*\[project-outside-argocd\]$/)]);
  expect(['apps', '${TfToken[TOKEN.1]}', undefined].flatMap(within)).toEqual([]);
});

test('every rule has a case', () => {
  expect(new Set([...CASES.map(([rule]) => rule), 'project-outside-argocd'])).toEqual(
    new Set(PROJECT.rules.map(({ id }) => id)),
  );
});

test('no malformed project makes a check throw', () => {
  const spec = {
    sourceRepos: ['a'],
    sourceNamespaces: ['a'],
    signatureKeys: [{ keyID: KEY }],
    ...destinations({ server: 'a', name: 'b' }),
    ...role({ groups: ['g'], policies: ['p'] }),
    ...window({ timeZone: 'UTC', description: 'd' }),
    ...account({}),
    clusterResourceBlacklist: [{ group: '', kind: 'Pod', name: 'a' }],
    ...gpg('head'),
  };
  for (const broken of damaged(spec)) expect(() => judge(broken)).not.toThrow();
});
