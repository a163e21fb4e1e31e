import { Project } from './project';
import { application, configMap, documents, LOCAL_URL } from '../../support/preview';

/** Checks the output and each exit code of an installed program. */
export async function expectProgram(project: Project, program: string, ...first: string[]) {
  for (const side of ['old', 'new']) {
    project.write(`${side}.yaml`, documents(application('web', { path: side })));
    project.write(`my files/${side}/map.yaml`, documents(configMap('web', { text: `${side} é` })));
  }
  const run = (...args: string[]) => project.attempt(program, ...first, ...args, `--repo=${LOCAL_URL}=my files`);
  expect(await run('render', 'new.yaml')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^# Application web\n[^]*new é[^]*shop\n$/),
  });
  expect(await run('diff', 'old.yaml', 'new.yaml')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('-  text: old é\n+  text: new é\n'),
  });
  expect((await project.attempt(program, ...first, 'convert', 'new.yaml')).stdout).toContain('new ArgoApplication(');
  expect(await run('render', 'none')).toMatchObject({
    code: 2,
    stdout: '',
    output: 'cdktf-argocd: there is no file or folder "none"\n',
  });
}
