// What a diff leaves out, and what it never may.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ArgoApplication, ArgoCd, ArgoManifests, ArgoProject, Source } from '../../../src';
import {
  application,
  applicationSet,
  chart,
  configMap,
  deployment,
  describePreview,
  documents,
  LOCAL_URL,
  PROGRAM,
} from '../../support/preview';
import { Files } from '../../support/repository-server';
import { attempt } from '../../support/run';
import { synthStacks } from '../support';

const PRUNE = { syncPolicy: { automated: { prune: true } } };
const NO_CHANGES = { code: 0, stdout: 'No changes.\n' };

const RANDOM = `{{- $ca := genCA "ca" 1 }}
{{- $cert := genSignedCert .Values.host nil (list .Values.host) 1 $ca }}
apiVersion: v1
kind: Secret
metadata: { name: web }
data:
  hash: {{ .Values.password | bcrypt | b64enc }}
  token: {{ randAlphaNum 20 | b64enc }}
  ca: {{ b64enc $ca.Cert }}
  cert: {{ b64enc $cert.Cert }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: web }
data:
  checksum: {{ sha256sum $cert.Cert }}
  id: {{ printf "%s now }}" uuidv4 | quote }}
  at: {{ now.UnixNano | quote -}}
  {{- /* randAlpha isn't called */}}
  size: size-{{ .Values.size }}
`;

