// `cdktf-argocd check`
import { Command, InvalidArgumentError } from 'commander';
import { addLiveOptions, addPreviewOptions, LiveOptions, PATH_HELP, PreviewOptions, settingsOf } from './options';
import { CommandResult } from './result';
import { addSkipOption } from './skip-option';
import { parseVersion } from '../../argocd/version';
import { checkPath } from '../check/check-path';
import { CHECK_WRITERS } from '../check/formats';
import { ownClone } from '../check/own-clone';
import { CheckReport } from '../check/report';
import { isForAnotherTool } from '../input/load';
import { loadPaths } from '../input/paths';
import { Live, withLive } from '../live/argo-cd';
import { LocalFolders } from '../render/fetch/repositories';
import { inventoriesOf } from '../render/inventory';
import { checkFoldersUsed } from '../render/repository-use';
import { Session, withSession } from '../render/session';

const DESCRIPTION = `Finds the mistakes in Argo CD's objects, and in the resources that each application deploys.

The exit code is 0 if there is no error, 1 for errors, and 2 if anything failed to render.`;

interface Options extends PreviewOptions<keyof typeof CHECK_WRITERS>, LiveOptions {
  readonly skip?: string[];
  readonly strict?: boolean;
  readonly render: boolean;
  readonly argocdVersion?: string;
}

export function define(command: Command): void {
  addSkipOption(command)
    .description(DESCRIPTION)
    .argument('<PATH>', PATH_HELP)
    .option('--strict', 'exit with 1 for warnings too')
    .option('--no-render', "check only Argo CD's own objects, and fetch no source")
    .option('--argocd-version <VERSION>', 'the version of Argo CD, such as 3.1 (default: the newest)', toVersion);
  addLiveOptions(command, "read projects and settings from Argo CD's cluster, and ask it what it would refuse");
  addPreviewOptions(command, ['github']);
}

function toVersion(text: string): string {
  const version = parseVersion(text);
  if (!version) throw new InvalidArgumentError('It must be a version such as 3.1 or v3.1.2.');
  return version;
}

export async function run(start: string, options: Options): Promise<CommandResult> {
  const repo: LocalFolders = options.repo ?? new Map();
  const { input, clone } = await withSession(settingsOf(options, []), async (session) => ({
    input: (await loadPaths([{ start, folders: repo }], options.values ?? [], session))[0],
    clone: await ownClone(start, session),
  }));
  const hasFailed = input.unread?.some(
    ({ problem, findings = [] }) => problem.status === 'failed' || findings.some(({ rule }) => !isForAnotherTool(rule)),
  );
  if (input.objects.length === 0 && !hasFailed) {
    const reasons = (input.unread ?? []).map(({ origin, problem }) => `${origin} is not checked: ${problem.reason}`);
    return { outcome: 'trouble', notes: [...input.notes, ...reasons, `there is no object of Argo CD in ${start}`] };
  }

  // Unlike a folder of --repo, the clone need not be used.
  const repositories = [...(input.repositories ?? []), ...[...clone.keys()].filter((key) => !repo.has(key))];
  const folders = new Map([...clone, ...repo]);
  return withSession(settingsOf(options, [input]), (session) => {
    if (!options.live) return check({ input: { ...input, repositories } }, folders, session, options);
    const settings = { context: options.context, tools: session.tools, argoNamespace: options.argocdNamespace };
    return withLive({ ...input, repositories }, settings, (live) => check(live, folders, session, options));
  });
}

async function check(
  { input, of: liveOf, notChecked = [], notes: liveNotes = [] }: Pick<Live, 'input'> & Partial<Live>,
  folders: LocalFolders,
  session: Session,
  options: Options,
): Promise<CommandResult> {
  const { app: apps = [], jobs, render, skip } = options;
  const [inventory] = inventoriesOf([{ input, context: session.context(folders) }]);
  const assumptions = { version: options.argocdVersion, controlPlaneNamespace: options.argocdNamespace };
  const { report, notes } = await checkPath(inventory, { apps, jobs, render, skip, assumptions, liveOf, notChecked });
  const isComplete = apps.length === 0 && report.problems.length === 0;
  return {
    outcome: outcomeOf(report, options),
    output: CHECK_WRITERS[options.format](report),
    notes: [
      ...input.notes,
      ...liveNotes,
      ...(render ? checkFoldersUsed([inventory], isComplete) : []),
      ...session.notes,
      ...(await session.helmNotes.lines(input.objects)),
      ...notes,
    ],
  };
}

function outcomeOf(
  { summary: { errors, warnings, failed } }: CheckReport,
  { strict }: Options,
): CommandResult['outcome'] {
  if (failed) return 'trouble';
  return errors || (strict && warnings) ? 'rejected' : 'passed';
}
