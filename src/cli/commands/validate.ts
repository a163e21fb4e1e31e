// `cdktf-argocd validate`, which Terraform runs before it writes an application with `validate: true`.
import { CommandResult } from './result';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { GateRequest } from '../../values/gate-request';
import { Tree } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { millisecondsOf, readManifestText, readRequest } from '../cluster/request';
import { applicationSpecOf } from '../input/spec';
import { ToolFailure } from '../io/tools';
import { prepareApplication } from '../render/application';
import { textAt } from '../render/data';
import { NotRendered, problemOf } from '../render/errors';
import { renderSafely, SecretTracer } from '../render/secret-tracing';
import { Settings, withSession } from '../render/session';
import { readBuildOptions } from '../render/sources/kustomize';

export const DESCRIPTION = `Terraform runs this before it writes an application that has "validate: true". It checks \
that the project exists, and that the sources render. To do the same by hand, run "cdktf-argocd render".

The exit code is 0 for a valid application, 1 for one that is not, and 2 for other trouble.`;

/** The fields that are read here. */
interface CustomResourceDefinition {
  readonly spec: { group: string; names: { kind: string }; versions: { name: string; served: boolean }[] };
}

export async function run(): Promise<CommandResult> {
  const request = readRequest<GateRequest>();
  const manifest: Tree = JSON.parse(readManifestText());
  const argoNamespace = request.controlPlaneNamespace;
  const settings = { timeout: millisecondsOf('timeout', request.timeout), argoNamespace };
  const subject = `${request.kind} ${request.namespace}/${request.name}`;

  const project = textAt(manifest, 'spec', 'project') || 'default';
  const { isMissing, notes } = await Cluster.use(request.provider, (cluster) =>
    findProject(cluster, argoNamespace, project),
  );
  const reject = (reason: string): CommandResult => ({
    outcome: 'rejected',
    notes,
    failure: `${subject} is not valid, and was not written: ${reason}`,
  });
  if (isMissing) {
    return reject(
      `there is no project ${JSON.stringify(project)} in the namespace ${argoNamespace}; create it, or correct the name`,
    );
  }
  try {
    const { length } = await renderFor(manifest, settings, request);
    const output = `${subject} renders to ${length} ${length === 1 ? 'resource' : 'resources'}\n`;
    return { outcome: 'passed', output, notes };
  } catch (error) {
    const { status, reason } = problemOf(error);
    const tracer = new SecretTracer([{ key: subject, manifest, sensitive: request.sensitive }]);
    const shown = tracer.secretsOf(subject).inMessage(reason);
    if (status === 'failed') return reject(shown);
    return { outcome: 'passed', notes: [...notes, `only the project of ${subject} was checked: ${shown}`] };
  }
}

async function findProject(
  cluster: Cluster,
  namespace: string,
  name: string,
): Promise<{ isMissing: boolean; notes: string[] }> {
  try {
    return { isMissing: (await cluster.get('appprojects.argoproj.io', namespace, name)) === undefined, notes: [] };
  } catch (error) {
    // A team that may write applications often may not read projects.
    if (!(error instanceof ClusterError) || !/forbidden/i.test(error.message)) throw error;
    return { isMissing: false, notes: [`the project was not checked: ${error.message}`] };
  }
}

/** Asking the cluster for what Argo CD knows is slow, so it is done only after a failure. */
async function renderFor(manifest: Tree, settings: Settings, { provider }: GateRequest): Promise<Tree[]> {
  const render = (more?: Partial<Settings>): Promise<Tree[]> =>
    withSession({ ...settings, ...more }, async (session) =>
      renderSafely(await prepareApplication(manifest, session.context())),
    );
  try {
    return await render();
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    if (/^(kustomize|kubectl) /.test(error.message)) {
      return render({
        kustomizeOptions: await Cluster.use(provider, (cluster) => buildOptionsOf(cluster, settings.argoNamespace)),
      });
    }
    // A chart may refuse to render without an API that the cluster has.
    const { server, name } = applicationSpecOf(manifest).destination ?? {};
    const isLocal = server === LOCAL_CLUSTER.server || name === LOCAL_CLUSTER.name;
    if (!isLocal || !error.message.includes('execution error')) throw error;
    return render({ apiVersions: await Cluster.use(provider, customApisOf) });
  }
}

/** None, for a user who may not read Argo CD's settings. */
async function buildOptionsOf(cluster: Cluster, namespace: string): Promise<string[]> {
  const settings = await cluster.get('configmaps', namespace, 'argocd-cm').catch(() => undefined);
  const { options, refused } = readBuildOptions(textAt(settings, 'data', 'kustomize.buildOptions'));
  if (refused) throw new NotRendered(`Argo CD runs kustomize with ${refused}, which is not done here`);
  return options;
}

/** None, for a user who may not list them. */
async function customApisOf(cluster: Cluster): Promise<string[]> {
  const definitions = await cluster
    .list<CustomResourceDefinition>('customresourcedefinitions', 'default')
    .catch(() => []);
  return definitions.flatMap(({ spec: { group, names, versions } }) =>
    versions
      .filter(({ served }) => served)
      .flatMap(({ name }) => [`${group}/${name}`, `${group}/${name}/${names.kind}`]),
  );
}
