// cdktn-argocd in each language, through the cdktn CLI. All of it runs on Node.js 24.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { CDKTN_MODULE, cdktnModule } from './support/go-modules';
import { expectProgram } from './support/program';
import { BIN, built, importing, PROGRAMS, Project, useProject } from './support/project';
import { liveApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { documents } from '../support/preview';
import { ROOT } from '../support/programs';
import { RepositoryServer } from '../support/repository-server';
import { NEWER_NODE, PROVIDER_2 } from '../support/versions';
import { publishWebChart } from '../support/web-chart';
import { BACKENDS } from '../support/workspace';

const GO_MODULE = 'github.com/cdktf-argocd/cdktf-argocd-go/cdktnargocd';

const [project, pythonProject, goProject] = [1, 2, 3].map(() => useProject(NEWER_NODE));

function configure(target: Project, language: string, app: string) {
  const terraformProviders = language === 'typescript' ? [`hashicorp/kubernetes@${PROVIDER_2}`] : [];
  const config = { language, app, terraformProviders, projectId: 'editions', sendCrashReports: 'false' };
  target.write('cdktf.json', JSON.stringify(config));
}

/** A TypeScript program of the checkout, with the imports that the docs give for cdktn. */
const forCdktn = (file: string) =>
  importing('cdktn', file)
    .replace(/'[./]+lib'/, "'cdktn-argocd'")
    .replace('@cdktf/provider-kubernetes/lib/provider', '../.gen/providers/kubernetes/provider');

beforeAll(async () => {
  project.write('package.json', '{ "private": true }');
  project.copy('examples/tsconfig.json', 'tsconfig.json');
  await project.tool('npm', 'install', built('js', '.tgz', 'cdktn'), 'cdktn-cli@0.24.0');
  configure(project, 'typescript', 'ts-node editions/main.ts');
  await project.synth('node_modules/.bin/cdktn', 'get');
  for (const name of ['editions', 'everything']) {
    project.copy(path.join(PROGRAMS, name), name);
    project.write(`${name}/main.ts`, forCdktn(path.join(PROGRAMS, name, 'main.ts')));
  }
});

describe('the tarball', () => {
  test('runs on Node.js 24, and needs only cdktn and constructs', async () => {
    expect((await project.synth('node', '--version')).stdout).toMatch(/^v24\./);
    const manifest = JSON.parse(fs.readFileSync(project.path('node_modules/cdktn-argocd/package.json'), 'utf8'));
    expect(Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })).toEqual(['cdktn', 'constructs']);
    expect(fs.readdirSync(project.path('node_modules')).filter((name) => name.includes('cdktf'))).toEqual([]);
  });

  test('has types that programs and converted code compile against', async () => {
    project.write('app.yaml', documents(liveApp('web')));
    project.write('converted/main.ts', (await project.synth('npx', 'cdktn-argocd', 'convert', 'app.yaml')).stdout);
    const { code, output } = await project.attempt(path.join(BIN, 'tsc'), '--project', '.');
    expect({ code, output }).toEqual({ code: 0, output: '' });
  });

  test('synthesizes every construct as cdktf-argocd does', async () => {
    // The folder of the program's copy is named by its content.
    const stackOf = async (file: string) =>
      JSON.stringify((await project.synthTypeScript(file)).stack()).replace(/(?<=assets\/[\w-]+\/)\w+/g, 'HASH');
    const expected = JSON.parse(await stackOf(path.join(PROGRAMS, 'everything/main.ts')));
    // `cdktn get` writes the provider's source in full.
    expected.required_providers.kubernetes.source = 'hashicorp/kubernetes';
    expect(JSON.parse(await stackOf(project.path('everything/main.ts')))).toEqual(expected);
  });

  test('has the program', () => expectProgram(project, project.path('node_modules/.bin/cdktf-argocd')));

  test('says that a cdktf stack needs the other edition', async () => {
    // A copy, so that it shares this project's constructs, as an installed one would.
    fs.cpSync(path.join(ROOT, 'node_modules/cdktf'), project.path('mixed/node_modules/cdktf'), { recursive: true });
    project.write(
      'mixed/app.ts',
      `import { App, TerraformStack } from 'cdktf';
      import { ArgoProject } from 'cdktn-argocd';
      new ArgoProject(new TerraformStack(new App(), 'apps'), 'team', {});`,
    );
    await expect(project.synthTypeScript(project.path('mixed/app.ts'))).rejects.toThrow(
      "use cdktf-argocd, the library's edition for cdktf, or import the stack from cdktn",
    );
  });
});

