import { REQUEST_VARIABLE, WaitRequest } from '../../values/gate-request';
import { Cluster } from '../cluster/cluster';
import { millisecondsOf, readRequest } from '../cluster/request';
import { Watcher } from '../wait/watcher';

export const HELP = `Usage: cdktf-argocd wait

Waits until an Application or an ApplicationSet has rolled out, and says why if it fails.
Terraform runs it for waitOptions.failFast, with its settings in ${REQUEST_VARIABLE}. It needs kubectl.

Exits 0 if the rollout succeeded, 1 if it failed or timed out, and 2 if it could not be watched.`;

export async function run(args: string[]): Promise<number> {
  if (args.length > 0) throw new Error(`wait takes no arguments\n\n${HELP}`);
  const request = readRequest<WaitRequest>();
  const { kind, namespace, name, provider, timeout, grace } = request;
  const settings = { ...request, graceMilliseconds: millisecondsOf('waitOptions.grace', grace) };
  const limit = millisecondsOf('the timeout', timeout);
  const failure = await Cluster.use(provider, (cluster) =>
    new Watcher(cluster, { kind, namespace, name }, settings).run(limit, timeout),
  );
  if (failure === undefined) return 0;
  console.error(`\nError: ${failure}`);
  return 1;
}
