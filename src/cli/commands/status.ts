// `cdktf-argocd status`
import { Command, Option } from 'commander';
import { addContextOption, addFolder, addName, LiveOptions, PATH_HELP, PreviewOptions } from './options';
import { CommandResult } from './result';
import { maskMessage } from '../../findings/secrets';
import { findArgoNamespace } from '../input/declared';
import { loadPaths } from '../input/paths';
import { toJson } from '../io/terminal';
import { Entry, inventoriesOf, isChosen, isFollowed } from '../render/inventory';
import { Settings, withSession } from '../render/session';
import { isWrong } from '../status/report';
import { statusOf } from '../status/status';
import { formatText } from '../status/text';
import { withDeployedTokens } from '../status/tokens';

const DESCRIPTION = `Prints a row for each object, with its sync status, its health and the reason for any trouble,
and then each field in which the cluster differs from PATH, with who wrote it. It only reads, and needs kubectl.

The exit code is 0 if all is as declared, Synced and Healthy, 1 if not, and 2 if something could not be read.`;

/** For each run of Helm, Kustomize or Terraform that reading the PATH may need. */
const TOOL_MILLISECONDS = 5 * 60_000;

const WRITERS = {
  text: formatText,
  json: toJson,
};

interface Options extends Pick<PreviewOptions, 'app' | 'values' | 'repo' | 'argocdNamespace'>, LiveOptions {
  readonly format: keyof typeof WRITERS;
  readonly skipSecrets?: boolean;
}

export function define(command: Command): void {
  addContextOption(command)
    .description(DESCRIPTION)
    .argument('<PATH>', PATH_HELP)
    .option('--app <NAME>', 'only this application or set of PATH; can be repeated', addName)
    .option('--skip-secrets', 'leave out repositories and clusters, so that no right to read Secrets is needed')
    .addOption(new Option('--format <FORMAT>').choices(Object.keys(WRITERS)).default('text'))
    .option('--values <FILE>', 'a values file for a PATH that is a chart; can be repeated', addName)
    .option('--repo <URL=DIR>', "read a chart's dependency or a remote base from a local folder", addFolder)
    .option('--argocd-namespace <NAME>', 'the namespace that Argo CD runs in (default: taken from the objects)');
}

export async function run(start: string, options: Options): Promise<CommandResult> {
  const settingsFor = (namespace: string): Settings => ({
    timeout: TOOL_MILLISECONDS,
    argoNamespace: options.argocdNamespace ?? namespace,
  });
  const input = await withSession(settingsFor(findArgoNamespace([])), async (session) => {
    const [declared] = await loadPaths([{ start, folders: options.repo }], options.values ?? [], session);
    return withDeployedTokens(declared, session.tools);
  });
  const unread = (input.unread ?? []).map(({ origin, problem }) => ({
    ...problem,
    text: `${origin} is not checked: ${problem.reason}`,
  }));

  return withSession(settingsFor(findArgoNamespace(input.objects)), async (session) => {
    const [inventory] = inventoriesOf([{ input, context: session.context(options.repo) }]);
    const entries = chosen([...inventory.entries.values()], options);
    const report = await statusOf(entries, { context: options.context, tools: session.tools });
    const absent = (options.app ?? []).filter((app) => !entries.some((entry) => isChosen(entry, [app])));
    const errors = [
      ...unread.filter(({ status }) => status === 'failed').map(({ text }) => text),
      ...absent.map((app) => `${start} declares no application or set named ${JSON.stringify(app)}`),
      ...report.errors,
    ];
    if (errors.length === 0 && report.objects.every(({ state }) => state === 'not-checked')) {
      errors.push(`there is no object of Argo CD's to check in ${start}`);
    }
    return {
      outcome: errors.length > 0 ? 'trouble' : report.objects.some(isWrong) ? 'rejected' : 'passed',
      output: WRITERS[options.format]({ ...report, errors: errors.map(maskMessage) }),
      notes: [...input.notes, ...unread.map(({ text }) => text), ...errors],
    };
  });
}

function chosen(entries: Entry[], { app: apps, skipSecrets }: Options): Entry[] {
  if (apps) return entries.filter((entry) => isFollowed(entry.manifest) && isChosen(entry, apps));
  return entries.filter(({ kind }) => !skipSecrets || kind !== 'Secret');
}
