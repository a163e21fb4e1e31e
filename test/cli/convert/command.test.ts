import * as fs from 'node:fs';
import * as path from 'node:path';
import { codeOf, runConvert } from './support';
import { app, folderWith } from '../../constructs/include/support';
import { ROOT } from '../../support/programs';
import { attempt } from '../../support/run';

test.each(['typescript', 'python', 'go'] as const)('a folder becomes one file of %s', async (language) => {
  const folder = folderWith({ 'a.yaml': app('a'), 'inner/b.yml': app('b') });
  const { code, stdout, output } = await runConvert([folder, '--language', language]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: codeOf(`${app('a')}---\n${app('b')}`, language) });
  expect(output).toBe(stdout);
});

test('"-" reads standard input, and the language is TypeScript by default', async () => {
  expect(await runConvert(['-'], app())).toMatchObject({ code: 0, stdout: codeOf(app(), 'typescript') });
});

test('a mistake is reported with its file and line, kept, and marked in the code', async () => {
  const file = path.join(folderWith({ 'web.yaml': `${app()}    helm:\n      valuesFiles: [a.yaml]\n` }), 'web.yaml');
  const { code, stdout, output } = await runConvert([file]);
  const message = `${file}:14: 'spec.source.helm.valuesFiles' is not a known field; did you mean "valueFiles"? [unknown-field]`;
  expect(code).toBe(1);
  expect(output).toContain(`error: ${message}\n`);
  expect(stdout).toContain(`    // FIXME ${message}\n`);
  expect(stdout).toContain("webApp.addOverride('/spec/source/helm/valuesFiles', ['a.yaml']);");
});

test('a document that cannot be read is named at the top of the code for the others', async () => {
  const { code, stdout } = await runConvert(['-'], `${app()}---\na: [\n`);
  expect(code).toBe(1);
  expect(stdout.split('\n')[1]).toMatch(/^\/\/ FIXME stdin:\d+: .*\[yaml-syntax\]$/);
  expect(stdout).toContain("new ArgoApplication(this, 'web'");
});

test('a Secret is named and left out, and its data is printed nowhere', async () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: repo}\nstringData: {password: opensesame}\n';
  const { code, stdout, output } = await runConvert(['-'], `${app()}---\n${secret}`);
  expect(code).toBe(0);
  expect(output).toMatch(/^warning: stdin: .*Secret repo \(line 14\).*\[skipped-document\]$/m);
  expect(stdout).toMatch(/^\/\/ NOTE stdin: .*Secret repo/m);
  expect(output).not.toContain('opensesame');
});

test('a copy of the program outside its package works too', async () => {
  const folder = folderWith({
    'lib/bin/copy.cjs': fs.readFileSync(path.join(ROOT, 'lib/bin/cdktf-argocd.cjs')),
    'web.yaml': app(),
  });
  const { code, output } = await attempt(process.execPath, ['lib/bin/copy.cjs', 'convert', 'web.yaml'], {
    cwd: folder,
  });
  expect([code, output]).toEqual([0, expect.stringContaining("new ArgoApplication(this, 'web'")]);
});

test('many files that are left out get one comment, and each is named on standard error', async () => {
  const others = Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((index) => [`${index}.yaml`, 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n']),
  );
  const folder = folderWith({ ...others, 'web.yaml': app(), 'kustomization.yaml': 'resources: [web.yaml]\n' });
  const { stdout, output } = await attempt(
    process.execPath,
    [path.join(ROOT, 'lib/bin/cdktf-argocd.cjs'), 'convert', '.'],
    { cwd: folder },
  );
  expect(stdout.match(/NOTE.*/g)).toEqual([expect.stringContaining('6 places')]);
  expect(output.match(/^warning: .*\[skipped-document\]$/gm)).toHaveLength(6);
  expect(output).toMatch(/^error: .*Kustomize file.*convert the output \[/m);
});

test.each<[string, string[], string, string]>([
  ['no path', [], '', "missing required argument 'PATH'"],
  ['two paths', ['a', 'b'], '', 'Expected 1 argument but got 2'],
  [
    'an unknown language',
    ['-', '--language', 'java'],
    '',
    "'java' is invalid. Allowed choices are typescript, python, go",
  ],
  ['a path that does not exist', [path.join(folderWith({}), 'absent')], '', 'absent: there is no such file or folder'],
  ['empty input', ['-'], '', 'stdin: there is no Kubernetes object in it'],
  [
    'only other kinds',
    ['-'],
    '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}',
    'there is no Application, AppProject or ApplicationSet',
  ],
  ['input past the limit', ['-'], '#'.repeat(2 ** 24 + 1), 'more than the limit of 16 MB'],
])('%s gives no code', async (_, args, input, message) => {
  const { code, stdout, output } = await runConvert(args, input);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(output).toContain(message);
});
