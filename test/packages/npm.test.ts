import * as fs from 'node:fs';
import * as path from 'node:path';
import { describeDeploy } from './support/deploy';
import { built, EXAMPLES, importing, PROGRAMS, useProject } from './support/project';
import { ROOT } from '../support/programs';

const CDKTN = '0.24.0';

describe('the tarball', () => {
  const project = useProject();

  beforeAll(async () => {
    project.write('package.json', '{ "private": true }');
    for (const name of EXAMPLES) project.copy(`examples/${name}/main.ts`, `${name}/main.ts`);
    project.copy('examples/tsconfig.json', 'tsconfig.json');
    await project.tool('npm', 'install', built('js', '.tgz'), '@types/node@20');
  });

  test('is under 1.5 MB, and holds only the library and the program', async () => {
    expect(fs.statSync(built('js', '.tgz')).size).toBeLessThan(1_500_000);
    const files = (await project.tool('tar', '-tzf', built('js', '.tgz'))).stdout
      .trim()
      .split('\n')
      .map((file) => file.replace('package/', ''));
    expect(files).toContain('lib/index.d.ts');

    const isTypes = (file: string) =>
      /^lib\/(?!cli\/).*\.d\.ts$/.test(file) &&
      fs.existsSync(path.join(ROOT, file.replace('lib/', 'src/').replace(/\.d\.ts$/, '.ts')));
    expect(files.filter((file) => !isTypes(file)).sort()).toEqual([
      '.jsii',
      'LICENSE',
      'README.md',
      'lib/bin/cdktf-argocd.cjs',
      'lib/bundle/index.cjs',
      'package.json',
    ]);
  });

  test('has types that the examples compile against', async () => {
    const { code, output } = await project.attempt(path.join(ROOT, 'node_modules/.bin/tsc'), '--project', '.');
    expect({ code, output }).toEqual({ code: 0, output: '' });
  });

  test.each(EXAMPLES)('synthesizes the example %s as the checkout does', async (name) => {
    expect((await project.synthTypeScript(project.path(name, 'main.ts'))).stack(name)).toEqual(
      await project.example(name),
    );
  });

  test('can be imported from an ES module', async () => {
    const program = 'import { ArgoApplication } from "cdktf-argocd"; console.log(ArgoApplication.name)';
    expect((await project.synth('node', '--input-type=module', '--eval', program)).stdout).toBe('ArgoApplication\n');
  });

  describe('beside cdktn', () => {
    beforeAll(() =>
      project.tool(
        'npm',
        'install',
        `cdktn@${CDKTN}`,
        'constructs@~10.7.0',
        `cdktf-copy@npm:cdktf@${installed('cdktf')}`,
      ),
    );
    const installed = (name: string) =>
      JSON.parse(fs.readFileSync(project.path('node_modules', name, 'package.json'), 'utf8')).version;

    test('says that a cdktn stack cannot be mixed with cdktf, and what to do', async () => {
      project.write('mixed.ts', importing('cdktn', 'examples/helm/main.ts'));
      await expect(project.synthTypeScript(project.path('mixed.ts'))).rejects.toThrow(
        '[helm/podinfo] is in a stack from cdktn, but this library has loaded cdktf, and the two cannot share a stack; ' +
          "use cdktn-argocd, the library's edition for cdktn, or import the stack from cdktf",
      );
    });

    test('takes a stack from a second copy of cdktf, as a linked checkout has', async () => {
      project.write('copy.ts', importing('cdktf-copy', 'examples/helm/main.ts'));
      expect((await project.synthTypeScript(project.path('copy.ts'))).stack('helm')).toEqual(
        await project.example('helm'),
      );
    });
  });
});

describe('the recipe for cdktn in the docs', () => {
  const project = useProject();

  beforeAll(async () => {
    const recipe = /```json\n(.*?)```/s.exec(fs.readFileSync(path.join(ROOT, 'docs/languages.md'), 'utf8'))![1];
    project.write('package.json', recipe);
    await project.tool('npm', 'install', built('js', '.tgz'));
    project.copy('examples/tsconfig.json', 'tsconfig.json');
    project.write(
      'cdktf.json',
      JSON.stringify({ language: 'typescript', app: 'ts-node main.ts', projectId: 'cdktn', sendCrashReports: 'false' }),
    );
    project.write('main.ts', importing('cdktn', 'examples/helm/main.ts'));
  });

  test('synthesizes every construct as cdktf does', async () => {
    expect(JSON.parse(fs.readFileSync(project.path('node_modules/cdktf/package.json'), 'utf8'))).toMatchObject({
      name: 'cdktn',
      version: CDKTN,
    });
    const program = path.join(PROGRAMS, 'everything/main.ts');
    project.copy(path.dirname(program), 'everything');
    project.write('everything/main.ts', importing('cdktn', program).replace(/'[./]+lib'/, "'cdktf-argocd'"));
    const actual = await project.synthTypeScript(project.path('everything/main.ts'));
    expect(actual.stack('everything')).toEqual((await project.synthTypeScript(program)).stack('everything'));
  });

  describeDeploy(project);
});
