// `cdktf-argocd render`
import { Command } from 'commander';
import { addPreviewOptions, Format, PATH_HELP, PreviewOptions, settingsOf } from './options';
import { CommandResult } from './result';
import { writeYaml } from '../../yaml/writer';
import { loadPaths } from '../input/paths';
import { codeBlock, fold } from '../io/markdown';
import { indented, oneLine, printable, toJson } from '../io/terminal';
import { hasResources, inventoriesOf } from '../render/inventory';
import { labelWithParent, withPlainName } from '../render/names';
import { renderAll, Rendered } from '../render/render-all';
import { checkFoldersUsed } from '../render/repository-use';
import { withSession } from '../render/session';

const DESCRIPTION = `Prints the Kubernetes resources that each application deploys.

The exit code is 2 if anything failed, and else 0.`;

interface Options extends PreviewOptions {
  readonly showSecrets?: boolean;
}

export function define(command: Command): void {
  addPreviewOptions(command)
    .description(DESCRIPTION)
    .argument('<PATH>', PATH_HELP)
    .option('--show-secrets', 'print the values of Secrets and of sensitive applications');
}

export async function run(start: string, options: Options): Promise<CommandResult> {
  const [input] = await withSession(settingsOf(options, []), (session) =>
    loadPaths([{ start, folders: options.repo }], options.values ?? [], session),
  );
  const unread = (input.unread ?? []).map(({ kind, origin, problem }): Rendered => ({
    kind,
    name: origin,
    ...problem,
    resources: [],
  }));
  if (!input.objects.some(hasResources)) {
    const notes = [
      ...input.notes,
      ...problemsIn(unread),
      `there is no ${unread.length ? 'other ' : ''}Application or ApplicationSet in ${start}`,
    ];
    return { outcome: 'trouble', notes };
  }

  const { jobs, app: apps = [], showSecrets = false } = options;
  const [rendered, notes] = await withSession(settingsOf(options, [input]), async (session) => {
    const [inventory] = inventoriesOf([{ input, context: session.context(options.repo) }]);
    const all = await renderAll(inventory, { jobs, apps, showSecrets });
    const isComplete = apps.length === 0 && ![...unread, ...all].some(({ status }) => status === 'failed');
    const helmNotes = await session.helmNotes.lines(input.objects);
    return [all, [...checkFoldersUsed([inventory], isComplete), ...session.notes, ...helmNotes]];
  });
  // An application may have rendered a chart that was passed over, so such a folder gets only a note.
  const results = [...unread.filter(({ kind, status }) => kind === 'File' || status === 'failed'), ...rendered];
  return {
    outcome: results.some(({ status }) => status === 'failed') ? 'trouble' : 'passed',
    output: WRITERS[options.format](results),
    notes: [...input.notes, ...notes, ...problemsIn([...unread, ...rendered])],
  };
}

function problemsIn(results: Rendered[]): string[] {
  return results.filter(({ reason }) => reason).map((result) => `${titleOf(result)}: ${result.reason}`);
}

const WRITERS: Record<Format, (results: Rendered[]) => string> = {
  text: (results) =>
    results
      .map(
        (result) =>
          `# ${oneLine(titleOf(result))}\n${result.reason ? `${indented(result.reason, '#   ')}\n` : yamlOf(result)}`,
      )
      .join(''),
  markdown: (results) =>
    results
      .map((result) => `${fold(titleOf(result), codeBlock(result.reason ?? yamlOf(result), 'yaml'))}\n\n`)
      .join(''),
  json: (results) => toJson({ applications: results.map(withPlainName) }),
};

function titleOf({ kind, name, parent, status }: Rendered): string {
  return `${kind} ${labelWithParent(name, parent)}${{ rendered: '', failed: ' failed', 'not-rendered': ' is not rendered' }[status]}`;
}

/** The writer puts any text with an unprintable character in double quotes, where an escape means that character. */
function yamlOf({ resources }: Rendered): string {
  return resources.map((resource) => `---\n${printable(writeYaml(resource))}`).join('');
}
