import * as fs from 'node:fs';
import * as path from 'node:path';
import {
  application,
  applicationSet,
  chart,
  configMap,
  deployment,
  describePreview,
  documents,
  LOCAL_URL,
} from '../../support/preview';
import { Files } from '../../support/repository-server';

const CASCADE = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };
const PRUNE = { syncPolicy: { automated: { prune: true } } };

const WEB = `${documents(deployment('web', 'IMAGE'), configMap('web', {}, { labels: { 'helm.sh/chart': 'CHART' } }))}`
  .replace('IMAGE', 'web:{{ .Values.tag }}')
  .replace('CHART', 'web-{{ .Chart.Version }}');

const RANDOM = `{{- $ca := genCA "ca" 1 }}
apiVersion: v1
kind: Secret
metadata: { name: generated }
data: { token: {{ randAscii 20 | b64enc }}, ca: {{ b64enc $ca.Cert }}, password: {{ b64enc .Values.password }} }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: job-{{ randAlpha 8 | lower }} }
data:
  at: {{ now | quote }}
  id: {{ uuidv4 }}
  url: db://{{ .Values.host }}/{{ randAlphaNum 12 }}
  file: |
    key {{ randAlphaNum 12 }}
    size {{ .Values.size }}
`;

describePreview('diff', (preview, server) => {
  interface Side {
    objects: object[];
    files: Files;
  }

  function diff(before: Side, after: Side, args: string[] = [], env?: NodeJS.ProcessEnv) {
    const folders = [
      `--old-repo=${LOCAL_URL}=${preview.write(before.files)}`,
      `--repo=${LOCAL_URL}=${preview.write(after.files)}`,
    ];
    return preview.run(
      ['diff', preview.objects(...before.objects), preview.objects(...after.objects), ...folders, ...args],
      env,
    );
  }

  const changedLines = (text: string) => text.match(/^[-+](?!-- ).*/gm)?.map((line) => line.replace(/(?<=^.) +/, ''));
  const alerts = (text: string) => text.match(/^! .*/gm);

  test('shows an upgrade: the summary, the spec, and each resource', async () => {
    const files = {
      ...chart('web', WEB, { tag: 1 }),
      ...chart('next', WEB, { tag: 2 }, { name: 'web', version: '2.0.0' }),
    };
    const side = (targetRevision: string) => ({
      objects: [application('web', { chart: 'web', targetRevision })],
      files,
    });
    expect(await diff(side('1.0.0'), side('2.0.0'))).toMatchObject({
      code: 1,
      output: `Applications: 0 added, 1 changed, 0 removed
Resources: 0 added, 2 changed, 0 removed

=== Application web: changed

--- Its own manifest
@@ -11,4 +11,4 @@
   source:
     chart: web
     repoURL: ${LOCAL_URL}
-    targetRevision: 1.0.0
+    targetRevision: 2.0.0

--- Deployment shop/web: changed
@@ -14,5 +14,5 @@
         app: web
     spec:
       containers:
-        - image: web:1
+        - image: web:2
           name: web

--- Only the version labels changed in ConfigMap shop/web
`,
    });
  });

  test('takes key order, comments and the way that values are written for no change', async () => {
    const { apiVersion, ...rest } = configMap('a', { a: '1', b: '2' });
    const side = (helm: object, map: object | string) => ({
      objects: [application('web', { path: 'web', helm }), application('plain', { path: 'plain' })],
      files: { ...chart('web', WEB), 'plain/a.yaml': map },
    });
    const before = side({ values: '# Why\ntag: 1\nother: 2\n' }, `# A header\n${documents({ apiVersion, ...rest })}`);
    const after = side({ valuesObject: { other: 2, tag: 1 } }, { ...rest, data: { b: '2', a: '1' }, apiVersion });
    expect(await diff(before, after)).toMatchObject({ code: 0, output: 'No changes.\n' });
  });

  describe('with random values', () => {
    const side = (values: object, note = '') => ({
      objects: [application('web', { path: 'web' })],
      files: chart('web', RANDOM + note, { password: 'hunter22', host: 'a', size: 1, ...values }),
    });

    test('finds no change', async () => {
      expect(await diff(side({}), side({}, '# A comment'))).toMatchObject({ code: 0, output: 'No changes.\n' });
    });

    test('finds the real changes beside them, and names the keys of a Secret', async () => {
      const { stdout } = await diff(side({}), side({ password: 'hunter23', host: 'b', size: 2 }));
      expect(changedLines(stdout)).toEqual([
        '-password: (hidden) old',
        '+password: (hidden) new',
        '-size 1',
        '+size 2',
        '-url: db://a/(random)',
        '+url: db://b/(random)',
      ]);
      expect(stdout).toContain('Secret shop/generated: changed (hidden values changed: data.password)');
    });
  });

  test('hides a Helm value that ends up in a Secret, and a password in a URL', async () => {
    const template = 'apiVersion: v1\nkind: Secret\nmetadata: { name: a }\nstringData: { a: {{ .Values.login }} }\n';
    const side = (login: string) => ({
      objects: [application('web', { path: 'web', helm: { valuesObject: { login, db: `https://me:${login}@db` } } })],
      files: chart('web', template),
    });
    for (const format of ['text', 'markdown', 'json']) {
      const { output } = await diff(side('hunter22'), side('hunter23'), [`--format=${format}`]);
      expect(output).not.toContain('hunter');
      expect(output).toMatch(/spec\.source\.helm\.values\.login[^]*spec\.source\.helm\.values\.db/);
    }
  });

  test('hides a value whose key or parameter looks secret, also from a render that fails', async () => {
    const side = (password: string) => {
      const helm = { valuesObject: { db: { password } }, parameters: [{ name: 'apiToken', value: `${password}4` }] };
      const files = chart('web', '{{ fail (print .Values.db.password " " .Values.apiToken) }}');
      return { objects: [application('web', { path: 'web', helm })], files };
    };
    const { output } = await diff(side('hunter22'), side('hunter23'));
    expect(output).not.toContain('hunter');
    expect(output).toContain('(hidden) (hidden)');
    expect(output).toContain('name: apiToken');
  });

  describe('warns of', () => {
    const files = {
      'web/a.yaml': deployment('web'),
      'web/b.yaml': configMap(
        'kept',
        {},
        { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' } },
      ),
      'other/a.yaml': configMap('other'),
    };
    const between = async (before: object[], after: object[]) =>
      (await diff({ objects: before, files }, { objects: after, files })).stdout;
    const web = (spec: object = {}, metadata: object = {}, folder = 'web') =>
      application('web', { path: folder }, spec, metadata);
    const set = (names: string[], spec: object = {}) =>
      applicationSet(
        'set',
        [{ list: { elements: names.map((name) => ({ name })) } }],
        '{{name}}',
        { path: 'web' },
        spec,
      );

    test('a removed application only if it cascades', async () => {
      const output = await between([web({}, CASCADE), application('orphan', { path: 'web' })], []);
      expect(alerts(output)).toEqual([
        '! Application web is removed, and is deleted from the cluster with its resources: Deployment shop/web',
      ]);
      expect(output).toContain('Resources: 0 added, 0 changed, 4 removed (1 deleted from the cluster)');
    });

    test('a pruned resource', async () => {
      expect(alerts(await between([web(PRUNE)], [web(PRUNE, {}, 'other')]))).toEqual([
        '! Application web prunes Deployment shop/web',
      ]);
      expect((await between([web()], [web({}, {}, 'other')])).match(/^[!*] .*/gm)).toEqual([
        '* Application web no longer has Deployment shop/web, which a sync with prune deletes',
      ]);
    });

    test('another namespace or cluster', async () => {
      const destination = (name: string, namespace: string) => [web({ ...PRUNE, destination: { name, namespace } })];
      expect(alerts(await between([web(PRUNE)], destination('in-cluster', 'new')))).toEqual([
        '! Application web prunes Deployment shop/web',
      ]);
      const far = web({ ...PRUNE, destination: { server: 'https://far.example.com', namespace: 'new' } });
      expect(alerts(await between([web(PRUNE)], [far]))).toEqual([
        '! Application web has another destination cluster, and its resources stay in the old one',
      ]);
    });

    test('a row that a set loses, as its policy says', async () => {
      const lost = (spec: object) => between([set(['a', 'b'], spec)], [set(['a'], spec)]).then(alerts);
      const start = '! Application b is no longer in ApplicationSet set, and is deleted from the cluster';
      expect(await lost({})).toEqual([`${start} with its resources: Deployment shop/web`]);
      expect(await lost({ syncPolicy: { preserveResourcesOnDeletion: true } })).toEqual([
        `${start}, but its resources stay`,
      ]);
      expect(await lost({ syncPolicy: { applicationsSync: 'create-update' } })).toBeNull();
    });

    test('a child that its parent prunes', async () => {
      const side = (...children: object[]) => ({
        objects: [application('root', { path: 'apps' }, PRUNE)],
        files: { ...files, 'apps/all.yaml': documents(configMap('a'), ...children) },
      });
      expect(alerts((await diff(side(web({}, CASCADE)), side())).stdout)).toEqual([
        '! Application root prunes Application argocd/web',
        '! Application web is no longer in Application root, and is deleted from the cluster with its resources: Deployment shop/web',
      ]);
    });
  });

  test('renders only what has other inputs, but looks below a parent that is the same', async () => {
    const side = (tag: number) => ({
      objects: [application('root', { path: 'apps' }), application('same', { path: 'web' })],
      files: {
        ...chart('web', WEB, { tag: 1 }),
        'apps/child.yaml': application('child', { path: 'web', helm: { valueFiles: ['/env.yaml'] } }),
        'env.yaml': { tag },
      },
    });
    const { env, calls } = preview.recording('helm');
    const { objects } = (await diff(side(1), side(2), ['--format=json'], env)).json();
    expect(objects).toMatchObject([
      { name: 'child', parent: 'Application root', diff: '', resources: [{ kind: 'Deployment', change: 'changed' }] },
    ]);
    expect([calls(/=same/).length, calls(/=child/).length]).toEqual([0, 4]);
  });

  test('fetches nothing for an application that is the same', async () => {
    const input = preview.objects(application('web', { repoURL: server.gitUrl(), path: 'web' }));
    expect(await preview.run(['diff', input, input], { PATH: preview.write({}) })).toMatchObject({
      code: 0,
      output: 'No changes.\n',
    });
  });

  test('compares the working files of a clone with its default branch', async () => {
    await server.commit({ 'web/a.yaml': configMap('a', { from: 'main' }) });
    await server.git(['checkout', '-b', 'feature']);
    await server.commit({ 'web/a.yaml': configMap('a', { from: 'feature' }) });
    fs.writeFileSync(path.join(server.gitFolder(), 'web/a.yaml'), documents(configMap('a', { from: 'working files' })));
    const input = preview.objects(application('web', { path: 'web' }));
    const { stdout } = await preview.run(['diff', input, input, `--repo=${LOCAL_URL}=${server.gitFolder()}`]);
    expect(changedLines(stdout)).toEqual(['-from: main', '+from: working files']);
  });

  test('never takes what it cannot render for no change', async () => {
    const side = (text: string) => ({
      objects: [application('web', { path: 'web', plugin: {} })],
      files: { 'web/input.txt': text },
    });
    expect(await diff(side('old'), side('new'))).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('? Application web is not rendered\n    it uses a plugin'),
    });
  });

  test('goes on after a failure, and does not take it for a deletion', async () => {
    const side = (folder: string, text: string) => ({
      objects: [application('root', { path: folder }, PRUNE), application('good', { path: 'good' })],
      files: {
        'apps/child.yaml': application('child', { path: 'good' }, {}, CASCADE),
        'good/a.yaml': configMap('a', { text }),
      },
    });
    const { code, json } = await diff(side('apps', 'a'), side('none', 'b'), ['--format=json']);
    expect([code, json().summary]).toMatchObject([
      2,
      { failed: 1, applications: { changed: 2, removed: 0 }, resources: { changed: 1, removed: 0 } },
    ]);
  });

  test.each([
    ['no folder', 'none'],
    ['bad YAML', 'broken'],
  ])('does not fail a change that mends %s, unless that is broken too', async (_, old) => {
    const broken = 'apiVersion: v1\nkind: ConfigMap\nmetadata: [';
    const side = (folder: string) => ({
      objects: [application('web', { path: folder })],
      files: { 'good/a.yaml': configMap('a', {}), 'broken/a.yaml': broken, 'also/a.yaml': broken },
    });
    const { code, json } = await diff(side(old), side('good'), ['--format=json']);
    const problem = { status: 'not-rendered', reason: expect.stringMatching(/^before the change: /) };
    expect([code, json().objects]).toMatchObject([
      1,
      [{ change: 'changed', problem, diff: expect.stringContaining('+    path: good') }],
    ]);
    const both = await diff(side(old), side('also'), ['--format=json']);
    expect([both.code, both.json().objects[0].problem]).toEqual([
      2,
      { status: 'failed', reason: expect.stringMatching(/^(?!before).*also/) },
    ]);
  });

  test('limits itself to --app', async () => {
    const side = (text: string) => ({
      objects: ['a', 'b'].map((name) => application(name, { path: '.' })),
      files: { 'a.yaml': configMap('a', { text }) },
    });
    expect(
      (await diff(side('x'), side('y'), ['--format=json', '--app=b'])).json().objects.map(({ name }: any) => name),
    ).toEqual(['b']);
    expect((await diff(side('x'), side('y'), ['--app=c'])).code).toBe(2);
  });
});
