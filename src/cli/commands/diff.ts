// `cdktf-argocd diff`
import { Command, InvalidArgumentError, Option } from 'commander';
import {
  addFolder,
  addLiveOptions,
  addPreviewOptions,
  Format,
  LiveOptions,
  PATH_HELP,
  PreviewOptions,
  settingsOf,
} from './options';
import { CommandResult } from './result';
import { addSkipOption } from './skip-option';
import { maskMessage } from '../../findings/secrets';
import { Tree } from '../../values/value';
import { checkChange } from '../check/check-change';
import { warnings } from '../diff/alerts';
import { toComment } from '../diff/comment';
import { diff } from '../diff/diff';
import { IgnoredField, isSelected, parseIgnoredField, parseSelector } from '../diff/filters';
import { renderAffected } from '../diff/render-affected';
import { renderSides } from '../diff/render-sides';
import { Report, toReport, withoutHunks } from '../diff/report';
import { Side } from '../diff/sides';
import { toText } from '../diff/text';
import { setUnreadAside } from '../diff/unread';
import { Input } from '../input/declared';
import { loadPaths, pathBeforeChange } from '../input/paths';
import { loadPlan } from '../input/plan';
import { someOf } from '../io/phrases';
import { toJson } from '../io/terminal';
import { Live } from '../live/argo-cd';
import { withLiveSides, withPlanSides } from '../live/inputs';
import { LiveSides } from '../live/sides';
import { isClone, LocalFolders } from '../render/fetch/repositories';
import { inventoriesOf } from '../render/inventory';
import { withPlainName } from '../render/names';
import { checkFoldersUsed } from '../render/repository-use';
import { withSession } from '../render/session';

const DESCRIPTION = `Shows what a change does to the resources that Argo CD deploys, and the findings of "check" that it
brings in.

The exit code is 0 for no change, 1 for changes or an object that could not be rendered or read, and 2 if anything
failed. With --fail-on deletion it is 3 if nothing failed and there is a line with a "!".`;

/** A plan takes much longer than a chart. */
const LEAST_PLAN_TIMEOUT = 60 * 60_000;

const WRITERS: Record<Format, (report: Report) => string> = {
  text: (report) => toText(report, Boolean(process.stdout.isTTY && process.stdout.hasColors())),
  markdown: toComment,
  json: (report) => {
    const named = { objects: report.objects.map(withPlainName), edits: report.edits?.map(withPlainName) };
    return toJson({ ...report, ...named });
  },
};

interface Options extends PreviewOptions, LiveOptions {
  readonly plan?: string;
  readonly failOn?: 'deletion';
  readonly selector?: Tree[];
  readonly ignore?: IgnoredField[];
  readonly summary?: boolean;
  readonly skip?: string[];
  readonly oldRepo?: LocalFolders;
}

interface OldFolders {
  readonly folders: LocalFolders;
  readonly notes: string[];
}

export function define(command: Command): void {
  addLiveOptions(command, 'compare what the cluster holds with one PATH');
  addSkipOption(addPreviewOptions(command))
    .description(DESCRIPTION)
    .usage('[options] (OLD NEW | --live PATH | --plan PLAN)')
    .argument('[OLD]', PATH_HELP)
    .argument('[NEW]', 'the same, after the change')
    .option('--old-repo <URL=DIR>', 'the folder for the old side (default: the commits of the --repo clone)', addFolder)
    .option('--selector <SELECTOR>', 'only objects with these labels, such as team=shop', addSelector)
    .option(
      '--ignore <KIND:POINTER>',
      'leave out a field, such as Deployment:/spec/replicas; can be repeated',
      addIgnored,
    )
    .option('--summary', 'print no hunks')
    .addOption(new Option('--fail-on <WHAT>', 'exit with 3 if there is a line with a "!"').choices(['deletion']))
    .option(
      '--plan <PLAN>',
      `a cdktf.out or a stack's folder to run the plan in, or the output of "terraform show -json" in a file or as -`,
    );
}

function addSelector(text: string, expressions: Tree[] = []): Tree[] {
  const added = parseSelector(text);
  if (!added) {
    throw new InvalidArgumentError('It must be a label selector such as team=shop, env!=dev or "env in (a,b)".');
  }
  return [...expressions, ...added];
}

function addIgnored(text: string, fields: IgnoredField[] = []): IgnoredField[] {
  const field = parseIgnoredField(text);
  if (!field) throw new InvalidArgumentError('It must be KIND:POINTER, such as Deployment:/spec/replicas.');
  return [...fields, field];
}

export async function run(
  oldPath: string | undefined,
  newPath: string | undefined,
  options: Options,
): Promise<CommandResult> {
  const { plan, live = false, context, argocdNamespace: argoNamespace } = options;
  const paths = [oldPath, newPath].filter((start) => start !== undefined);
  if (paths.length !== (plan !== undefined ? 0 : live ? 1 : 2)) {
    throw new Error('diff needs OLD and NEW, or --live and one PATH, or --plan PLAN');
  }
  const old = oldFolders(options);
  const inputs = await loadSides(paths, old.folders, options);
  if (paths.length === 2) return compare({ inputs, notChecked: [], mayDiffer: false }, old, options);

  const use = (sides: LiveSides, clusters: Live): Promise<CommandResult> => compare(sides, old, options, clusters);
  return withSession(settingsOf(options, []), ({ tools }) =>
    plan === undefined
      ? withLiveSides(paths[0], inputs[0], { context, tools, argoNamespace }, use)
      : withPlanSides(inputs, { context, tools, argoNamespace, isAskedFor: live }, use),
  );
}

