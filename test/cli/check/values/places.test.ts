// The places where values are given, and how often Helm runs to judge them.
import * as path from 'node:path';
import { deadValues, printing, WEB } from './support';
import { ArgoApplication, Source } from '../../../../src';
import { application, applicationSet, chart, describePreview, LOCAL_URL } from '../../../support/preview';
import { Files } from '../../../support/repository-server';
import { synthStacks } from '../../support';

const APPLICATION = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web, namespace: argocd }
spec:
  project: default
  destination: { name: in-cluster, namespace: shop }
  source:
    repoURL: ${LOCAL_URL}
    path: web
    helm:
`;

describePreview('value-has-no-effect', (preview, server) => {
  const web = (helm: object, name = 'web') => application(name, { path: 'web', helm });
  const check = (objects: object[], files: Files = {}, env?: NodeJS.ProcessEnv) =>
    deadValues(preview, ['check', preview.objects(...objects)], preview.write({ ...WEB, ...files }), env);
  const placesOf = (findings: any[]) => findings.map(({ file, line, field }) => [path.basename(file), line, field]);
  const checkText = (helm: string, files: Files = {}) =>
    deadValues(
      preview,
      ['check', preview.write({ 'app.yaml': APPLICATION + helm })],
      preview.write({ ...WEB, ...files }),
    );

  test('names the line in values, in parameters and in a values file', async () => {
    const { findings } = await checkText(
      `      values: |
        image:
          tga: "2"
      parameters:
        - { name: replicaCount, value: "2" }
        - { name: "ingres.hosts[0]", value: a }
        - { name: 'podLabels.example\\.com/team', value: a }
      fileParameters:
        - { name: config, path: prod.yaml }
      valueFiles: [prod.yaml]
`,
      { 'web/prod.yaml': '\uFEFF# Production\r\npodLabels: {}\r\nreplicas: 3\r\n' },
    );
    expect(placesOf(findings).sort()).toEqual([
      ['app.yaml', 13, 'spec.source.helm.values.image.tga'],
      ['app.yaml', 16, 'spec.source.helm.parameters[1]'],
      ['app.yaml', 19, 'spec.source.helm.fileParameters[0]'],
      ['prod.yaml', 3, 'spec.source.helm.valueFiles[0]'],
    ]);
    expect(findings.map(({ message }) => message)).toContain(
      `'spec.source.helm.valueFiles[0]' has a value in web/prod.yaml that has no effect: the chart "web" does not read replicas; did you mean replicaCount?`,
    );
  });

  test('names the line in valuesObject, where an anchor is no finding', async () => {
    const { findings } = await checkText(`      valuesObject:
        tag: &tag "2"
        image:
          tag: *tag
          repo: a
