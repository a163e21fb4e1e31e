// `cdktf-argocd render`
import { parseArgs } from 'node:util';
import { Format, OPTIONS, OPTIONS_HELP, readOptions } from './options';
import { writeYaml } from '../../yaml/writer';
import { InputLoader } from '../input/load';
import { codeBlock, fold } from '../io/markdown';
import { indented, note, oneLine, printable, withSafeErrors } from '../io/terminal';
import { inventoriesOf, isFollowed } from '../render/inventory';
import { renderAll, Rendered } from '../render/render-all';
import { withSession } from '../render/session';

export const HELP = `Usage: cdktf-argocd render PATH [OPTIONS]

Prints the Kubernetes resources that each application deploys. PATH is a cdktf.out, a stack's folder, or YAML files.

${OPTIONS_HELP}
  --show-secrets            print the values of Secrets and of sensitive applications

The exit code is 2 if anything failed, and else 0.`;

export const run = withSafeErrors(async (args) => {
  const { values, positionals } = parseArgs({
    args,
    options: { ...OPTIONS, 'show-secrets': { type: 'boolean' } },
    allowPositionals: true,
  });
  const options = readOptions(values);
  if (positionals.length !== 1) throw new Error(`render needs one PATH\n\n${HELP}`);
  const input = new InputLoader().load(positionals[0]);
  input.notes.forEach(note);
  if (!input.objects.some(({ manifest }) => isFollowed(manifest))) {
    throw new Error(`there is no Application or ApplicationSet in ${positionals[0]}`);
  }

  const results = await withSession(options.settings([input]), (session) => {
    const [inventory] = inventoriesOf([{ input, context: session.context(options.folders) }]);
    return renderAll(inventory, { ...options, showSecrets: Boolean(values['show-secrets']) });
  });
  process.stdout.write(WRITERS[options.format](results));
  for (const result of results) if (result.reason) note(`${titleOf(result)}: ${result.reason}`);
  return results.some(({ status }) => status === 'failed') ? 2 : 0;
});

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
