// What `check` finds in rendered resources with no cluster. test/live/check.test.ts compares it with Argo CD.
import { CLUSTER_ROLE, findingsOf, project, widgets } from './support';
import { application, configMap, describePreview, documents } from '../../support/preview';

const WIDGET = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'a' } };
const ONLY_MAPS = { namespaceResourceWhitelist: [{ group: '', kind: 'ConfigMap' }] };

describePreview('check of resources', (preview) => {
  const check = (objects: object[], folders: Record<string, object[]>, ...args: string[]) => {
    const files = Object.entries(folders).map(([name, resources]) => [`${name}/all.yaml`, documents(...resources)]);
    return findingsOf(
      preview,
      ['check', preview.objects(...objects), ...args],
      preview.write(Object.fromEntries(files)),
    );
  };
  const web = application('web', { path: 'web' }, { project: 'shop' });

  test('names what the project lacks, as a warning, since a global project may have it', async () => {
    const resources = [
      CLUSTER_ROLE,
      configMap('a'),
      ...['b', 'c'].map((name) => configMap(name, {}, { namespace: 'db' })),
    ];
    const { code, findings } = await check([project('shop'), web], { web: resources });
    const expected = { ruleId: 'resource-not-permitted', level: 'warning', name: 'web', field: 'spec.project' };
    expect(findings).toMatchObject([expected, expected]);
    expect(findings.map(({ message }: any) => message)).toEqual([
      `'spec.project' is "shop", which refuses ClusterRole reader, since { group: "rbac.authorization.k8s.io", kind: "ClusterRole" } is not in its clusterResourceWhitelist; add it there, or keep the source from rendering the resource`,
      `'spec.project' is "shop", which refuses ConfigMap db/b, ConfigMap db/c, since the namespace "db" is not in its destinations; add it there, or keep the source from rendering these resources`,
    ]);
    expect(code).toBe(0);
  });

  test('what a project denies is an error, also if a root application deploys the project', async () => {
    const shop = project('shop', { namespaceResourceBlacklist: [{ group: '', kind: 'Config*' }] });
    const root = application('root', { path: 'apps' }, { destination: { name: 'in-cluster', namespace: 'argocd' } });
    const { code, findings } = await check([root], { apps: [shop, web], web: [configMap('a')] });
    expect(findings).toMatchObject([
      { level: 'error', name: 'web', parent: 'Application root', file: expect.stringMatching(/apps\/all.yaml$/) },
    ]);
    expect(code).toBe(1);
  });

  test.each([
    ['may be allowed in the cluster', { ...ONLY_MAPS, clusterResourceWhitelist: [{ group: '*', kind: '*' }] }, [], 0],
    ['may be allowed in a namespace', {}, [], 0],
    ['is refused with either scope', ONLY_MAPS, [], 1],
    ['has a CRD for the cluster', {}, [widgets('Cluster')], 1],
    ['has a CRD for namespaces', {}, [widgets('Namespaced')], 0],
  ])('a custom resource that %s', async (_, spec, crds, count) => {
    const objects = [project('shop', spec), web, application('crds', { path: 'crds' })];
    expect((await check(objects, { web: [WIDGET], crds: [configMap('b'), ...crds] })).found).toHaveLength(count);
  });

  test('both owners of a resource are told of the other, however each names the cluster', async () => {
    const objects = [
      application('a', { path: 'same' }),
      application('b', { path: 'same' }, { destination: { name: 'in-cluster', namespace: 'shop' } }),
      application('other-cluster', { path: 'same' }, { destination: { name: 'edge', namespace: 'shop' } }),
      application('other-namespace', { path: 'same' }, { destination: { name: 'in-cluster', namespace: 'db' } }),
    ];
    const same = [configMap('settings'), widgets('Cluster')];
    expect((await check(objects, { same })).findings.map(({ message }: any) => message)).toEqual([
      `'metadata.name' is "a", which deploys ConfigMap shop/settings, and so does the application "b"; keep each resource in one application`,
      `'metadata.name' is "b", which deploys ConfigMap shop/settings, and so does the application "a"; keep each resource in one application`,
    ]);
  });

  test('the local cluster of an application is that of the Argo CD which gets it', async () => {
    const spoke = (name: string) => application(name, { path: name }, { destination: { name, namespace: 'argocd' } });
    const child = (name: string) => [application(`${name}-web`, { path: 'web' })];
    const folders = { east: child('east'), west: child('west'), web: [configMap('a')] };
    expect(await check([spoke('east'), spoke('west')], folders)).toMatchObject({ found: [], summary: { rendered: 4 } });
  });

  test('an application that a file and its parent declare in two ways is one owner', async () => {
    const root = application('root', { path: 'apps' }, { destination: { name: 'in-cluster', namespace: 'argocd' } });
    const folders = { apps: [application('web', { path: 'web' })], web: [configMap('a')] };
    expect(await check([root, web], folders)).toMatchObject({ found: [], summary: { rendered: 3 } });
  });
});
