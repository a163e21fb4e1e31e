// How soon a deploy that waits ends after Argo CD's verdict, and what its watcher costs. It needs a real Argo CD,
// and Linux.
import * as fs from 'node:fs';
import { atMost, median, verdict } from './measure';
import { ArgoApplication, Source } from '../../src';
import { LiveArgoCd } from '../../test/support/live-argo-cd';
import { installPrograms, liveObstacle } from '../../test/support/programs';
import { sleep } from '../../test/support/run';
import { startWatcher } from '../../test/support/watcher';
import { publishWebChart, webApplication } from '../../test/support/web-chart';
import { BackendName, BACKENDS, Declare, Workspace } from '../../test/support/workspace';

const GRACE_SECONDS = 5;
const TICKS_PER_SECOND = 100;

function applications(argo: LiveArgoCd, names: string[], targetRevision: string): Declare {
  return (stack, provider) =>
    names.map(
      (name) =>
        new ArgoApplication(stack, name, {
          provider,
          source: Source.helm({ repoUrl: argo.repositories.helmUrl(), chart: 'web', targetRevision }),
          destination: { namespace: 'default' },
          syncPolicy: { automated: {} },
          wait: true,
          waitOptions: { grace: `${GRACE_SECONDS}s` },
        }),
    );
}

/** The seconds from when the Application first shows the outcome until Terraform has ended. */
async function measureDelays(argo: LiveArgoCd, backend: BackendName) {
  const name = `web-${backend}`;
  const workspace = new Workspace(argo.plane, { backend });
  await workspace.deploy(applications(argo, [name], '1.0.0'));

  async function delay(version: string, code: number, hasOutcome: (status: any) => unknown) {
    workspace.synth(applications(argo, [name], version));
    const shown = argo.until(
      name,
      ({ status }) => status.sync.comparedTo.source.targetRevision === version && hasOutcome(status),
    );
    const [shownAt, result] = await Promise.all([shown.then(() => performance.now()), workspace.attempt('apply')]);
    if (result.code !== code) throw new Error(`the deploy of ${version} ended with ${result.code}:\n${result.output}`);
    return (performance.now() - shownAt) / 1000;
  }
  const isHealthy = ({ sync, health, operationState }: any) =>
    sync.status === 'Synced' && health.status === 'Healthy' && operationState?.phase === 'Succeeded';
  const [successes, failures]: number[][] = [[], []];
  for (const version of ['2.0.0', '1.0.0', '2.0.0']) {
    failures.push(await delay('9.9.9', 1, ({ conditions }) => conditions));
    successes.push(await delay(version, 0, isHealthy));
  }
  atMost(`seconds from Healthy to the end of the deploy, on ${backend}`, median(successes), 3);
  atMost(
    `seconds beyond grace from an error to the end of the deploy, on ${backend}`,
    median(failures) - GRACE_SECONDS,
    3,
  );
}

/**
 * What a process and its children use. The memory is their proportional set size, which counts the pages of a shared
 * program once.
 */
function usageOf(pid: number): { seconds: number; megabytes: number } {
  const read = (file: string) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  try {
    // utime, stime, and the same for the children that have ended.
    const ticks = read('stat')
      .split(') ')[1]
      .split(' ')
      .slice(11, 15)
      .reduce((sum, field) => sum + Number(field), 0);
    const own = {
      seconds: ticks / TICKS_PER_SECOND,
      megabytes: Number(/^Pss: +(\d+)/m.exec(read('smaps_rollup'))![1]) / 1024,
    };
    const children = read(`task/${pid}/children`)
      .split(' ')
      .filter(Boolean)
      .map((child) => usageOf(Number(child)));
    return children.reduce(
      (sum, child) => ({ seconds: sum.seconds + child.seconds, megabytes: sum.megabytes + child.megabytes }),
      own,
    );
  } catch {
    // It has just ended.
    return { seconds: 0, megabytes: 0 };
  }
}

/**
 * The first minute of the busiest state: an error within its grace period, during which the watcher keeps asking for
 * refreshes.
 */
async function measureWatcher(argo: LiveArgoCd) {
  await argo.plane.create(webApplication(argo, 'cost', { version: '9.9.9' }));
  const watcher = startWatcher(argo.plane, 'cost', { grace: '10m' }, { GOGC: undefined, GOMAXPROCS: undefined });
  const samples = [];
  for (const end = performance.now() + 60_000; performance.now() < end; await sleep(50)) {
    samples.push(usageOf(watcher.child.pid!));
  }
  if (!watcher.child.kill()) throw new Error(`the watcher ended early:\n${(await watcher.result).output}`);
  await watcher.result;
  atMost('peak MB of a watcher with its kubectl', Math.max(...samples.map(({ megabytes }) => megabytes)), 100);
  atMost('CPU seconds of a watcher with its kubectl, in a minute', samples.at(-1)!.seconds, 2);
}

async function measureForty(argo: LiveArgoCd) {
  const names = Array.from({ length: 40 }, (_, index) => `many-${index}`);
  const workspace = await new Workspace(argo.plane, { backend: 'kubectl' })
    .synth(applications(argo, names, '1.0.0'))
    .init();
  const start = performance.now();
  const { code, output } = await workspace.attempt('apply', '-parallelism=40');
  const rolledOut = names.filter((name) => output.includes(`${name}: Synced and Healthy`)).length;
  verdict(
    `seconds for 40 waited applications at once, of which ${rolledOut} rolled out`,
    (performance.now() - start) / 1000,
    code === 0 && rolledOut === names.length,
    'all roll out',
  );
}

export async function benchWait() {
  installPrograms();
  if (liveObstacle()) return console.log(`Not measuring waits: ${liveObstacle()}.`);
  const argo = new LiveArgoCd();
  try {
    await argo.start();
    await publishWebChart(argo);
    for (const backend of BACKENDS) await measureDelays(argo, backend);
    await measureWatcher(argo);
    await measureForty(argo);
  } finally {
    await argo.stop();
  }
}
