// The last step of the workflow in docs/preview-pull-requests.md, on the folders that its checkouts leave.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { application, configMap, describePreview, documents, PROGRAM } from '../../support/preview';
import { ROOT } from '../../support/programs';
import { attempt, run } from '../../support/run';

describePreview('the workflow for pull requests', (preview, server) => {
  const [, workflow] = /^```yaml\n([^]*?)^```/m.exec(
    fs.readFileSync(path.join(ROOT, 'docs/preview-pull-requests.md'), 'utf8'),
  )!;
  const script: string = parse(workflow).jobs.preview.steps.at(-1).run;

  test.each([
    ['a change', documents(configMap('web', { a: 'new' })), {}, 0, '-  a: old\n+  a: new\n'],
    ['a failure', `${documents(configMap('web'))}broken: [\n`, {}, 1, '**Application `web` failed**'],
    ['a deletion', documents(configMap('other')), {}, 1, 'prunes'],
    ['an approved deletion', documents(configMap('other')), { APPROVED: 'true', EVENT: 'labeled' }, 0, 'prunes'],
    ['a commit after the approval', documents(configMap('other')), { APPROVED: 'true' }, 1, '--remove-label'],
  ])('comments on %s', async (_, file, event, code, comment) => {
    await server.commit({ 'web/map.yaml': configMap('web', { a: 'old' }) });
    const cwd = preview.write({});
    const manifest = application(
      'web',
      { repoURL: server.gitUrl(), path: 'web', targetRevision: 'main' },
      { syncPolicy: { automated: { prune: true } } },
    );
    for (const side of ['old', 'new']) {
      await run('git', ['clone', server.gitFolder(), side], { cwd, env: preview.env });
      await run('git', ['-C', side, 'checkout', '--detach'], { cwd, env: preview.env });
      const stack = preview.write({
        'stacks/prod/cdk.tf.json': JSON.stringify({ resource: { kubernetes_manifest: { web: { manifest } } } }),
      });
      fs.renameSync(stack, path.join(cwd, side, 'cdktf.out'));
    }
    fs.writeFileSync(path.join(cwd, 'new/web/map.yaml'), file);
    fs.mkdirSync(path.join(cwd, 'new/node_modules/.bin'), { recursive: true });
    fs.symlinkSync(PROGRAM, path.join(cwd, 'new/node_modules/.bin/cdktf-argocd'));

    const github = { URL: server.gitUrl().replace(/\.git$/, ''), NUMBER: '1', GITHUB_BASE_REF: 'main' };
    const env = {
      ...preview.env,
      ...github,
      APPROVED: 'false',
      EVENT: 'synchronize',
      ...event,
      ...preview.withTools({ gh: 'if [ "$2" = comment ]; then cat "$7"; else echo "$@"; fi' }),
    };
    expect(await attempt('bash', ['-ec', script], { cwd, env })).toMatchObject({
      code,
      stdout: expect.stringContaining(comment),
    });
  });
});
