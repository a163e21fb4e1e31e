// The `cdktf-argocd` program, from each package without its dependencies. git.test.ts runs it from a git URL.
import * as fs from 'node:fs';
import { expectProgram } from './support/program';
import { built, snippets, useProject } from './support/project';
import { describeCluster } from '../support/cluster';
import { application, chart, configMap, documents, LOCAL_URL } from '../support/preview';
import { attempt } from '../support/run';

const GO_MODULE = 'github.com/cdktf-argocd/cdktf-argocd-go/cdktfargocd';

describe('the program', () => {
  const project = useProject();

  test('runs from the tarball', async () => {
    project.write('package.json', '{ "private": true }');
    await project.tool('npm', 'install', '--legacy-peer-deps', built('js', '.tgz'));
    await expectProgram(project, project.path('node_modules/.bin/cdktf-argocd'));
  });

  describe('from the wheel', () => {
    const program = project.path('.venv/bin/cdktf-argocd');
    beforeAll(async () => {
      await project.tool('python3', '-m', 'venv', '.venv');
      await project.tool(
        project.path('.venv/bin/python'),
        '-m',
        'pip',
        'install',
        '--no-deps',
        built('python', '.whl'),
      );
    });

    test('runs', () => expectProgram(project, program));

    describeCluster('with a cluster', { shared: true, trimmed: true }, (plane, controller) => {
      test('finds a value that does nothing, and an edit by hand', async () => {
        const source = { path: 'web', helm: { valuesObject: { colour: 'red' } } };
        const web = application('web', source, { syncPolicy: { automated: {} } });
        const files = chart('web', documents(configMap('web', { color: '{{ .Values.color }}' })), { color: 'blue' });
        for (const [name, content] of Object.entries(files)) {
          project.write(`charts/${name}`, typeof content === 'string' ? content : documents(content as object));
        }
        project.write('web.yaml', documents(web));
        const run = (...args: string[]) =>
          attempt(program, [...args, 'web.yaml'], { cwd: project.folder, env: project.environment(plane.env) });
        const printing = (code: number, text: RegExp) => ({ code, stdout: expect.stringMatching(text) });
        const repo = `--repo=${LOCAL_URL}=charts`;
        expect(await run('check', '--strict', repo)).toMatchObject(printing(1, /colour.*color[^]*value-has-no-effect/));

        await plane.create(web, 'kubectl');
        await controller.idle();
        expect(await run('status')).toMatchObject(printing(0, /web +Synced +Healthy/));
        await plane.patch('web', { spec: { destination: { namespace: 'other' } } });
        expect(await run('status')).toMatchObject(printing(1, /"other" in the cluster, "shop" in the code/));
        expect(await run('diff', '--live', repo)).toMatchObject(printing(1, /ConfigMap other\/web: removed/));
      });
    });
  });

  test('runs from the Go module, as the docs say', async () => {
    fs.cpSync(built('go', 'cdktfargocd'), project.path('library'), { recursive: true });
    project.write(
      'go.mod',
      `module example.com/deploy\n\nrequire ${GO_MODULE} v0.0.0\n\nreplace ${GO_MODULE} => ./library\n`,
    );
    // The provider's module is not on every proxy, and `go list` would want its checksum.
    project.write('library/go.mod', `module ${GO_MODULE}\n`);
    const [{ code }] = snippets('sh').filter((snippet) => snippet.code.includes('go list'));
    expect((await project.tool('sh', '-ec', code)).stdout).toContain('Usage: cdktf-argocd');
    await expectProgram(project, 'node', 'cdktf-argocd.cjs');
  });
});
