// `cdktf-argocd wait`, which Terraform runs after it has written an object with `wait: true`.
import { CommandResult } from './result';
import { REQUEST_VARIABLE, WaitRequest } from '../../values/gate-request';
import { Cluster } from '../cluster/cluster';
import { millisecondsOf, readManifestText, readRequest } from '../cluster/request';
import { documentsIn, treeAt } from '../render/data';
import { Watcher } from '../wait/watcher';

export const DESCRIPTION = `Waits until an Application or an ApplicationSet has rolled out, and says why if it fails.
Terraform runs it for "wait: true", with its settings in ${REQUEST_VARIABLE}. It needs kubectl.

Exits 0 if the rollout succeeded, 1 if it failed or timed out, and 2 if it could not be watched.`;

export async function run(): Promise<CommandResult> {
  const request = readRequest<WaitRequest>();
  const { kind, namespace, name, provider, timeout, grace, ignoreChanges } = request;
  const settings = { ...request, graceMilliseconds: millisecondsOf('waitOptions.grace', grace) };
  const limit = millisecondsOf('the timeout', timeout);
  const text = readManifestText();
  const manifest = treeAt(provider.type === 'kubectl' ? documentsIn(text, 'yaml_body')[0] : JSON.parse(text));
  const failure = await Cluster.use(provider, (cluster) =>
    new Watcher(cluster, { kind, namespace, name }, settings, { manifest, ignoreChanges }).run(limit, timeout),
  );
  return failure === undefined ? { outcome: 'passed' } : { outcome: 'rejected', failure };
}
