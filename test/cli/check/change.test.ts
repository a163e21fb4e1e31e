// The findings that `diff` prints.
import { CLUSTER_ROLE, findingsOf, project } from './support';
import { application, configMap, describePreview, documents, LOCAL_URL } from '../../support/preview';

const options = (...syncOptions: string[]) => ({ syncPolicy: { syncOptions } });
const ROLES = { clusterResourceWhitelist: [{ group: '*', kind: 'ClusterRole' }] };

describePreview('diff', (preview) => {
  let repository: string;
  beforeAll(() => {
    repository = preview.write({
      'role/a.yaml': CLUSTER_ROLE,
      'web/a.yaml': configMap('a'),
      'more/a.yaml': documents(CLUSTER_ROLE, configMap('b')),
    });
  });
  const argsOf = (before: object[], after: object[]) => [
    'diff',
    preview.objects(...before),
    preview.objects(...after),
    `--repo=${LOCAL_URL}=${repository}`,
  ];
  const foundIn = async (before: object[], after: object[], ...args: string[]) =>
    (await findingsOf(preview, [...argsOf(before, after), ...args])).found;
  const app = (name: string, path: string, spec: object = {}) =>
    application(name, { path }, { project: 'shop', ...spec });

  test('has a new finding of a rule, and none that has only moved', async () => {
    const [before, after] = [options('Old=true'), options('New=true', 'Old=true')].map((spec) => [
      app('web', 'web', spec),
    ]);
    const { findings } = await findingsOf(preview, argsOf(before, after));
    expect(findings).toMatchObject([{ ruleId: 'unknown-sync-option', message: expect.stringContaining('New=true') }]);
  });

  test('has a misspelled field that is no difference, unless its rule is skipped', async () => {
    const before = [app('web', 'web')];
    const after = [{ ...before[0], metadata: { ...before[0].metadata, lables: { a: 'b' } } }];
    expect(await foundIn(before, after)).toEqual(['error unknown-field web']);
    expect(await foundIn(before, after, '--skip=unknown-field')).toEqual([]);
  });

  test('has a resource that the project refuses, unless it did before', async () => {
    const sides = (...paths: string[]) =>
      paths.map((path) => [project('shop'), app('web', path)]) as [object[], object[]];
    expect(await foundIn(...sides('web', 'role'))).toEqual(['warning resource-not-permitted web']);
    expect(await foundIn(...sides('role', 'more'))).toEqual([]);
  });

  test('renders the unchanged applications of a project that permits less', async () => {
    const [before, after] = [ROLES, {}].map((spec) => [project('shop', spec), app('web', 'role')]);
    expect(await foundIn(before, after)).toEqual(['warning resource-not-permitted web']);
  });

  test.each(['web', 'role'])('finds the unchanged owner of what a new application takes from %s', async (path) => {
    const [before, after] = [[app('old', path)], [app('old', path), app('new', path)]];
    expect(await foundIn(before, after)).toEqual(['warning resource-has-two-owners new']);
  });

  test('in a plan, has the findings of resolved tokens, and does not take a secret for a literal', async () => {
    const metadata = { name: 'git', namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'repository' } };
    const stringData = { url: LOCAL_URL, username: 'me', password: 'hunter22' };
    const changes = [
      app('web', 'web', options('New=true')),
      { apiVersion: 'v1', kind: 'Secret', metadata, stringData },
    ].map((manifest, index) => ({
      address: `kubectl_manifest.object${index}`,
      mode: 'managed',
      type: 'kubectl_manifest',
      change: { actions: ['create'], before: null, after: { yaml_body: JSON.stringify(manifest) } },
    }));
    const folder = preview.write({ 'plan.json': JSON.stringify({ planned_values: {}, resource_changes: changes }) });
    expect(await findingsOf(preview, ['diff', `--plan=${folder}/plan.json`], repository)).toMatchObject({
      objects: [{ kind: 'Application' }, { kind: 'Secret' }],
      found: ['warning unknown-sync-option web'],
    });
  });

  test('leaves out the findings of what a filter hides', async () => {
    const before = [app('a', 'web'), app('b', 'role')];
    const after = [app('a', 'web', options('New=true')), app('b', 'role', options('New=true'))];
    expect(await foundIn(before, after, '--app=b')).toEqual(['warning unknown-sync-option b']);
  });

  test.each([
    ['text', /^\S+objects.yaml:\d+: warning: Application web: .* \[unknown-sync-option\]\n[^]*=== /m],
    ['markdown', /> \[!WARNING\]\n> - \*\*warning\*\* `unknown-sync-option` in Application `web`[^]*<details>/],
  ])('prints them before the hunks as %s', async (format, pattern) => {
    const args = argsOf([app('web', 'web')], [app('web', 'web', options('New=true'))]);
    expect(await preview.run([...args, `--format=${format}`])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(pattern),
    });
  });
});
