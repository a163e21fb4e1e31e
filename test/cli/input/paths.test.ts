// Charts, kustomizations and untidy folders as a PATH.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { application, chart, configMap, describePreview, documents, LOCAL_URL } from '../../support/preview';
import { Files } from '../../support/repository-server';

const CASCADE = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };
const web = (folder = 'one') => application('web', { path: folder }, {}, CASCADE);
const WORKLOADS = { 'one/a.yaml': configMap('a', { from: 'one' }), 'two/a.yaml': configMap('a', { from: 'two' }) };
const CHANGE = '-  from: one\n+  from: two\n';

describePreview('a PATH', (preview, server) => {
  const repo = () => [`--repo=${LOCAL_URL}=${preview.write(WORKLOADS)}`];
  const diff = (before: Files, after: Files, inner = '.', ...args: string[]) =>
    preview.run([
      'diff',
      ...[before, after].map((files) => path.join(preview.write(files), inner)),
      ...repo(),
      ...args,
    ]);

  describe('that is a chart', () => {
    const APPS = chart('apps', documents(web('FOLDER')).replace('FOLDER', '{{ .Values.folder }}'), { folder: 'one' });

    test('is rendered with the values file of each side', async () => {
      const side = (folder: string) => ({ ...APPS, 'apps/prod.yaml': { folder } });
      const [before, after] = ['one', 'two'].map((folder) => path.join(preview.write(side(folder)), 'apps'));
      for (const file of ['prod.yaml', path.join(after, 'prod.yaml')]) {
        expect((await preview.run(['diff', before, after, `--values=${file}`, ...repo()])).stdout).toContain(CHANGE);
      }
    });

    test('takes a values file from elsewhere, and refuses one that is missing', async () => {
      const input = path.join(preview.write(APPS), 'apps');
      const file = path.join(preview.write({ 'prod.yaml': { folder: 'two' } }), 'prod.yaml');
      const { apps } = await preview.render(input, [`--values=${file}`, ...repo()]);
      expect(apps.web.resources[0].data).toEqual({ from: 'two' });
      expect(await preview.run(['render', input, '--values=none.yaml'])).toMatchObject({
        code: 2,
        output: expect.stringContaining('there is no values file "none.yaml"'),
      });
    });

    test('that fails removes nothing', async () => {
      const { code, stdout } = await diff(APPS, { ...APPS, 'apps/templates/b.yaml': '{{ fail "no" }}' }, 'apps');
      expect([code, stdout]).toEqual([2, expect.stringMatching(/0 removed[^!]*Folder \. failed/)]);
    });

    test('is named if it changes further down in a folder', async () => {
      const before = { ...APPS, 'web.yaml': application('other', { path: 'one' }) };
      expect(await diff(before, { ...before, 'apps/values.yaml': { folder: 'two' } })).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('? Folder apps is not rendered'),
      });
    });
  });

  describe('with kustomizations', () => {
    const BASE = { 'base/kustomization.yaml': { resources: ['web.yaml'] }, 'base/web.yaml': web() };
    const overlay = (folder: string) => {
      const patch = JSON.stringify([{ op: 'replace', path: '/spec/source/path', value: folder }]);
      const patches = [{ target: { kind: 'Application' }, patch }];
      return { ...BASE, 'prod/kustomization.yaml': { resources: ['../base'], patches } };
    };

    test.each(['prod', 'prod/kustomization.yaml', '.'])('is built, given as %s', async (inner) => {
      const { stdout } = await diff(overlay('one'), overlay('two'), inner);
      expect(stdout).toContain('Applications: 0 added, 1 changed, 0 removed');
      expect(stdout).toContain(CHANGE);
    });

    test('loses an application whose base is no longer listed', async () => {
      const emptied = { ...BASE, 'prod/kustomization.yaml': { resources: ['a.yaml'] }, 'prod/a.yaml': configMap('a') };
      expect((await diff(overlay('one'), emptied)).stdout).toContain('! Application web is removed');
    });
  });

  describe('with a stray file', () => {
    const STRAY = { 'notes.yaml': 'Application: [', 'template.yaml': 'kind: Application\nmetadata:\n{{- if .a }}\n' };

    test('is rendered, and the file is named', async () => {
      const { code, apps } = await preview.render(preview.write({ ...STRAY, 'web.yaml': web() }), repo());
      expect([code, ...['web', ...Object.keys(STRAY)].map((name) => apps[name].status)]).toEqual([
        0,
        'rendered',
        'not-rendered',
        'not-rendered',
      ]);
    });

    test('has no change while the file stays the same', async () => {
      const files = { ...STRAY, 'web.yaml': web() };
      const { code, stdout, output } = await diff(files, files);
      expect([code, stdout, output]).toEqual([0, 'No changes.\n', expect.stringContaining('notes.yaml is unchanged')]);
    });

    test('fails if the change breaks a file, and neither loses its objects nor stops', async () => {
      const other = (folder: string) => ({ 'other.yaml': application('other', { path: folder }) });
      const { code, stdout } = await diff(
        { 'web.yaml': web(), ...other('one') },
        { 'web.yaml': `${documents(web())}  broken: [\n`, ...other('two') },
      );
      expect([code, stdout]).toEqual([2, expect.stringMatching(/0 removed[^!]*File web\.yaml failed/)]);
      expect(stdout).toContain(CHANGE);
    });
  });

  test('that is given twice is read from the commits of its clone on the old side', async () => {
    await server.commit({ ...WORKLOADS, 'apps/web.yaml': web() });
    const [clone, apps] = [server.gitFolder(), path.join(server.gitFolder(), 'apps')];
    fs.writeFileSync(path.join(apps, 'web.yaml'), documents(web('two')));
    expect((await preview.run(['diff', apps, apps, `--repo=${LOCAL_URL}=${clone}`])).stdout).toContain(CHANGE);
  });
});
