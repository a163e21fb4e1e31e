import * as fs from 'node:fs';
import * as path from 'node:path';
import { expectProgram } from './support/program';
import { useProject } from './support/project';
import { ROOT } from '../support/programs';
import { run } from '../support/run';

const repository = useProject();
const project = useProject();

test('an install from a git URL builds the library and the program, and synthesizes an example', async () => {
  // A new repository of the working tree, so that what is not committed yet is tested too.
  const { stdout } = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of stdout.split('\0')) {
    if (fs.lstatSync(path.join(ROOT, file), { throwIfNoEntry: false })?.isFile()) {
      repository.copy(file, `library/${file}`);
    }
  }
  const git = (...args: string[]) =>
    repository.tool('git', '-C', 'library', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args);
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--message', 'Add the library');

  project.write('package.json', '{ "private": true }');
  await project.tool('npm', 'install', `git+file://${repository.path('library')}`);
  project.copy('examples/helm');
  expect((await project.synthTypeScript(project.path('main.ts'))).stack('helm')).toEqual(await project.example('helm'));
  await expectProgram(project, project.path('node_modules/.bin/cdktf-argocd'));
});
