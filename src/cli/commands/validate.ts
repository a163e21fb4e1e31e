// `cdktf-argocd validate`, which Terraform runs before it writes an application with `validate: true`.
import { CommandResult } from './result';
import { ValidateRequest } from '../../values/gate-request';
import { Tree } from '../../values/value';
import { Checker } from '../check/checker';
import { RenderedApplication } from '../check/judge';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { millisecondsOf, readManifestText, readRequest } from '../cluster/request';
import { asAuthored, Declared } from '../input/declared';
import { counted } from '../io/phrases';
import { ToolFailure } from '../io/tools';
import { Live, readArgoCds } from '../live/argo-cd';
import { prepareApplication } from '../render/application';
import { textAt } from '../render/data';
import { NotRendered, problemOf } from '../render/errors';
import { Entry, inventoriesOf } from '../render/inventory';
import { renderSafely, SecretTracer } from '../render/secret-tracing';
import { Context, Session, withSession } from '../render/session';

export const DESCRIPTION = `Terraform runs this before it writes an application that has "validate: true". It checks \
that the project exists, that the sources render, and that neither the project nor the cluster refuses a resource. To \
do the same by hand, run "cdktf-argocd check --live".

The exit code is 0 for a valid application, 1 for one that is not, and 2 for other trouble.`;

export async function run(): Promise<CommandResult> {
  const request = readRequest<ValidateRequest>();
  const { controlPlaneNamespace: argoNamespace, sensitive, skipChecks, warningsAsErrors } = request;
  const manifest: Tree = JSON.parse(readManifestText());
  const objects: Declared[] = [{ manifest, origin: '', sensitive, checks: { skipChecks, warningsAsErrors } }];
  const settings = { timeout: millisecondsOf('timeout', request.timeout), argoNamespace };

  return Cluster.use(request.provider, async (cluster) => {
    const name = textAt(manifest, 'spec', 'project') || 'default';
    const { isMissing, project, notes } = await findProject(cluster, argoNamespace, name);
    if (isMissing) {
      const problem = `there is no project ${JSON.stringify(name)} in the namespace ${argoNamespace}`;
      return reject(request, `${problem}; create it, or correct the name`);
    }
    const input = { objects: [...objects, ...(project ? [{ manifest: project, origin: '' }] : [])], stacks: [], notes };
    const live = await readArgoCds(input, [{ name: 'the cluster', cluster, objects: input.objects }], argoNamespace);
    const result = await withSession(settings, (session) => validate(request, live, session));
    const notChecked = live.notChecked.map((text) => `not checked: ${text}`);
    return { ...result, notes: [...notes, ...notChecked, ...(result.notes ?? [])] };
  });
}

async function validate(request: ValidateRequest, live: Live, session: Session): Promise<CommandResult> {
  const [inventory] = inventoriesOf([{ input: live.input, context: session.context() }]);
  const entries = [...inventory.entries.values()];
  const [entry] = entries;
  let application: RenderedApplication;
  try {
    application = await render(entry, inventory.contextOf(entry));
  } catch (error) {
    const { status, reason } = problemOf(error);
    const shown = new SecretTracer([entry]).secretsOf(entry.key).inMessage(reason);
    if (status === 'failed') return reject(request, shown);
    return { outcome: 'passed', notes: [`only the project of ${subjectOf(request)} was checked: ${shown}`] };
  }

  const checker = new Checker({ entries, applications: [application], liveOf: live.of });
  const findings = await checker.ofJudges(application).catch((error) => {
    throw new Error(checker.conceal(entry, error.message));
  });
  const [errors, warnings] = ['error', 'warning'].map((wanted) =>
    findings.filter(({ level }) => level === wanted).map(({ message, ruleId }) => `${message} [${ruleId}]`),
  );
  const notes = [
    ...session.notes,
    ...checker.notes,
    ...warnings.map((text) => `warning: ${subjectOf(request)}: ${text}`),
  ];
  if (errors.length > 0) return { ...reject(request, errors.join('\n')), notes };
  const output = `${subjectOf(request)} renders to ${counted(application.resources.length, 'resource')}\n`;
  return { outcome: 'passed', output, notes };
}

async function render(entry: Entry, context: Context): Promise<RenderedApplication> {
  const prepared = await prepareApplication(entry.manifest, context);
  const resources = await renderSafely(prepared).catch((error) => {
    const options = context.settings.otherKustomizeOptions?.join(' ');
    const mayNeedOptions = options && error instanceof ToolFailure && /^(kustomize|kubectl) /.test(error.message);
    throw mayNeedOptions ? new NotRendered(`Argo CD runs kustomize with ${options}, which is not done here`) : error;
  });
  return { entry, context, prepared, resources };
}

/** A team may be allowed to get its own project, and not to list them all. */
async function findProject(
  cluster: Cluster,
  namespace: string,
  name: string,
): Promise<{ isMissing: boolean; project?: Tree; notes: string[] }> {
  try {
    const project = await cluster.get<Tree>('appprojects.argoproj.io', namespace, name);
    return { isMissing: !project, project: project && asAuthored(project), notes: [] };
  } catch (error) {
    // A team that may write applications often may not read projects.
    if (!(error instanceof ClusterError) || !/forbidden/i.test(error.message)) throw error;
    return { isMissing: false, notes: [`the project was not checked: ${error.message}`] };
  }
}

function reject(request: ValidateRequest, reason: string): CommandResult {
  return { outcome: 'rejected', failure: `${subjectOf(request)} is not valid, and was not written: ${reason}` };
}

function subjectOf({ kind, namespace, name }: ValidateRequest): string {
  return `${kind} ${namespace}/${name}`;
}
