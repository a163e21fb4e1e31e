import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { parse } from 'yaml';
import { Example } from '../../support/example';
import { isolatedEnv, ROOT } from '../../support/programs';
import { run } from '../../support/run';

const parent = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-examples-'));
afterAll(() => fs.rmSync(parent, { recursive: true, force: true }));
const env = { ...isolatedEnv(parent), CDKTF_OUTDIR: 'cdktf.out' };
const tool = ({ folder }: Example, name: string, ...args: string[]) =>
  run(path.join(ROOT, 'node_modules/.bin', name), args, { cwd: folder, env });

test("the team's example synthesizes with no warning, and passes its own tests", async () => {
  const example = new Example('team', parent, env);
  await tool(example, 'ts-node', 'main.ts');
  expect(Object.keys(JSON.parse(example.read('cdk.tf.json')).resource.kubectl_manifest)).toEqual([
    'application_cart',
    'application_web',
    'appproject_shop',
  ]);
  const config = { rootDir: '.', transform: { '\\.ts$': ['ts-jest', { tsconfig: '../tsconfig.json' }] } };
  expect((await tool(example, 'jest', '--config', JSON.stringify(config))).output).toMatch(/Tests: +4 passed, 4 total/);
});

test('the GitOps example writes its folder, and leaves only the root to Terraform', async () => {
  const example = new Example('gitops', parent, env);
  await tool(example, 'ts-node', 'main.ts');
  const apps = path.join(example.folder, 'apps');
  expect(fs.readdirSync(apps).map((name) => parse(fs.readFileSync(path.join(apps, name), 'utf8')).kind)).toEqual([
    'Application',
    'ApplicationSet',
    'AppProject',
  ]);
  expect(Object.keys(JSON.parse(example.read('cdk.tf.json')).resource.kubernetes_manifest)).toEqual([
    'application_root',
  ]);
  expect(
    JSON.parse(fs.readFileSync(path.join(example.folder, 'cdktf.out/manifest.json'), 'utf8')).stacks.gitops.annotations,
  ).toEqual([]);
});
