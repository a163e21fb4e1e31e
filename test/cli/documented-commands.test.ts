// Each command on the pages about previewing, in a GitOps repository with a change in its working files.
// test/cluster/diff-plan.test.ts has the real Terraform, and test/live has `--live`.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { application, chart, configMap, describePreview, documents, PROGRAM } from '../support/preview';
import { ROOT } from '../support/programs';
import { attempt, run } from '../support/run';

const COMMANDS = fs
  .readdirSync(path.join(ROOT, 'docs'))
  .filter((page) => page.startsWith('preview') || page === 'check.md')
  .flatMap((page) => [...fs.readFileSync(path.join(ROOT, 'docs', page), 'utf8').matchAll(/^```sh\n([^]*?)^```/gm)])
  .flatMap(([, block]) => block.trim().split('\n'))
  .filter((command) => !command.includes('--live'));

describePreview('the command', (preview, server) => {
  const web = (folder: string) =>
    application('web', { repoURL: server.gitUrl(), path: folder }, {}, { labels: { team: 'shop' } });
  const files = (folder: string) => ({
    'apps/web.yaml': documents(web(folder)),
    'charts/apps/values-prod.yaml': `folder: ${folder}`,
    'cdktf.out/stacks/prod/cdk.tf.json': JSON.stringify({
      resource: { kubernetes_manifest: { web: { manifest: web(folder) } } },
    }),
  });
  let cwd: string;
  let env: NodeJS.ProcessEnv;

  beforeAll(async () => {
    await server.commit({
      ...chart('charts/apps', documents(web('FOLDER')).replace('FOLDER', '{{ .Values.folder }}')),
      ...files('old'),
      'old/a.yaml': configMap('settings', { from: 'old' }),
      'new/a.yaml': configMap('settings', { from: 'new' }),
    });
    const parent = preview.write({});
    for (const name of ['main', 'work']) {
      await run('git', ['clone', server.gitFolder(), name], { cwd: parent, env: preview.env });
    }
    cwd = path.join(parent, 'work');
    for (const [name, text] of Object.entries(files('new'))) fs.writeFileSync(path.join(cwd, name), text);

    const change = { actions: ['update'], before: { manifest: web('old') }, after: { manifest: web('new') } };
    const resource = { address: 'kubernetes_manifest.web', mode: 'managed', type: 'kubernetes_manifest', change };
    const plan = JSON.stringify({ format_version: '1.2', planned_values: {}, resource_changes: [resource] });
    const tools = {
      npx: 'exec "$@"',
      'cdktf-argocd': `exec '${process.execPath}' '${PROGRAM}' "$@"`,
      terraform: `case "$*" in *show*) echo '${plan}';; esac`,
    };
    env = { ...preview.env, ...preview.withTools(tools), TERRAFORM_BINARY_NAME: 'terraform' };
  });

  test.each(COMMANDS)('%s', async (command) => {
    const line = command.replace('https://git.example.com/gitops.git', server.gitUrl());
    const [code, text] = /--help|--version/.test(command)
      ? [0, /^Usage: |^\d+\.\d+\.\d+/]
      : command.includes(' render ')
        ? [0, /from: new/]
        : command.includes(' check ')
          ? [0, /^No findings in 1 object/m]
          : [1, /ConfigMap shop\/settings: changed/];
    expect(await attempt('sh', ['-c', line], { cwd, env })).toMatchObject({
      code,
      stdout: expect.stringMatching(text),
    });
  });
});
