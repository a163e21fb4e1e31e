// `cdktf-argocd diff`
import { parseArgs } from 'node:util';
import { CommonOptions, Format, OPTIONS, OPTIONS_HELP, readFolders, readOptions } from './options';
import { toComment } from '../diff/comment';
import { Comparison } from '../diff/compare';
import { Report, toReport } from '../diff/report';
import { toText } from '../diff/text';
import { Input } from '../input/declared';
import { InputLoader } from '../input/load';
import { loadPlan } from '../input/plan';
import { note, printable, withSafeErrors } from '../io/terminal';
import { isClone, LocalFolders } from '../render/fetch/repositories';
import { inventoriesOf } from '../render/inventory';
import { withSession } from '../render/session';

export const HELP = `Usage: cdktf-argocd diff OLD NEW [OPTIONS]
       cdktf-argocd diff --plan PLAN [OPTIONS]

Shows what a change does to the resources that Argo CD deploys. OLD and NEW are each a cdktf.out, a stack's folder, or YAML files.
PLAN is a cdktf.out or a stack's folder, in which the plan is run, or the output of "terraform show -json" in a file or as "-".

${OPTIONS_HELP}
  --old-repo URL=DIR        the folder for the old side (default: the commits of the --repo clone)

The exit code is 0 for no change, 1 for changes or something that is not rendered, and 2 if anything failed.`;

/** A plan takes much longer than a chart. */
const LEAST_PLAN_TIMEOUT = 60 * 60_000;

const WRITERS: Record<Format, (report: Report) => string> = {
  text: (report) => toText(report, Boolean(process.stdout.isTTY && process.stdout.hasColors())),
  markdown: toComment,
  json: (report) => `${printable(JSON.stringify(report, null, 2))}\n`,
};

export const run = withSafeErrors(async (args) => {
  const own = { plan: { type: 'string' }, 'old-repo': { type: 'string', multiple: true } } as const;
  const { values, positionals } = parseArgs({ args, options: { ...OPTIONS, ...own }, allowPositionals: true });
  const options = readOptions(values);
  if (positionals.length !== (values.plan === undefined ? 2 : 0)) {
    throw new Error(`diff needs OLD and NEW, or --plan PLAN\n\n${HELP}`);
  }
  const folders = [oldFolders(options.folders, readFolders('--old-repo', values['old-repo'])), options.folders];
  const inputs = await loadSides(values.plan, positionals, options);
  new Set(inputs.flatMap(({ notes }) => notes)).forEach(note);

  const report = toReport(
    await withSession(options.settings(inputs), (session) => {
      const sides = inventoriesOf(inputs.map((input, side) => ({ input, context: session.context(folders[side]) })));
      return new Comparison(sides, options.apps).run(options.jobs);
    }),
  );
  process.stdout.write(WRITERS[options.format](report));
  // The output often goes to a file, and the log should still say why the command failed.
  for (const { kind, name, problem } of report.objects) {
    if (problem?.status === 'failed' && !process.stdout.isTTY) note(`${kind} ${name} failed: ${problem.reason}`);
  }
  return report.summary.failed ? 2 : report.objects.length ? 1 : 0;
});

async function loadSides(plan: string | undefined, paths: string[], options: CommonOptions): Promise<Input[]> {
  if (plan !== undefined) {
    return withSession({ ...options.settings([]), timeout: Math.max(options.timeout, LEAST_PLAN_TIMEOUT) }, (session) =>
      loadPlan(plan, session),
    );
  }
  const loader = new InputLoader();
  const inputs = paths.map((start) => loader.load(start));
  if (inputs.every(({ objects }) => objects.length === 0)) {
    throw new Error(`there is no object of Argo CD in ${paths.join(' or ')}`);
  }
  return inputs;
}

/** If the old side read the same working files as the new one, a change to them would look like none. */
function oldFolders(current: LocalFolders, given: LocalFolders): LocalFolders {
  const inherited = [...current]
    .filter(([url]) => !given.has(url))
    .map(([url, { folder }]) => {
      if (!isClone(folder)) {
        note(`both sides read ${folder}; if its files have changed, pass the old ones with --old-repo`);
      }
      return [url, { folder, committed: isClone(folder) }] as const;
    });
  return new Map([...inherited, ...given]);
}
