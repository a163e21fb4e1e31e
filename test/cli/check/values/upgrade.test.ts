// The values that a new version of a chart no longer reads, as `diff` reports them.
import { deadValues, printing } from './support';
import { application, chart, describePreview, LOCAL_URL } from '../../../support/preview';

describePreview('the diff of an upgrade', (preview, server) => {
  beforeAll(async () => {
    const publish = (version: string, values: object, actions: string) =>
      server.publish('web', version, { 'values.yaml': values, 'templates/a.yaml': printing(actions) });
    await publish('1.0.0', { replicas: 1, size: 1, unused: 1 }, '{{ .Values.replicas }} {{ .Values.size }}');
    await publish('2.0.0', { replicaCount: 1, size: 1, unused: 1 }, '{{ .Values.replicaCount }}');
  });
  const web = (targetRevision: string, helm: object, name = 'web') =>
    application(name, [
      { repoURL: server.helmUrl(), chart: 'web', targetRevision, helm },
      { repoURL: LOCAL_URL, ref: 'files' },
    ]);
  const diff = (before: object[], after: object[]) =>
    deadValues(
      preview,
      ['diff', preview.objects(...before), preview.objects(...after)],
      preview.write({ 'shared.yaml': { replicas: 3 } }),
    );

  test('has the value that has lost its effect, and leaves out one that never had any', async () => {
    const sides = ['1.0.0', '2.0.0'].map((version) =>
      preview.objects(web(version, { values: 'replicas: 3\nreplica: 1' })),
    );
    const { code, stdout } = await preview.run(['diff', ...sides, `--repo=${LOCAL_URL}=${preview.write({})}`]);
    expect(code).toBe(1);
    expect(/warning: .*/.exec(stdout.split(/^=== /m)[0])?.[0]).toBe(
      `warning: Application web: 'spec.sources[0].helm.values.replicas' has lost its effect: the chart "web" no longer reads replicas; did you mean replicaCount? [value-has-no-effect]`,
    );
    expect(stdout.match(/value-has-no-effect/g)).toHaveLength(1);
  });

  test('has a value that the new chart has kept in its defaults, but no longer reads', async () => {
    const helm = { values: 'size: 3\nunused: 3' };
    expect((await diff([web('1.0.0', helm)], [web('2.0.0', helm)])).keysOf('web')).toEqual(['size']);
  });

  test('has a value of a file that an application on the old version still needs', async () => {
    const helm = { valueFiles: ['$files/shared.yaml'] };
    const { keysOf } = await diff(
      [web('1.0.0', helm, 'test'), web('1.0.0', helm, 'prod')],
      [web('2.0.0', helm, 'test'), web('1.0.0', { ...helm, values: 'size: 2' }, 'prod')],
    );
    expect([keysOf('test'), keysOf('prod')]).toEqual([['replicas'], []]);
  });

  test("has a value in a wrapper's values.yaml when its dependency is upgraded", async () => {
    const [before, after] = ['1.0.0', '2.0.0'].map((version) => {
      const dependencies = [{ name: 'web', version, repository: server.helmUrl() }];
      return preview.write(chart('all', '', { web: { replicas: 3, dead: 1 } }, { dependencies }));
    });
    const apps = preview.objects(application('all', { path: 'all' }));
    const { findings } = await deadValues(preview, ['diff', apps, apps, `--old-repo=${LOCAL_URL}=${before}`], after);
    expect(findings).toMatchObject([
      { message: expect.stringMatching(/no longer reads web\.replicas; .* web\.replicaCount/) },
    ]);
  });

  test('has no finding if the value is renamed too', async () => {
    const { code, findings } = await diff(
      [web('1.0.0', { values: 'replicas: 3' })],
      [web('2.0.0', { values: 'replicaCount: 3' })],
    );
    expect({ code, findings }).toEqual({ code: 1, findings: [] });
  });

  test('has a new value that does nothing, though no resource changes', async () => {
    const { findings } = await diff([web('1.0.0', {})], [web('1.0.0', { values: 'sise: 3' })]);
    expect(findings).toMatchObject([{ message: expect.stringMatching(/has no effect: .* did you mean size\?$/) }]);
  });
});
