import { localExample, OIDC_SECRET, publishChart } from '../support/bootstrap';
import { describeCluster } from '../support/cluster';
import { RepositoryServer } from '../support/repository-server';

describeCluster('examples/bootstrap', { kinds: [], empty: true }, (plane) => {
  const server = new RepositoryServer();
  beforeAll(async () => publishChart(await server.start(plane.folder, plane.env)));
  afterAll(() => server.stop());

  test('one deploy fills an empty cluster whose address is unknown at plan, and no plan shows a secret', async () => {
    const example = localExample('bootstrap', plane, server);
    const dataOf = async (name: string, kind: string) => (await plane.get(name, kind)).data;
    await expect(plane.request('GET', '/api/v1/namespaces/argocd')).rejects.toMatchObject({ status: 404 });

    let output = await example.cdktf('deploy', '--auto-approve');
    expect(example.warnings()).toEqual([]);
    const settings = await dataOf('argocd-cm', 'ConfigMap');
    expect(settings.url).toBe('https://argocd.example.com');
    expect(JSON.stringify(settings)).not.toContain(OIDC_SECRET);
    expect(Object.values(await dataOf('argocd-secret', 'Secret'))).toEqual([btoa(OIDC_SECRET)]);
    expect((await dataOf('argocd-rbac-cm', 'ConfigMap'))['policy.csv']).toContain('g, acme:on-call, role:on-call');
    expect((await dataOf('platform-git', 'Secret')).password).toBe(btoa(server.password));
    expect((await plane.get('platform', 'AppProject')).spec.sourceRepos).toEqual([server.gitUrl('private')]);
    expect((await plane.get('root')).spec).toMatchObject({
      project: 'platform',
      source: { path: 'apps', directory: { recurse: true } },
    });
    expect(await example.cdktf('diff', '--skip-synth')).toContain('No changes.');

    // A plan that changes or destroys the release shows what the provider has saved of it.
    example.edit("'acme:on-call'", "'acme:support'");
    output += await example.cdktf('deploy', '--auto-approve');
    expect((await dataOf('argocd-rbac-cm', 'ConfigMap'))['policy.csv']).toContain('g, acme:support, role:on-call');

    output += await example.cdktf('destroy', '--auto-approve', '--skip-synth');
    expect([await plane.get('root'), await plane.get('argocd-cm', 'ConfigMap')]).toEqual([undefined, undefined]);
    expect([OIDC_SECRET, server.password, plane.token].filter((secret) => output.includes(secret))).toEqual([]);
  });

  test('an install that fails leaves no release to stop the next deploy', async () => {
    const example = localExample('bootstrap', plane, server);
    // No Pod gets ready.
    example.edit('wait: false', 'atomic: true, timeout: 1');
    await expect(example.cdktf('deploy', '--auto-approve')).rejects.toThrow(/due\s+to\s+atomic/);
    expect((await plane.request('GET', '/api/v1/secrets?labelSelector=owner=helm')).items).toEqual([]);
    expect(await plane.get('root')).toBeUndefined();
  });
});
