// `check` for a team that has only YAML.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { findingsOf, project } from './support';
import { allRules } from '../../../src/checks';
import { TERRAFORM_RULES } from '../../../src/cli/check/rules';
import {
  application,
  applicationSet,
  chart,
  configMap,
  describePreview,
  documents,
  LOCAL_URL,
} from '../../support/preview';
import { run } from '../../support/run';

const WEB = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
  lables: { team: shop }
spec:
  project: default
  destination: { server: "https://kubernetes.default.svc", namespace: shop }
  source:
    repoURL: ${LOCAL_URL}
    path: web
  syncPolicy:
    syncOptions:
      - CreateNamespace=true
      - ServerSideAply=true
`;
const DOUBTFUL = { syncPolicy: { syncOptions: ['ServerSideAply=true'] } };

test('the rules that YAML is spared exist', () => {
  expect(allRules().map(({ id }) => id)).toEqual(expect.arrayContaining(TERRAFORM_RULES));
});

describePreview('check on YAML', (preview, server) => {
  const rulesOf = (start: string, ...args: string[]) => findingsOf(preview, ['check', start, '--no-render', ...args]);

  test.each([
    ['as it is', Buffer.from(WEB)],
    ['with a byte order mark and CRLF', Buffer.from(`\ufeff${WEB.replaceAll('\n', '\r\n')}`)],
    ['in UTF-16', Buffer.from(`\ufeff${WEB}`, 'utf16le')],
  ])('gives every mistake of a file %s, with its line', async (_, bytes) => {
    const file = path.join(preview.write({}), 'web.yaml');
    fs.writeFileSync(file, bytes);
    const { code, findings } = await rulesOf(file);
    const web = { kind: 'Application', name: 'web', file };
    expect(findings).toMatchObject([
      { ...web, ruleId: 'unknown-field', level: 'error', field: 'metadata.lables', line: 5 },
      { ...web, ruleId: 'unknown-sync-option', level: 'warning', field: 'spec.syncPolicy.syncOptions[1]', line: 15 },
    ]);
    expect(findings[0].message).toContain('did you mean "labels"?');
    expect(code).toBe(1);
  });

  test('a warning fails only with --strict, and can be skipped for all or for one', async () => {
    const annotations = { 'cdktf-argocd/skip-checks': 'empty-file, unknown-sync-option' };
    const folder = preview.objects(
      application('web', { path: 'web' }, DOUBTFUL),
      application('known', { path: 'web' }, DOUBTFUL, { annotations }),
    );
    expect(await rulesOf(folder)).toMatchObject({ code: 0, found: ['warning unknown-sync-option web'] });
    expect(await rulesOf(folder, '--strict')).toMatchObject({ code: 1 });
    expect(await rulesOf(folder, '--strict', '--skip=unknown-sync-option')).toMatchObject({ code: 0, found: [] });
  });

  test.each([
    [['--skip=unknown-sync-optoin'], 'did you mean "unknown-sync-option"?'],
    [['--skip=yaml-syntax'], 'The rule yaml-syntax cannot be skipped'],
    [['--argocd-version=latest'], 'It must be a version'],
    [['--app=other'], 'there is no application "other"'],
  ])('refuses %j', async (args, message) => {
    const folder = preview.objects(application('web', { path: 'web' }));
    const { code, output } = await preview.run(['check', folder, '--no-render', ...args]);
    expect([code, output]).toEqual([2, expect.stringContaining(message)]);
  });

  test('a folder with nothing to check does not pass', async () => {
    const { code, output } = await preview.run(['check', preview.objects(configMap('a'))]);
    expect([code, output]).toEqual([2, expect.stringContaining('there is no object of Argo CD')]);
  });

  test.each([
    ['check', 1],
    ['render', 1],
    ['diff', 2],
  ])('%s says that it has not read the cdktf.out in a folder', async (command, paths) => {
    const folder = preview.write({ 'cdktf.out/stacks/prod/cdk.tf.json': '{}' });
    const { output } = await preview.run([command, ...Array(paths).fill(folder)]);
    expect(output).toContain('cdktf.out is not read; for its stacks, give it as the PATH');
  });

  test('knows the version of Argo CD that it is told', async () => {
    const folder = preview.objects(
      application('web', { repoURL: 'oci://127.0.0.1:1/web', targetRevision: '1', path: '.' }),
    );
    expect((await rulesOf(folder)).found).toEqual([]);
    expect((await rulesOf(folder, '--argocd-version=v2.14.3')).found).toEqual(['error needs-newer-argocd web']);
  });

  test('a broken document is an error, a template a warning, and neither hides the other objects', async () => {
    const folder = preview.write({
      'a.yaml': `${documents(application('web', { path: 'web' }, DOUBTFUL))}---\nkind: Application\n\tspec: 1\n`,
      'b.yaml': WEB.replace('name: web', 'name: {{ .Values.name }}'),
    });
    const { code, found } = await rulesOf(folder);
    expect(found).toEqual([
      'warning unknown-sync-option web',
      'error yaml-syntax a.yaml',
      'warning unrendered-template b.yaml',
    ]);
    expect(code).toBe(1);
    expect((await rulesOf(folder, '--skip=unrendered-template')).found).toHaveLength(2);
  });

  test.each(['kind: Aplication', 'Kind: Application'])(
    'a file with "%s" does not pass for another kind',
    async (kind) => {
      const folder = preview.write({ 'web.yaml': WEB.replace('kind: Application', kind) });
      expect(await rulesOf(folder)).toMatchObject({ code: 1, findings: [{ level: 'error', field: 'kind' }] });
    },
  );

  test('names a cluster that is out of reach, and checks the rest', async () => {
    const kubeconfig = {
      'current-context': 'down',
      contexts: [{ name: 'down', context: { cluster: 'down', user: 'me' } }],
      clusters: [{ name: 'down', cluster: { server: 'https://127.0.0.1:1' } }],
      users: [{ name: 'me', user: { token: 'none' } }],
    };
    const env = { KUBECONFIG: path.join(preview.write({ config: kubeconfig }), 'config') };
    const folder = preview.objects(application('web', { path: 'web' }, DOUBTFUL));
    const { code, stdout } = await preview.run(['check', folder, '--no-render', '--live'], env);
    expect(stdout).toMatch(/^\? Not checked: the context down: .*refused[^]*\[unknown-sync-option\]/);
    expect(code).toBe(0);
  });

  test.each([
    ['https://ci:token@git.example.com/shop/apps', 'git@git.example.com:shop/apps.git'],
    ['git@git.example.com:shop/apps.git', 'https://git.example.com/shop/apps'],
    ['https://ci:token@git.example.com:8443/apps.git', 'https://git.example.com:8443/apps.git'],
    ['https://git.example.com/apps.git', 'ssh://git@git.example.com/apps.git'],
  ])('a clone of %s stands for %s, and for no other repository', async (origin, repoURL) => {
    const other = application('other', { repoURL: 'https://git.example.com/other/apps.git', path: 'web' });
    const clone = preview.write({
      'apps.yaml': documents(application('web', { repoURL, path: 'web' }), other),
      'web/a.yaml': configMap('a'),
    });
    for (const args of [['init'], ['remote', 'add', 'origin', origin]]) {
      await run('git', args, { cwd: clone, env: preview.env });
    }
    expect(await findingsOf(preview, ['check', clone, '--offline'])).toMatchObject({
      summary: { rendered: 1 },
      problems: [{ name: 'other' }],
    });
  });

  test('has nothing to say about what only Terraform minds', async () => {
    const exported = {
      uid: 'a',
      annotations: { 'argocd.argoproj.io/tracking-id': 'root:argoproj.io/Application:a/b' },
    };
    const folder = preview.objects(
      { ...application('web', { path: 'web' }, {}, exported), status: { sync: {} } },
      application('web', { path: 'web' }, {}, { namespace: 'team' }),
      application('placed-by-kubectl', { path: 'web' }, {}, { namespace: undefined }),
      configMap('other'),
    );
    expect(await rulesOf(folder, '--strict')).toMatchObject({ code: 0, found: [], summary: { objects: 3 } });
  });

  test('one name in two files is reported within a folder, and each folder has its own project', async () => {
    const web = application('web', { path: 'web' }, { project: 'shop' });
    const folder = preview.write({
      'dev/apps/web.yaml': web,
      'dev/apps/web-copy.yaml': web,
      'dev/projects/shop.yaml': project('shop'),
      'prod/apps/web.yaml': web,
      'prod/projects/shop.yaml': project('shop', { destinations: [] }),
    });
    expect((await rulesOf(folder)).findings).toMatchObject([
      { ruleId: 'object-in-two-files', file: path.join(folder, 'dev/apps/web.yaml') },
      { ruleId: 'destination-not-permitted', file: path.join(folder, 'prod/apps/web.yaml') },
    ]);
  });

  test('finds the file behind a kustomization', async () => {
    const folder = preview.write({ 'kustomization.yaml': { resources: ['web.yaml'] }, 'web.yaml': WEB });
    expect((await rulesOf(folder)).findings).toMatchObject([
      { ruleId: 'unknown-field', file: `${path.basename(folder)}/web.yaml`, line: 5 },
      { ruleId: 'unknown-sync-option', file: `${path.basename(folder)}/web.yaml`, line: 15 },
    ]);
  });

  test("finds a child in its chart's template, or else points to its parent", async () => {
    const named = (name: string) => WEB.replace('name: web', `name: ${name}`).replace('shop', '{{ .Values.team }}');
    const repository = preview.write({
      ...chart('apps', `${named('web')}---\n${named('{{ .Values.team }}')}`, { team: 'db' }),
      'web/a.yaml': configMap('a'),
      'root.yaml': application('root', { path: 'apps' }),
    });
    const args = ['check', repository, '--skip=unknown-sync-option,resource-has-two-owners'];
    expect(await findingsOf(preview, args, repository)).toMatchObject({
      findings: [
        { name: 'db', field: 'metadata.lables', file: path.join(repository, 'root.yaml'), line: 4 },
        { name: 'web', field: 'metadata.lables', file: expect.stringMatching(/apps\/templates\/all.yaml$/), line: 4 },
      ],
      problems: [],
    });
  });

  test("a set's mistake is reported once, and that of a row from Git at the template's line", async () => {
    const generators = [{ git: { repoURL: LOCAL_URL, revision: 'HEAD', directories: [{ path: '*' }] } }];
    const set: any = applicationSet('all', generators, '{{path}}', { path: '{{path}}' });
    Object.assign(set.spec.template.spec, DOUBTFUL, { project: 'shop' });
    set.spec.template.spec.destination.namespace = '{{path}}';
    const text = documents(set, project('shop'));
    const repository = preview.write({ 'shop/a.yaml': configMap('a'), 'other/a.yaml': configMap('a') });
    const { found, findings } = await findingsOf(preview, ['check', preview.write({ 'a.yaml': text })], repository);
    expect(found).toEqual(['warning destination-not-permitted other', 'warning unknown-sync-option all']);
    expect(text.split('\n')[findings[0].line - 1].trim()).toBe('destination:');
    expect(findings[0].parent).toBe('ApplicationSet all');
  });

  test('a failure to render is trouble, unless an error explains it, and a plugin is none', async () => {
    const repository = preview.write({ 'web/a.yaml': configMap('a') });
    const check = (source: object) =>
      findingsOf(preview, ['check', preview.objects(application('web', source))], repository);
    expect(await check({ path: 'none' })).toMatchObject({
      code: 2,
      problems: [{ name: 'web', status: 'failed', reason: expect.stringContaining('no folder "none"'), line: 5 }],
    });
    expect(await check({ path: '/web' })).toMatchObject({ code: 1, found: ['error path-outside-repository web'] });
    expect(await check({ path: 'web', plugin: {} })).toMatchObject({
      code: 0,
      summary: { notRendered: 1, rendered: 0 },
    });
  });

  test("in a clone, reads the working files for the clone's own URL, and fetches other revisions", async () => {
    const app = (name: string, source: object) => application(name, { repoURL: server.gitUrl(), ...source });
    await server.commit({ 'old/a.yaml': configMap('old') });
    await server.git(['tag', 'v1']);
    await server.commit({
      'old/a.yaml': null,
      'a/a.yaml': configMap('a'),
      'b/a.yaml': configMap('b'),
      'apps/all.yaml': documents(
        app('root', { path: 'apps' }),
        app('a', { path: 'a' }),
        app('b', { path: 'b' }),
        app('old', { path: 'old', targetRevision: 'v1' }),
      ),
    });
    const clone = preview.path('clone');
    await run('git', ['clone', '--depth=1', server.gitUrl(), clone], { env: preview.env });
    const check = () => findingsOf(preview, ['check', clone]);
    expect(await check()).toMatchObject({ code: 0, found: [], problems: [] });
    fs.copyFileSync(path.join(clone, 'a/a.yaml'), path.join(clone, 'b/a.yaml'));
    expect((await check()).found).toEqual(['warning resource-has-two-owners a', 'warning resource-has-two-owners b']);
  });
});