`);
    expect(placesOf(findings)).toEqual([['app.yaml', 15, 'spec.source.helm.valuesObject.image.repo']]);
  });

  test('names the line in an .argocd-source file', async () => {
    const files = { 'web/.argocd-source.yaml': 'helm:\n  parameters:\n    - { name: image.name, value: a }\n' };
    expect(placesOf((await check([web({})], files)).findings)).toEqual([
      ['.argocd-source.yaml', 3, 'spec.source.helm.parameters[0]'],
    ]);
  });

  test('reports a key once, where its last value is', async () => {
    const helm = { valueFiles: ['a.yaml'], values: 'replicas: 2', parameters: [{ name: 'replicas', value: '3' }] };
    const { findings } = await check([web(helm)], { 'web/a.yaml': { replicas: 1 } });
    expect(findings).toMatchObject([{ field: 'spec.source.helm.parameters[0]' }]);
  });

  test('judges each source by its own chart, with fetched dependencies and a file of another source', async () => {
    await server.publish('db', '1.0.0', {
      'values.yaml': { user: 'a' },
      'templates/a.yaml': printing('{{ .Values.user }}'),
    });
    const dependencies = [{ name: 'db', alias: 'pg', version: '1.0.0', repository: server.helmUrl() }];
    const sources = [
      { repoURL: LOCAL_URL, ref: 'files' },
      { repoURL: server.helmUrl(), chart: 'db', targetRevision: '1.0.0', helm: { valueFiles: ['$files/db.yaml'] } },
      { repoURL: LOCAL_URL, path: 'all', helm: { values: 'user: b\npg: { user: b, usr: b }' } },
    ];
    const files = { 'db.yaml': { user: 'b', pg: 1 }, ...chart('all', '', {}, { dependencies }) };
    const { findings } = await check([application('web', sources)], files);
    expect(findings.map(({ field }) => field).sort()).toEqual([
      'spec.sources[1].helm.valueFiles[0]',
      'spec.sources[2].helm.values.pg.usr',
      'spec.sources[2].helm.values.user',
    ]);
  });

  test('judges what the values.yaml of a chart in Git gives to its sub-charts, but not that of a published chart', async () => {
    const wrapper = (folder: string) => ({
      ...chart(folder, printing('{{ .Values.db.mine }} {{ toJson . | contains "hidden" }}')),
      ...chart(path.join(folder, 'charts/db'), printing('{{ .Values.user }}'), { user: 'a' }),
      [path.join(folder, 'values.yaml')]: 'unused: 1\ndb:\n  mine: 1\n  hidden: 1\n  usr: b\n',
    });
    await server.publish('all', '1.0.0', {
      ...wrapper('.'),
      'Chart.yaml': { apiVersion: 'v2', name: 'all', version: '1.0.0' },
    });
    const published = application('published', { repoURL: server.helmUrl(), chart: 'all', targetRevision: '1.0.0' });
    const { findings } = await check([application('own', { path: 'all' }), published], wrapper('all'));
    expect(placesOf(findings)).toEqual([['values.yaml', 5, 'spec.source.path']]);
    expect(findings).toMatchObject([
      { name: 'own', message: expect.stringMatching(/db\.usr; did you mean db\.user\?$/) },
    ]);
  });

  test('reports a key of a shared file only if none of its charts knows it', async () => {
    const helm = { valueFiles: ['/shared.yaml'] };
    const { keysOf } = await check([web(helm), application('db', { path: 'db', helm })], {
      ...chart('db', printing('{{ .Values.user }}')),
      'shared.yaml': { replicaCount: 2, user: 'a', dead: 1 },
    });
    expect([keysOf('web'), keysOf('db')]).toEqual([['dead'], ['dead']]);
  });

  test("leaves alone a file that its set's generator reads too", async () => {
    const git = { repoURL: LOCAL_URL, revision: 'HEAD', files: [{ path: 'rows/*.yaml' }] };
    const helm = { valueFiles: ['/rows/{{stage}}.yaml'], valuesObject: { dead: 1 } };
    const set = applicationSet('all', [{ git }], '{{stage}}', { path: 'web', helm });
    expect((await check([set], { 'rows/prod.yaml': { stage: 'prod' } })).keysOf('prod')).toEqual(['dead']);
  });

  test('judges a stack, unless its code skips the rule', async () => {
    const values = { replicaCuont: 3, 'x-labels': { a: 'b' }, podLabels: { a: 'b' } };
    const props = {
      source: Source.helm({ repoUrl: LOCAL_URL, path: 'web', values }),
      destination: { namespace: 'shop' },
    };
    const outdir = synthStacks(preview.folder, {
      shop: (stack) => {
        new ArgoApplication(stack, 'web', { name: 'web', ...props });
        new ArgoApplication(stack, 'quiet', { name: 'quiet', ...props, skipChecks: ['value-has-no-effect'] });
      },
    });
    const { keysOf } = await deadValues(preview, ['check', outdir], preview.write(WEB));
    expect([keysOf('web'), keysOf('quiet')]).toEqual([['replicaCuont'], []]);
  });

  test('prints no value, also none that a slip has made part of a key', async () => {
    const { output, keysOf } = await check([web({ values: 'pasword: hunter2\nimage: { token:hunter3 }' })]);
    expect(keysOf('web')).toHaveLength(2);
    expect(output).not.toMatch(/hunter/);
  });

  const keys = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`key${at}`, 1]));
  test.each([
    ['once with no candidate', { replicaCount: 2 }, 0, 1],
    ['twice for any number of dead keys', keys(16), 16, 2],
    // All, none, all again to rule out chance, and both halves at four levels.
    ['for halves only where there is a difference', { ...keys(15), mine: 1 }, 15, 3 + 2 * 4],
  ])('runs Helm %s', async (_, valuesObject, found, runs) => {
    const files = {
      'web/templates/mine.yaml': printing('{{ toJson . | contains "mine\\":1" }}').replace('-{{', '-mine-{{'),
    };
    const { env, calls } = preview.recording('helm');
    expect((await check([web({ valuesObject })], files, env)).findings).toHaveLength(found);
    expect(calls(/^helm template/)).toHaveLength(runs);
  });
});
