// The `cdktf-argocd` program, from each package without its dependencies. git.test.ts runs it from a git URL.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { expectProgram } from './support/program';
import { built, snippets, useProject } from './support/project';

const GO_MODULE = 'github.com/cdktf-argocd/cdktf-argocd-go/cdktfargocd';

describe('the program', () => {
  const project = useProject();

  test('runs from the tarball', async () => {
    project.write('package.json', '{ "private": true }');
    await project.tool('npm', 'install', '--legacy-peer-deps', built('js', '.tgz'));
    await expectProgram(project, project.path('node_modules/.bin/cdktf-argocd'));
  });

  test('runs from the wheel', async () => {
    await project.tool('python3', '-m', 'venv', '.venv');
    await project.tool(project.path('.venv/bin/python'), '-m', 'pip', 'install', '--no-deps', built('python', '.whl'));
    await expectProgram(project, project.path('.venv/bin/cdktf-argocd'));
  });

  test('runs from the Go module, as the docs say', async () => {
    fs.cpSync(built('go', 'cdktfargocd'), project.path('library'), { recursive: true });
    project.write(
      'go.mod',
      `module example.com/deploy\n\nrequire ${GO_MODULE} v0.0.0\n\nreplace ${GO_MODULE} => ./library\n`,
    );
    // The provider's module is not on every proxy, and `go list` would want its checksum.
    project.write('library/go.mod', `module ${GO_MODULE}\n`);
    const [{ code }] = snippets('sh').filter(
      (snippet) => path.basename(snippet.page) === 'preview.md' && snippet.code.includes('go list'),
    );
    expect((await project.tool('sh', '-ec', code)).stdout).toContain('Usage: cdktf-argocd');
    await expectProgram(project, 'node', 'cdktf-argocd.cjs');
  });
});