describePreview('a quiet diff', (preview) => {
  type Side = [objects: object[], files: Files];
  const diff = (before: Side, after: Side, ...args: string[]) =>
    preview.run([
      'diff',
      ...[before, after].map(([objects]) => preview.objects(...objects)),
      `--old-repo=${LOCAL_URL}=${preview.write(before[1])}`,
      `--repo=${LOCAL_URL}=${preview.write(after[1])}`,
      ...args,
    ]);
  const changedLines = (text: string) => text.match(/^[-+](?!-- ).*/gm)?.map((line) => line.replace(/(?<=^.) +/, ''));

  test('has no change between a folder of manifests and a stack', async () => {
    const folder = path.join(preview.write({}), 'manifests');
    const declare = (scope: ArgoCd | ArgoManifests) => {
      const project = new ArgoProject(scope, 'shop', {
        name: 'shop',
        sourceRepos: ['*'],
        destinations: [{ server: '*', namespace: '*' }],
      });
      new ArgoApplication(scope, 'web', {
        name: 'web',
        project: project.name,
        source: Source.helm({ repoUrl: LOCAL_URL, path: 'web', values: { a: {}, b: null } }),
        destination: { namespace: 'web' },
        syncPolicy: { automated: {} },
      });
    };
    synthStacks(preview.folder, { prod: (stack) => declare(new ArgoManifests(stack, 'argo', { outdir: folder })) });
    const stack = synthStacks(preview.folder, { prod: (scope) => declare(new ArgoCd(scope, 'argo')) });
    expect(await preview.run(['diff', folder, stack])).toMatchObject(NO_CHANGES);
  });

  test.each([
    [{ password: 'hunter23' }, ['Secret data.hash']],
    [{ host: 'b' }, ['Secret data.cert', 'ConfigMap data.checksum']],
    [{ size: 2 }, []],
  ])('names the random fields that are made from %j', async (values, fields) => {
    const side = (more: object): Side => [
      [application('web', { path: 'web' })],
      chart('web', RANDOM, { password: 'hunter22', host: 'a', size: 1, ...more }),
    ];
    const { code, output, json } = await diff(side({}), side(values), '--format=json');
    const named = json().objects[0].resources.flatMap(({ kind, mayChange = [] }: any) =>
      mayChange.map((field: string) => `${kind} ${field}`),
    );
    expect([code, named, output.includes('hunter')]).toEqual([1, fields, false]);
  });

  test('says that every random field may change if the chart refuses to render without randomness', async () => {
    const template = `{{ if ne (len (randAlpha 9)) 9 }}{{ fail "no" }}{{ end }}\n${documents(configMap('a', { a: 'A' }))}`;
    const side = (size: number): Side => [
      [application('web', { path: 'web' })],
      chart('web', template.replace('a: A', 'a: {{ randAlpha 20 }}'), { size }),
    ];
    expect((await diff(side(1), side(2))).stdout).toContain(
      'ConfigMap shop/a: may change (random, from inputs that may have changed: data.a)',
    );
  });

  test('shows a generated ConfigMap as one changed resource', async () => {
    const side = (line: string): Side => [
      [application('web', { path: 'web' }, PRUNE)],
      {
        'web/kustomization.yaml': { configMapGenerator: [{ name: 'config', files: ['app.ini'] }] },
        'web/app.ini': `first\n${line}\nlast\n`,
      },
    ];
    const { stdout } = await diff(side('old'), side('new'));
    expect(stdout).toMatch(/Resources: 0 added, 1 changed, 0 removed\n\n===[^!]*changed, renamed from config-/);
    expect(changedLines(stdout)).toEqual([
      '-old',
      '+new',
      expect.stringMatching(/^-name: /),
      expect.stringMatching(/^\+name: /),
    ]);
  });

  describe('with what cannot be rendered', () => {
    const objects = [
      application('web', { path: 'web', plugin: {} }),
      applicationSet('set', [{ pullRequest: {} }], '{{number}}', { path: 'web' }),
    ];
    const files = { 'web/build.txt': 'include ../base/a.txt', 'base/a.txt': 'a', 'other/a.txt': 'a' };

    test('has no change while its inputs are the same', async () => {
      const result = await diff([objects, files], [objects, { ...files, 'other/a.txt': 'b' }]);
      expect(result).toMatchObject({ ...NO_CHANGES, output: expect.stringContaining('Application web') });
    });

    test('counts a missing folder only if the change removes it', async () => {
      const apps = [application('web', { path: 'web' })];
      expect(await diff([apps, {}], [apps, {}])).toMatchObject(NO_CHANGES);
      expect((await diff([apps, { 'web/a.yaml': configMap('a') }], [apps, {}])).code).toBe(2);
    });

    test('counts it if a file that it refers to changes', async () => {
      const { code, stdout } = await diff([objects, files], [objects, { ...files, 'base/a.txt': 'b' }]);
      expect([code, stdout]).toEqual([1, expect.stringContaining('Not rendered: 2')]);
    });
  });

  describe('with filters', () => {
    const objects = ['shop', 'bank'].map((team) => application(team, { path: team }, PRUNE, { labels: { team } }));
    const shop = (image: string, annotations?: object) => ({
      'shop/a.yaml': { ...deployment('web', image), metadata: { name: 'web', annotations } },
      'bank/a.yaml': configMap('a'),
    });
    const before: Side = [objects, { ...shop('web:1'), 'bank/b.yaml': configMap('b') }];
    const after: Side = [objects, shop('web:2', { 'example.com/build': '7' })];
    const IGNORE = ['--ignore=Deployment:/metadata/annotations/example.com~1build'];

    test.each(['--selector=team=shop', '--selector=team notin (bank, x),!old', '--app=shop'])(
      '%s counts the deletions that it hides',
      async (filter) => {
        const { code, stdout } = await diff(before, after, filter, '--fail-on=deletion');
        expect([code, stdout.match(/^(===|!) .*/gm)]).toEqual([
          3,
          ['! The filters hide 1 line about a deletion', '=== Application shop: changed'],
        ]);
      },
    );

    test('--ignore leaves out fields, and no deletion', async () => {
      const ignored = [...IGNORE, '--ignore=*:/spec/template/spec/containers/*/image', '--ignore=ConfigMap:/*'];
      expect((await diff(before, after, ...ignored)).stdout.match(/^(===|!) .*/gm)).toEqual([
        '! Application bank prunes ConfigMap shop/b',
        '=== Application bank: changed',
      ]);
      expect(changedLines((await diff(before, after, ...IGNORE, '--app=shop')).stdout)).toEqual([
        '-- image: web:1',
        '+- image: web:2',
      ]);
    });

    test('--summary has no hunks', async () => {
      const { stdout } = await diff(before, after, '--summary');
      expect(stdout).toMatch(/^! Application bank prunes[^]*^--- Deployment shop\/web: changed/m);
      expect(stdout).not.toContain('@@');
    });

    test.each([
      ['--selector=team>1', 'such as team=shop'],
      ['--selector=team=shpo', 'no object on either side has labels that match'],
      ['--ignore=spec.replicas', 'KIND:POINTER'],
    ])('refuses %s', async (option, message) => {
      expect(await diff(before, after, option)).toMatchObject({ code: 2, output: expect.stringContaining(message) });
    });
  });

  test.each([
    ['diff', 2],
    ['render', 1],
  ])('%s refuses a --repo that no source uses', async (command, count) => {
    const input = preview.objects(application('web', { path: '.' }));
    const folder = preview.write({ 'a.yaml': configMap('a') });
    const repos = [LOCAL_URL, `${LOCAL_URL}x`].map((url) => `--repo=${url}=${folder}`);
    expect(await preview.run([command, ...Array(count).fill(input), ...repos])).toMatchObject({
      code: 2,
      stdout: '',
      output: expect.stringContaining(`the URLs in use are:\n  ${LOCAL_URL}\n`),
    });
  });

  test('has both revisions in the summary line of Markdown', async () => {
    const side = (targetRevision: string): Side => [
      [application('web', { path: '.', targetRevision })],
      { 'a.yaml': configMap('a') },
    ];
    expect((await diff(side('v1'), side('v2'), '--format=markdown')).stdout).toContain(
      'web: changed, v1 → v2</code></summary>',
    );
  });

  test('has plain names in JSON, and the stack', async () => {
    const stacks = (folder: string) => {
      const declare = (stack: any) =>
        void new ArgoApplication(stack, 'web', {
          name: 'web',
          source: Source.directory({ repoUrl: LOCAL_URL, path: folder }),
          destination: { namespace: 'web' },
        });
      return synthStacks(preview.folder, { dev: declare, prod: declare });
    };
    const repo = `--repo=${LOCAL_URL}=${preview.write({ 'a/a.yaml': configMap('a'), 'b/a.yaml': configMap('a') })}`;
    const [before, after] = ['a', 'b'].map(stacks);
    const expected = ['dev', 'prod'].map((stack) => ({
      name: 'web',
      namespace: 'argocd',
      stack,
      label: `web (${stack})`,
    }));
    expect((await preview.run(['diff', before, after, repo, '--format=json'])).json().objects).toMatchObject(expected);
    expect((await preview.run(['render', after, repo, '--format=json'])).json().applications).toMatchObject(expected);
  });

  test('names a parent once', async () => {
    const side = (text: string): Side => [
      [application('services', { path: 'apps' }), application('web', { path: 'same' })],
      {
        'apps/web.yaml': application('web', { path: 'web' }),
        'web/a.yaml': configMap('a', { text }),
        'same/a.yaml': configMap('b'),
      },
    ];
    expect((await diff(side('a'), side('b'))).stdout).toContain(
      '=== Application web, from Application services: changed',
    );
  });

  test('refuses more than 20,000 objects', async () => {
    const resources = Array.from({ length: 20_001 }, (_, index) => [
      `a${index}`,
      { manifest: application(`a${index}`, {}) },
    ]);
    const stack = preview.write({
      'cdk.tf.json': JSON.stringify({ resource: { kubernetes_manifest: Object.fromEntries(resources) } }),
    });
    expect(await preview.run(['diff', stack, preview.objects(application('a', {}))])).toMatchObject({
      code: 2,
      output: expect.stringContaining('limit of 20,000 objects'),
    });
  });

  (fs.existsSync('/dev/full') ? test : test.skip)('says in one line that the disk is full', async () => {
    const input = preview.objects(application('web', { path: 'web' }));
    const args = ['-c', '"$@" > /dev/full', 'sh', process.execPath, PROGRAM, 'diff', input, input];
    expect(await attempt('sh', args, { env: preview.env })).toMatchObject({
      code: 2,
      output: expect.stringMatching(/^cdktf-argocd: the output cannot be written: ENOSPC.*\n$/),
    });
  });
});
