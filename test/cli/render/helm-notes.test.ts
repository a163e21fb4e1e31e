// The lines that say why a chart may come out differently in Argo CD.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ArgoApplication, ArgoCd, Source } from '../../../src';
import { application, chart, configMap, describePreview, documents, LOCAL_URL } from '../../support/preview';
import { which } from '../../support/programs';
import { synthStacks } from '../support';

const asking = (...questions: string[]) =>
  `${documents(configMap('a'))}${questions.map((question) => `{{ if ${question} }}{{ end }}\n`).join('')}`;
const has = (api: string) => `.Capabilities.APIVersions.Has "${api}"`;
const notesIn = (output: string) => output.match(/(the charts? of|charts were) .*/g) ?? [];

describePreview('notes on Helm', (preview, server) => {
  test('name each custom API that a chart or a packed sub-chart asks about, unless it is given', async () => {
    await server.publish('sub', '1.0.0', { 'templates/a.yaml': asking(has('packed.example.com/v1')) });
    const repository = preview.write({
      ...chart('web', asking(has('example.com/v1/Thing'), has('given.example.com/v1'), has('networking.k8s.io/v1'))),
      ...chart('parent', `${asking(has('example.com/v1/Thing'))}{{/* ${has('comment.example.com/v1')} */}}`),
    });
    const archive = await (await fetch(`${server.helmUrl()}/sub-1.0.0.tgz`)).arrayBuffer();
    fs.mkdirSync(path.join(repository, 'parent/charts'));
    fs.writeFileSync(path.join(repository, 'parent/charts/sub-1.0.0.tgz'), Buffer.from(archive));
    const own = application('own', { path: 'web', helm: { apiVersions: ['other.example.com/v1'] } });
    const input = preview.objects(own, ...['web', 'parent'].map((name) => application(name, { path: name })));

    for (const command of [['render'], ['diff', preview.objects(own)]]) {
      const options = [`--repo=${LOCAL_URL}=${repository}`, '--api-versions=given.example.com/v1'];
      expect(notesIn((await preview.run([...command, input, ...options])).output)).toEqual([
        expect.stringMatching(/^the charts of parent and 1 more ask .* --api-versions example\.com\/v1\/Thing$/),
        expect.stringMatching(/^the chart of parent asks .* --api-versions packed\.example\.com\/v1$/),
      ]);
    }
  });

  test('cover a chart that Kustomize renders', async () => {
    const repository = preview.write({
      ...chart('app/charts/web', asking(has('example.com/v1'))),
      'app/kustomization.yaml': { helmCharts: [{ name: 'web', releaseName: 'web' }] },
    });
    const { output } = await preview.render(preview.objects(application('app', { path: 'app' })), [
      `--repo=${LOCAL_URL}=${repository}`,
      '--kustomize-options=--enable-helm',
    ]);
    expect(notesIn(output)).toEqual([expect.stringMatching(/^the chart of app asks .* example\.com\/v1$/)]);
  });

  test.each([
    ['v3.4.2', 'v4.2.0', 'web', [expect.stringMatching(/with Helm 4, but Argo CD 3\.4 has Helm 3/)]],
    ['3.5', 'v3.19.0', 'web', [expect.stringMatching(/with Helm 3, but Argo CD 3\.5 has Helm 4/)]],
    ['3.5', 'v4.2.0', 'web', []],
    ['3.4', 'v4.2.0', 'plain', []],
    [undefined, 'v3.19.0', 'web', []],
  ])('compare Argo CD %s with Helm %s for the folder %s', async (version, helm, folder, expected) => {
    const repository = preview.write({ ...chart('web', asking()), 'plain/a.yaml': configMap('a') });
    const input = synthStacks(preview.folder, {
      test: (stack) =>
        new ArgoApplication(new ArgoCd(stack, 'argo', { version }), 'web', {
          source: Source.git({ repoUrl: LOCAL_URL, path: folder }),
          destination: { namespace: 'shop' },
        }),
    });
    const env = preview.withTools({ helm: `[ "$1" = version ] && exec echo ${helm}+g0\nexec '${which('helm')}' "$@"` });
    const { code, output } = await preview.run(['render', input, `--repo=${LOCAL_URL}=${repository}`], env);
    expect({ code, notes: notesIn(output) }).toEqual({ code: 0, notes: expected });
  });
});
