import * as fs from 'node:fs';
import * as path from 'node:path';
import { application, configMap, describePreview, ECHO } from '../../support/preview';

describePreview('the cache', (preview, server) => {
  let input: string;
  beforeAll(async () => {
    await server.publish('echo', '1.0.0', { 'templates/all.yaml': ECHO, 'values.yaml': { a: 'b' } });
    const commit = await server.commit({ 'web/map.yaml': configMap('web') });
    input = preview.objects(
      ...['a', 'b', 'c'].flatMap((name) => [
        application(`chart-${name}`, { repoURL: server.helmUrl(), chart: 'echo', targetRevision: '1.0.0' }),
        application(`git-${name}`, { repoURL: server.gitUrl(), path: 'web', targetRevision: commit }),
      ]),
    );
  });

  test('makes one fetch serve every application and every later run', async () => {
    const { env, calls } = preview.recording('git', 'helm');
    const variables = { ...env, CDKTF_ARGOCD_CACHE: preview.path('own-cache') };
    expect((await preview.render(input, ['--offline'], variables)).apps['git-a']).toMatchObject({
      status: 'not-rendered',
    });
    const first = await preview.render(input, [], variables);
    expect(first.code).toBe(0);
    expect((await preview.render(input, ['--offline'], variables)).apps).toEqual(first.apps);
    expect([calls(/^helm pull/).length, calls(/^git .* fetch/).length]).toEqual([1, 1]);
  });

  test('is fetched again where it has lost a file, or the end of one', async () => {
    const variables = { CDKTF_ARGOCD_CACHE: preview.path('damaged-cache') };
    const first = await preview.render(input, [], variables);
    for (const name of fs.readdirSync(variables.CDKTF_ARGOCD_CACHE, { recursive: true }) as string[]) {
      if (name.endsWith('map.yaml')) fs.rmSync(path.join(variables.CDKTF_ARGOCD_CACHE, name));
      if (name.endsWith('all.yaml')) fs.truncateSync(path.join(variables.CDKTF_ARGOCD_CACHE, name));
    }
    const statuses = Object.values((await preview.render(input, ['--offline'], variables)).apps).map(
      ({ status }) => status,
    );
    expect(statuses).toEqual(Array(6).fill('not-rendered'));
    expect((await preview.render(input, [], variables)).apps).toEqual(first.apps);
    expect((await preview.render(input, ['--offline'], variables)).apps).toEqual(first.apps);
  });

  test('is safe for runs at the same time', async () => {
    const runs = await Promise.all(
      [1, 2, 3].map(() => preview.render(input, [], { CDKTF_ARGOCD_CACHE: preview.path('shared-cache') })),
    );
    for (const { code, apps } of runs) {
      expect([code, apps['chart-a'].resources.length, apps['git-a'].resources.length]).toEqual([0, 1, 1]);
    }
    expect(fs.readdirSync(preview.path('shared-cache'))).toHaveLength(2);
  });

  test('does not hold a branch or a range back', async () => {
    const moving = preview.objects(
      application('git', { repoURL: server.gitUrl(), path: 'web' }),
      application('chart', { repoURL: server.helmUrl(), chart: 'echo', targetRevision: '1.x' }),
    );
    await preview.render(moving);
    await server.commit({ 'web/map.yaml': configMap('web', { a: 'new' }) });
    await server.publish('echo', '1.1.0', { 'templates/all.yaml': ECHO, 'values.yaml': { a: 'new' } });
    const { apps } = await preview.render(moving);
    expect([apps.git.resources[0].data, apps.chart.resources[0].data]).toEqual([{ a: 'new' }, { a: 'new' }]);
  });
});