describeCluster('with the cdktn CLI', { kinds: ['Application', 'AppProject'], trimmed: true }, (plane, controller) => {
  const repositories = new RepositoryServer();
  beforeAll(async () => publishWebChart({ repositories: await repositories.start(plane.folder, plane.env) }));
  afterAll(() => repositories.stop());

  const cdktn = (target: Project, ...args: string[]) =>
    target.cli(plane, project.path('node_modules/.bin/cdktn'), ...args);

  test('each edition has an empty plan for what the other has deployed', async () => {
    for (const namespace of BACKENDS) await plane.addNamespace(namespace);
    // The program in the checkout has cdktf-argocd. Both CLIs run in one folder, so they share the state.
    const withCdktf = ['--app', `ts-node --project tsconfig.json ${path.join(PROGRAMS, 'editions/main.ts')}`];
    const gated = () => Promise.all(BACKENDS.map((namespace) => plane.get('gated', 'Application', namespace)));
    Object.assign(project.env, { TF_VAR_charts: repositories.helmUrl(), TF_VAR_message: 'first' });

    await project.cdktf(plane, 'deploy', '--auto-approve', ...withCdktf);
    await controller.idle();
    const before = await gated();
    expect(await cdktn(project, 'diff')).toContain('No changes.');

    project.env.TF_VAR_message = 'second';
    const output = await cdktn(project, 'deploy', '--auto-approve', '--skip-synth');
    for (const gate of ['validate', 'wait']) {
      expect(output).toMatch(new RegExp(`terraform_data.${gate}_.* Creation complete`));
    }
    await controller.idle();
    expect((await gated()).map(({ metadata, spec }) => [metadata.uid, parse(spec.source.helm.values)])).toEqual(
      before.map(({ metadata }) => [metadata.uid, { message: 'second' }]),
    );
    expect(await project.cdktf(plane, 'diff', ...withCdktf)).toContain('No changes.');
  });

  /** Creates an application, and writes it as app.yaml with a null, for which converted code imports cdktn. */
  async function writeApplication(target: Project, name: string) {
    await plane.create(liveApp(name));
    const source = { ...liveApp(name).spec.source, helm: { valuesObject: { gone: null, text: '${HOME}' } } };
    target.write('app.yaml', documents(liveApp(name, { source })));
  }

  async function expectDeploy(target: Project, name: string) {
    await cdktn(target, 'deploy', '--auto-approve');
    await controller.idle();
    const { helm } = (await plane.get(name)).spec.source;
    expect(helm.valuesObject ?? parse(helm.values)).toEqual({ gone: null, text: '${HOME}' });
    expect(await cdktn(target, 'diff', '--skip-synth')).toContain('No changes.');
  }

  test('the wheel converts YAML, deploys it, and refuses a None', async () => {
    const python = pythonProject.path('.venv/bin/python');
    await pythonProject.tool('python3', '-m', 'venv', '.venv');
    await pythonProject.tool(python, '-m', 'pip', 'install', '--no-compile', built('python', '.whl', 'cdktn'));
    expect((await pythonProject.tool(python, '-m', 'pip', 'list')).stdout).not.toContain('cdktf');

    configure(pythonProject, 'python', 'python main.py');
    pythonProject.copy(path.join(PROGRAMS, 'editions/main.py'), 'main.py');
    await writeApplication(pythonProject, 'python');
    const converted = await pythonProject.synth('.venv/bin/cdktn-argocd', 'convert', 'app.yaml', '--language=python');
    pythonProject.write('imported.py', converted.stdout);
    await expectDeploy(pythonProject, 'python');

    const withNone = 'from cdktn_argocd import Generator; Generator.list(elements=[{"a": None}])';
    expect((await pythonProject.attempt(python, '-c', withNone)).output).toContain("elements[0]['a'] is None");
  });

  test('the Go module converts YAML, and deploys it', async () => {
    goProject.copy(built('go', 'argocd', 'cdktn'), '.library');
    await goProject.tool('go', 'mod', 'init', 'example.com/deploy');
    await goProject.tool(
      'go',
      'mod',
      'edit',
      `-require=${GO_MODULE}@v0.1.0`,
      `-replace=${GO_MODULE}=./.library`,
      `-replace=${CDKTN_MODULE}=${await cdktnModule(goProject)}`,
    );

    configure(goProject, 'go', './deploy');
    goProject.copy(path.join(PROGRAMS, 'editions/main.go'), 'main.go');
    await writeApplication(goProject, 'go');
    await goProject.tool('sh', '-ec', 'tar -xzOf .library/jsii/*.tgz package/lib/bin/cdktf-argocd.cjs > program.cjs');
    const converted = await goProject.synth('node', 'program.cjs', 'convert', 'app.yaml', '--language=go');
    goProject.write('imported.go', converted.stdout);
    await goProject.tool('go', 'mod', 'tidy');
    await goProject.tool('go', 'build', '.');
    await expectDeploy(goProject, 'go');
  });
});