/** `live` is given if the old side comes from a cluster. */
async function compare(given: LiveSides, old: OldFolders, options: Options, live?: Live): Promise<CommandResult> {
  const folders = [old.folders, options.repo];
  const { inputs, ...unread } = setUnreadAside(given.inputs);

  const { app: apps = [], selector, ignore, jobs, skip } = options;
  const { before, after, findings, notes } = await withSession(settingsOf(options, inputs), async (session) => {
    const sides = inventoriesOf(inputs.map((input, side) => ({ input, context: session.context(folders[side]) })));
    const rendered = await renderAffected(await renderSides(sides, { apps, jobs }), sides, jobs);
    const checked = await checkChange(rendered, sides, {
      jobs,
      skip,
      liveOf: live?.of,
      isShown: (entry) => isSelected(entry, { apps, selector }),
    });
    const isComplete = unread.changes.length === 0 && !rendered.some(hasFailure);
    const lines = [
      ...checkFoldersUsed(sides, isComplete),
      ...untouchedNotes(rendered[1]),
      ...session.notes,
      ...(await session.helmNotes.lines(inputs[1].objects)),
      ...checked.notes,
    ];
    return { before: rendered[0], after: rendered[1], findings: checked.findings, notes: lines };
  });
  const found = diff(before, after, { apps, selector, ignore });
  const { summary, objects } = toReport([...unread.changes, ...found.objects]);
  const report = {
    summary: { ...summary, hidden: found.summary.hidden, otherTerraformChanges: inputs[1].otherChanges || undefined },
    objects,
    findings,
    edits: found.edits,
    notChecked: given.notChecked.length > 0 ? given.notChecked.map(maskMessage) : undefined,
  };
  // The output often goes to a file, and the log should still say why the command failed.
  const failures = report.objects
    .filter(({ problem }) => problem?.status === 'failed' && !process.stdout.isTTY)
    .map(({ kind, name, problem }) => `${kind} ${name} failed: ${problem!.reason}`);
  return {
    outcome: outcomeOf(report, given.mayDiffer, options),
    output: WRITERS[options.format](options.summary ? withoutHunks(report) : report),
    notes: [
      ...old.notes,
      ...inputs.flatMap((input) => input.notes),
      ...(live?.notes ?? []),
      ...unread.notes,
      ...notes,
      ...failures,
    ],
  };
}

function hasFailure({ objects }: Side): boolean {
  return [...objects.values()].some(({ problem }) => problem?.status === 'failed');
}

function untouchedNotes({ objects }: Side): string[] {
  const names = [...objects.values()].filter(({ untouched }) => untouched).map(({ kind, label }) => `${kind} ${label}`);
  return names.length ? [`not rendered, and not touched by the change: ${someOf(names)}`] : [];
}

function outcomeOf(report: Report, mayDiffer: boolean, { failOn }: Options): CommandResult['outcome'] {
  const { failed, hidden, otherTerraformChanges } = report.summary;
  // What a filter hides and cannot be rendered may delete something.
  if (failed || (failOn && hidden?.failed)) return 'trouble';
  if (failOn === 'deletion' && warnings(report, String).length > 0) return 'deletes';
  const mayDelete = hidden?.deletions || (failOn && hidden?.notRendered);
  return report.objects.length || otherTerraformChanges || mayDelete || mayDiffer ? 'changed' : 'passed';
}

async function loadSides(paths: string[], oldRepo: LocalFolders, options: Options): Promise<Input[]> {
  const { plan } = options;
  if (plan !== undefined) {
    const timeout = Math.max(options.timeout, LEAST_PLAN_TIMEOUT);
    return withSession({ ...settingsOf(options, []), timeout }, (session) => loadPlan(plan, session));
  }
  const inputs = await withSession(settingsOf(options, []), async (session) => {
    const after = { start: paths.at(-1)!, folders: options.repo };
    if (paths.length === 1) return loadPaths([after], options.values ?? [], session);
    const before = await pathBeforeChange({ start: paths[0], folders: oldRepo }, after, session);
    return loadPaths([before, after], options.values ?? [], session);
  });
  // A stack's state may still hold the objects that its code has dropped.
  const mayHaveDropped = paths.length === 1 && inputs[0].stacks.length > 0;
  if (!mayHaveDropped && inputs.every(({ objects }) => objects.length === 0)) {
    const reasons = new Set(
      inputs.flatMap(({ unread = [], notes }) => [...unread.map(({ problem }) => problem.reason), ...notes]),
    );
    throw new Error([`there is no object of Argo CD in ${paths.join(' or ')}`, ...reasons].join('\n'));
  }
  return inputs;
}

/**
 * The folders of `--old-repo`, and else the commits of each `--repo` clone. If the old side read the same working files
 * as the new one, a change to them would look like none.
 */
function oldFolders({ repo = new Map(), oldRepo = new Map() }: Options): OldFolders {
  const inherited = [...repo]
    .filter(([url]) => !oldRepo.has(url))
    .map(([url, { folder }]) => [url, { folder, committed: isClone(folder) }] as const);
  const notes = inherited
    .filter(([, { committed }]) => !committed)
    .map(([, { folder }]) => `both sides read ${folder}; if its files have changed, pass the old ones with --old-repo`);
  return { folders: new Map([...inherited, ...oldRepo]), notes };
}
