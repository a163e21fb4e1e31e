// The time, the memory and the requests of `status` on a large fleet. It runs against an API server whose applications
// have a status of the size that Argo CD gives them.
import { deepStrictEqual } from 'node:assert';
import pMap from 'p-map';
import { parse } from 'yaml';
import { writeFleet } from './fleet';
import { atMost, measure, PRINT_PEAK } from './measure';
import { ArgoApplication } from '../../src';
import { chart } from '../../test/support/apps';
import { ControlPlane } from '../../test/support/control-plane';
import { PROGRAM } from '../../test/support/preview';
import { installPrograms, obstacle } from '../../test/support/programs';
import { attempt } from '../../test/support/run';
import { deployment, withStatus } from '../../test/support/status';

const FEW = 100;
const MANY = 1000;
/** Of so many applications, one is Degraded and one has been edited. */
const TROUBLE_EVERY = 20;
const MORE_RESOURCES = 9;
const SYNCS_IN_HISTORY = 10;

const indexesTo = (count: number) => Array.from({ length: count }, (_, index) => index);

function propsOf(index: number) {
  const name = `web-${index}`;
  const values = { replicaCount: 1 + (index % 3), image: { tag: '1.0' }, podLabels: { app: name } };
  return {
    name,
    source: chart('1.0.0', { values }),
    destination: { namespace: name },
    syncPolicy: { automated: { prune: true } },
  };
}

export async function benchStatus(folder: string) {
  installPrograms();
  if (obstacle()) throw new Error(`cannot measure status: ${obstacle()}`);
  const plane = new ControlPlane();
  try {
    await plane.start({ rbac: true });
    await pMap(indexesTo(MANY), (index) => deploy(plane, index), { concurrency: 8 });
    const resources = '--resource=applications.argoproj.io,deployments.apps';
    await plane.kubectl(['create', 'clusterrole', 'status', '--verb=list', resources]);
    await plane.kubectl(['create', 'clusterrolebinding', 'status', '--clusterrole=status', '--user=guest']);

    const env = { ...plane.env, KUBECONFIG: plane.guestKubeconfig(), GOGC: undefined, GOMAXPROCS: undefined };
    const status = async (start: string) =>
      (await attempt(process.execPath, [PRINT_PEAK, PROGRAM, 'status', start], { env })).output;
    const [few, many] = [FEW, MANY].map((count) => writeFleet(folder, indexesTo(count).map(propsOf), env.KUBECONFIG));

    console.log(`The status of ${MANY} applications`);
    const costs = await measure(
      { 'status of a stack': () => status(many.stack), 'status of YAML': () => status(many.yaml) },
      (output) => checkOutput(output, MANY),
    );
    for (const [name, { seconds, megabytes }] of Object.entries(costs)) {
      atMost(`seconds for the ${name}`, seconds, 3);
      atMost(`peak megabytes for the ${name}`, megabytes, 300);
    }

    const requestsFor = async (start: string, count: number) => {
      const before = plane.guestRequests().length;
      checkOutput(await status(start), count);
      const requests = plane.guestRequests().slice(before);
      return requests.filter(({ requestURI }) => !/[?&]continue=[^&]/.test(requestURI)).length;
    };
    const requests = await requestsFor(many.stack, MANY);
    atMost(`requests but for further pages, against ${FEW} applications`, requests, await requestsFor(few.stack, FEW));
  } finally {
    await plane.stop();
  }
}

function checkOutput(output: string, count: number) {
  const found = [/ ok$/gm, /ProgressDeadlineExceeded/g, /by argocd-server/g].map((one) => output.match(one)?.length);
  const troubled = count / TROUBLE_EVERY;
  deepStrictEqual(found, [count - 2 * troubled, troubled, troubled], output.slice(-2000));
}

async function deploy(plane: ControlPlane, index: number) {
  const props = propsOf(index);
  const isDegraded = index % TROUBLE_EVERY === 0;
  const application = withStatus(parse(ArgoApplication.renderYaml(props)), isDegraded ? 'Degraded' : 'Healthy');
  const { resources, operationState } = application.status;
  const { revision, source } = operationState.syncResult;
  resources.push(
    ...indexesTo(MORE_RESOURCES).map((at) => ({ ...resources[0], group: '', kind: 'ConfigMap', name: `map-${at}` })),
  );
  const deployedAt = operationState.finishedAt;
  application.status.history = indexesTo(SYNCS_IN_HISTORY).map((id) => ({ id, revision, source, deployedAt }));
  await plane.create(application, 'Terraform');

  if (index % TROUBLE_EVERY === 1) await plane.patch(props.name, { spec: { project: 'other' } });
  if (!isDegraded) return;
  await plane.addNamespace(props.name);
  await deployment(plane, props.name);
}
