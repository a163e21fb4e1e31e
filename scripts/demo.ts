// Synthesizes an example and, where the programs can be had, deploys another to a throwaway control plane, previews
// an upgrade, and catches a Helm value that does nothing and an edit by hand.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { ControlPlane } from '../test/support/control-plane';
import { Controller } from '../test/support/controller';
import { Example } from '../test/support/example';
import { LiveArgoCd } from '../test/support/live-argo-cd';
import { installPrograms, isolatedEnv, liveObstacle, obstacle, ROOT } from '../test/support/programs';
import { RepositoryServer } from '../test/support/repository-server';
import { attempt, run, RunOptions, until } from '../test/support/run';
import { PROGRAM } from '../test/support/watcher';
import { publishWebChart, webApplication } from '../test/support/web-chart';

const heading = (text: string) => console.log(`\n== ${text}\n`);
const show = (object: object) => console.log(stringify(object, { lineWidth: 0 }));

/** Runs the app itself, as `cdktf synth` does, because the CLI does not start without Terraform. */
async function synthesize() {
  heading('Synthesizing examples/helm');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-demo-'));
  try {
    const env = isolatedEnv(folder);
    const example = new Example('helm', folder, env);
    await run(path.join(ROOT, 'node_modules/.bin/ts-node'), ['main.ts'], { cwd: example.folder, env });
    show(JSON.parse(example.read('cdk.tf.json')).resource.kubernetes_manifest.application_podinfo.manifest);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** The lines of the watcher and of Terraform's result, from the output of `cdktf deploy`. */
function summarize(output: string) {
  console.log(output.match(/(?<=\(local-exec\): )(?!Executing).+|Apply complete.*/g)?.join('\n') ?? output);
}

/** Prints a run of the program. Each one here has something to find, and so must end with 1. */
async function showFinding(args: string[], options: RunOptions) {
  console.log(`$ cdktf-argocd ${args.join(' ')}\n`);
  const { code, output } = await attempt(process.execPath, [PROGRAM, ...args], options);
  console.log(output);
  if (code !== 1) throw new Error(`${args[0]} ended with ${code}, and not with 1`);
}

async function catchDeadValue({ folder, env }: ControlPlane, repositories: RepositoryServer) {
  heading('A misspelled Helm value, in plain YAML and with no cluster');
  const text = stringify(webApplication({ repositories }, 'web', { values: { replcias: 3 } }));
  fs.writeFileSync(path.join(folder, 'web.yaml'), text);
  console.log(text);
  await showFinding(['check', 'web.yaml', '--strict'], { cwd: folder, env });
}

async function catchHandEdit(plane: ControlPlane, options: RunOptions) {
  heading("Someone sets the chart's version to 2.0.0 by hand, as Argo CD's UI does");
  await plane.patch('web', { spec: { source: { targetRevision: '2.0.0' } } });
  await until('the edit to roll out', async () => {
    const { operationState, sync, health } = (await plane.get('web')).status;
    const isSynced = operationState?.syncResult?.source.targetRevision === '2.0.0' && sync.status === 'Synced';
    return isSynced && operationState.phase === 'Succeeded' && health.status === 'Healthy';
  });
  await showFinding(['status', 'cdktf.out'], options);
  heading('The code has not changed, and yet the next deploy is a downgrade');
  await showFinding(['diff', '--plan', 'cdktf.out'], options);
}

/** Deploys examples/waiting, and runs the program on it. Only a real Argo CD can fail a rollout or make a workload. */
async function tour(plane: ControlPlane, repositories: RepositoryServer, isLive: boolean) {
  await publishWebChart({ repositories });
  const env = { ...plane.env, TF_VAR_repository: repositories.helmUrl() };
  const example = new Example('waiting', plane.folder, env);
  await example.cdktf('synth');
  const deploy = (version: string) =>
    example.cdktf('deploy', '--auto-approve', '--skip-synth', '--var', `chart_version=${version}`);

  if (isLive) {
    heading('cdktf deploy of examples/waiting, with a chart version that does not exist');
    summarize(await deploy('9.9.9').catch((error) => error.message));
  }
  heading('cdktf deploy of examples/waiting, with version 1.0.0');
  summarize(await deploy('1.0.0'));
  if (isLive) console.log('What was destroyed is the failed wait, which is nothing in the cluster.');
  heading('The live Application');
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, finalizers },
    spec,
  } = await plane.get('web');
  show({ apiVersion, kind, metadata: { name, namespace, finalizers }, spec });
  if (isLive) {
    heading('The workload that Argo CD made (there is no node, so it has no replicas)');
    console.log((await plane.kubectl(['get', 'deployments,services,configmaps', '--namespace=web'])).stdout);
  }

  heading('What an upgrade to 2.0.0 would do');
  const cwd = example.folder;
  await showFinding(['diff', '--plan', 'cdktf.out'], { cwd, env: { ...env, TF_VAR_chart_version: '2.0.0' } });
  await catchDeadValue(plane, repositories);
  await catchHandEdit(plane, { cwd, env });
}

async function withArgoCd() {
  heading('Starting etcd, kube-apiserver, Argo CD and a Helm repository');
  const argo = new LiveArgoCd();
  try {
    await argo.start();
    await tour(argo.plane, argo.repositories, true);
  } finally {
    await argo.stop();
  }
}

async function withStandIn() {
  heading('Starting etcd, kube-apiserver, a Helm repository and a stand-in for Argo CD');
  console.log(`A real Argo CD would show more, but ${liveObstacle()}.`);
  const plane = new ControlPlane();
  const controller = new Controller(plane);
  const repositories = new RepositoryServer();
  try {
    await plane.start();
    await controller.start();
    await tour(plane, await repositories.start(plane.folder, plane.env), false);
  } finally {
    repositories.stop();
    await controller.stop().finally(() => plane.stop());
  }
}

async function main() {
  await synthesize();
  installPrograms();
  const reason = obstacle();
  if (reason) console.log(`Not deploying: ${reason}.`);
  else await (liveObstacle() ? withStandIn() : withArgoCd());
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
