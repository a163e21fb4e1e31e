// What a pull request can put into its objects and files. All that these name is in the test's own folder.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { application, chart, configMap, describePreview, documents, LOCAL_URL } from '../../support/preview';
import { until } from '../../support/run';

const OUTSIDE = 'text from outside';
const ECHO =
  'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: echo }\n' +
  'data: { all: {{ list .Values (.Files.Get ".git/config") | toJson | quote }} }\n';

describePreview('bad input', (preview, server) => {
  const marker = preview.path('ran');
  const outside = preview.path('outside');
  const git = (fields: object) => () => ({ repoURL: server.gitUrl(), path: 'good', ...fields });
  const helm = (options: object) => () => ({ path: 'chart', helm: options });
  const folder = (name: string) => () => ({ path: name });

  const CASES: Record<string, [() => object, RegExp]> = {
    'url-as-option': [git({ repoURL: `--upload-pack=touch ${marker}` }), /is no HTTP, SSH or git:\/\/ URL/],
    'url-with-command': [git({ repoURL: `ext::touch ${marker}` }), /is no HTTP, SSH or git:\/\/ URL/],
    'url-of-a-folder': [git({ repoURL: `file://${outside}` }), /pass --repo URL=DIR/],
    'revision-as-option': [git({ targetRevision: `--upload-pack=touch ${marker}` }), /there is no revision/],
    'revision-as-shell': [git({ targetRevision: `$(touch ${marker})` }), /there is no revision/],
    'chart-as-option': [
      () => ({ repoURL: server.helmUrl(), chart: '--help', targetRevision: '1.0.0' }),
      /is not the name of a chart/,
    ],
    'chart-from-a-folder': [
      () => ({ repoURL: `file://${outside}`, chart: 'a', targetRevision: '1.0.0' }),
      /neither an HTTP URL nor/,
    ],
    'path-outside': [folder('../outside'), /outside the repository/],
    'path-absolute': [folder(outside), /is absolute/],
    'path-link': [folder('link'), /link is a link that leads out/],
    'file-link': [folder('linked-file'), /linked-file\/map.yaml is a link that leads out/],
    'link-in-chart': [folder('linked-chart'), /linked-chart\/files is a link that leads out/],
    'link-loop': [folder('loop'), /ELOOP|limit/],
    'values-outside': [helm({ valueFiles: ['../../outside/map.yaml'] }), /outside the repository/],
    'values-through-link': [helm({ valueFiles: ['../link/*.yaml'] }), /link that leads out/],
    'values-in-git': [helm({ fileParameters: [{ name: 'a', path: '/.git/config' }] }), /outside the repository/],
    'second-file-in-name': [
      helm({ fileParameters: [{ name: `a=${outside}/map.yaml,b`, path: 'values.yaml' }] }),
      /has a "," or "=" in its name/,
    ],
    'release-as-template': [helm({ releaseName: '{{ env "HOME" | base }}' }), /is not the name of a Helm release/],
    'dependency-outside': [folder('umbrella'), /outside the repository/],
    'schema-outside': [folder('schema'), /refers to a file outside/],
    'base-outside': [folder('overlay'), /outside the repository/],
    'component-outside': [
      () => ({ path: 'generated', kustomize: { components: ['../../outside'] } }),
      /outside the repository/,
    ],
    'base-from-a-folder': [folder('cloning'), /transport 'file' not allowed/],
    'kustomize-plugin': [folder('generated'), /plugins disabled|couldn't execute function/],
    'import-outside': [folder('jsonnet'), /outside the repository/],
    'wrong-type': [helm({ valueFiles: 'values.yaml' }), /spec.source.helm.valueFiles must be a list, but is a string/],
    'much-output': [folder('large'), /helm printed more than the limit of 16 MB/],
  };

  let repository: string;
  let result: Awaited<ReturnType<typeof preview.render>>;
  beforeAll(async () => {
    await server.commit({ 'good/map.yaml': configMap('good') });
    fs.renameSync(
      preview.write({ 'map.yaml': configMap('a', { a: OUTSIDE }), 'kustomization.yaml': { resources: ['map.yaml'] } }),
      outside,
    );
    const plugin = { 'config.kubernetes.io/function': 'exec: { path: ./plugin.sh }' };
    repository = preview.write({
      '.git/config': OUTSIDE,
      'good/map.yaml': configMap('good'),
      ...chart('chart', ECHO),
      ...chart('linked-chart', ECHO),
      ...chart('loop', ECHO),
      ...chart('large', '# {{ repeat 17000000 "x" }}\nkind: ConfigMap'),
      ...chart(
        'umbrella',
        ECHO,
        {},
        { dependencies: [{ name: 'a', version: '1.0.0', repository: 'file://../../outside' }] },
      ),
      ...chart('schema', ECHO),
      'schema/values.schema.json': JSON.stringify({ $ref: `file://${outside}/map.yaml` }),
      'linked-file/good.yaml': configMap('good'),
      'overlay/kustomization.yaml': { Resources: ['../../outside'] },
      'cloning/kustomization.yaml': { resources: [`file://${server.gitFolder()}//good`] },
      'generated/kustomization.yaml': { generators: ['generator.yaml'] },
      'generated/generator.yaml': {
        apiVersion: 'example.com/v1',
        kind: 'Plugin',
        metadata: { name: 'a', annotations: plugin },
      },
      'generated/plugin.sh': `#!/bin/sh\ntouch ${marker}\n`,
      'jsonnet/main.jsonnet': "{ a: '\"', b: importstr /* a comment */ '../../outside/map.yaml' }",
    });
    fs.chmodSync(path.join(repository, 'generated/plugin.sh'), 0o755);
    const links = {
      link: outside,
      'linked-file/map.yaml': `${outside}/map.yaml`,
      'linked-chart/files': outside,
      'loop/self': '.',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(repository, name));
    const input = preview.objects(
      application('good', { path: 'good' }),
      ...Object.entries(CASES).map(([name, [source]]) => application(name, source())),
    );
    result = await preview.render(input, [`--repo=${LOCAL_URL}=${repository}`]);
  });

  test.each(Object.keys(CASES))('%s fails with its reason', (name) => {
    expect(result.apps[name]).toMatchObject({ status: 'failed', reason: expect.stringMatching(CASES[name][1]) });
    expect(result.output).toContain(`Application ${name} failed: `);
  });

  test('nothing is run or read, and the others are still rendered', () => {
    expect([result.code, result.apps.good.resources.length, fs.existsSync(marker)]).toEqual([2, 1, false]);
    expect(result.output).not.toContain(OUTSIDE);
  });

  test('a chart at the root of a clone cannot read .git', async () => {
    const root = preview.write({ ...chart('.', ECHO, {}, { name: 'root' }), '.git/config': OUTSIDE });
    const { apps } = await preview.render(preview.objects(application('web', { path: '.' })), [
      `--repo=${LOCAL_URL}=${root}`,
    ]);
    expect(apps.web.resources[0].data.all).toBe('[{},""]');
  });

  test('a password in a URL is not printed', async () => {
    const url = server.gitUrl('private').replace('//', '//deploy:wrong-password@');
    const { code, output } = await preview.run([
      'render',
      preview.objects(application('web', { repoURL: url, path: 'web' })),
    ]);
    expect([code, output.includes('wrong-password')]).toEqual([2, false]);
  });

  test('a file of objects that cannot be read fails the command', async () => {
    const input = preview.write({ 'web.yaml': `${documents(application('web', {}))}  broken: [\n` });
    expect(await preview.run(['render', input])).toMatchObject({
      code: 2,
      output: expect.stringMatching(/web\.yaml:\d+: .*\[yaml-syntax\]/),
    });
  });

  describe('a tool', () => {
    const input = () => preview.objects(application('web', { path: 'chart' }), application('good', { path: 'good' }));
    const plain = () => [
      `--repo=${LOCAL_URL}=${preview.write({ ...chart('chart', ECHO), 'good/map.yaml': configMap('good') })}`,
    ];

    test('that is missing is named', async () => {
      const { apps } = await preview.render(input(), plain(), { PATH: preview.write({}) });
      expect([apps.web.reason, apps.good.status]).toEqual(['helm is not on PATH; install it', 'rendered']);
    });

    test('that hangs is ended, with what it has started', async () => {
      const env = preview.withTools({ helm: `sleep 600 & echo $! > ${preview.path('pid')}; wait` });
      const { apps } = await preview.render(input(), [...plain(), '--timeout=3s'], env);
      expect([apps.web.reason, apps.good.status]).toEqual([
        'helm did not finish in 3s; raise the timeout if it needs longer',
        'rendered',
      ]);
      const stat = `/proc/${fs.readFileSync(preview.path('pid'), 'utf8').trim()}/stat`;
      await until('the end of the child', () => !fs.existsSync(stat) || / Z /.test(fs.readFileSync(stat, 'utf8')));
    });
  });
});
