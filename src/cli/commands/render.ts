// `cdktf-argocd render`
import { Command } from 'commander';
import { addPreviewOptions, Format, PreviewOptions, settingsOf } from './options';
import { CommandResult } from './result';
import { writeYaml } from '../../yaml/writer';
import { InputLoader } from '../input/load';
import { codeBlock, fold } from '../io/markdown';
import { indented, oneLine, printable } from '../io/terminal';
import { hasResources, inventoriesOf } from '../render/inventory';
import { renderAll, Rendered } from '../render/render-all';
import { withSession } from '../render/session';

const DESCRIPTION = `Prints the Kubernetes resources that each application deploys.

The exit code is 2 if anything failed, and else 0.`;

interface Options extends PreviewOptions {
  readonly showSecrets?: boolean;
}

export function define(command: Command): void {
  addPreviewOptions(command)
    .description(DESCRIPTION)
    .argument('<PATH>', "a cdktf.out, a stack's folder, or YAML files")
    .option('--show-secrets', 'print the values of Secrets and of sensitive applications');
}

export async function run(start: string, options: Options): Promise<CommandResult> {
  const input = new InputLoader().load(start);
  if (!input.objects.some(hasResources)) {
    return { outcome: 'trouble', notes: [...input.notes, `there is no Application or ApplicationSet in ${start}`] };
  }

  const { jobs, app: apps = [], showSecrets = false } = options;
  const results = await withSession(settingsOf(options, [input]), (session) => {
    const [inventory] = inventoriesOf([{ input, context: session.context(options.repo) }]);
    return renderAll(inventory, { jobs, apps, showSecrets });
  });
  const problems = results.filter(({ reason }) => reason).map((result) => `${titleOf(result)}: ${result.reason}`);
  return {
    outcome: results.some(({ status }) => status === 'failed') ? 'trouble' : 'passed',
    output: WRITERS[options.format](results),
    notes: [...input.notes, ...problems],
  };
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
  json: (results) => `${printable(JSON.stringify({ applications: results }, null, 2))}\n`,
};

function titleOf({ kind, name, parent, status }: Rendered): string {
  return `${kind} ${name}${parent ? `, from ${parent}` : ''}${{ rendered: '', failed: ' failed', 'not-rendered': ' is not rendered' }[status]}`;
}

/** The writer puts any text with an unprintable character in double quotes, where an escape means that character. */
function yamlOf({ resources }: Rendered): string {
  return resources.map((resource) => `---\n${printable(writeYaml(resource))}`).join('');
}
