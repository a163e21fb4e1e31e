// Reads the PATHs of a command. A chart or a kustomization is rendered first, as a root application would render it.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { fromRendered, Input, isArgoObject, joinInputs, Unread } from './declared';
import { FolderContents, isChart, isWithin, readFolder, repositoryOf } from './folder';
import { InputLoader } from './load';
import { findStacks } from './stack';
import { Tree } from '../../values/value';
import { prepareApplication } from '../render/application';
import { textAt } from '../render/data';
import { problemOf } from '../render/errors';
import { folderKey, LocalFolders } from '../render/fetch/repositories';
import { Checkout, isFile, isFolder } from '../render/files';
import { Fingerprints } from '../render/fingerprints';
import { Context, Session } from '../render/session';
import { kustomizationIn } from '../render/sources/kustomize-inputs';

const TOOL_FILE = /^(Chart\.yaml|kustomization\.ya?ml|Kustomization)$/;

/** A source must have a URL. These stand for folders, and are never fetched. */
const FOLDER_URL = 'https://path.invalid/';

const NOTHING: Input = { objects: [], stacks: [], notes: [] };

export interface PathArgument {
  readonly start: string;
  /** The folders of `--repo`, which a chart's dependencies may need. */
  readonly folders?: LocalFolders;
  /** The folder that no path in it may leave. By default it is the clone that holds it. */
  readonly root?: string;
}

interface Folder extends PathArgument {
  readonly folder: string;
  readonly repository: Checkout;
}

/** `values` has the files of `--values`. */
export async function loadPaths(paths: PathArgument[], values: string[], session: Session): Promise<Input[]> {
  const loader = new InputLoader();
  const folders = paths.map(asFolder);
  const charts = folders.filter((one): one is Folder => Boolean(one && isChart(one.folder)));
  if (values.length && charts.length === 0) throw new Error('--values needs a PATH that is a Helm chart');
  const valueFiles = values.map((file) => locateValues(file, charts));

  const contents = folders.map((one) =>
    one && !hasTool(one.folder) ? readFolder(one.folder, one.repository) : undefined,
  );
  // A base that its last overlay has dropped is not deployed by itself, so what either side uses is built on neither.
  const used = new Set(contents.flatMap((one, side) => one?.used.map((file) => nameIn(folders[side]!, file)) ?? []));
  const inputs: Input[] = [];
  for (const [side, one] of folders.entries()) {
    if (!one) inputs.push(loader.load(paths[side].start));
    else if (contents[side]) inputs.push(await loadFolder(one, contents[side], used, loader, session));
    else inputs.push(await build(one, one.folder, valueFiles, session));
  }
  return inputs;
}

/**
 * One PATH that is given twice, and lies in a folder of `--repo`, stands on the old side for the same place in that
 * repository's old files. Otherwise a change to the objects themselves would look like none.
 */
export async function pathBeforeChange(
  before: PathArgument,
  after: PathArgument,
  session: Session,
): Promise<PathArgument> {
  const [oldStart, start] = [before, after].map((one) => fs.existsSync(one.start) && fs.realpathSync.native(one.start));
  // Stacks are seldom committed.
  if (!start || oldStart !== start || findStacks(start).length) return before;
  const [key, { folder = '' } = {}] = [...(after.folders ?? [])].find(([, one]) => isWithin(start, one.folder)) ?? [];
  const old = key === undefined ? undefined : before.folders?.get(key);
  if (!old) return before;

  const { repositories, settings } = session.context(new Map([[folderKey(FOLDER_URL), old]]));
  const { root } = await repositories.revision({ url: FOLDER_URL, revision: settings.branch ?? 'HEAD', tagPrefix: '' });
  const oldPath = path.join(root, path.relative(folder, start));
  if (!fs.existsSync(oldPath)) {
    throw new Error(
      `${before.start} is both OLD and NEW, but the repository's old files do not have it; give the old one as OLD`,
    );
  }
  return { ...before, start: oldPath, root };
}

/** Nothing, for stacks and for a plain file. */
function asFolder(argument: PathArgument): Folder | undefined {
  if (!fs.existsSync(argument.start)) throw new Error(`there is no file or folder ${JSON.stringify(argument.start)}`);
  const start = TOOL_FILE.test(path.basename(argument.start)) ? path.dirname(argument.start) : argument.start;
  if (!isFolder(start) || findStacks(start).length) return undefined;
  const folder = fs.realpathSync.native(start);
  return { ...argument, start, folder, repository: new Checkout(argument.root ?? repositoryOf(folder)) };
}

function hasTool(folder: string): boolean {
  return isChart(folder) || Boolean(kustomizationIn(folder));
}

function nameIn({ folder }: Folder, file: string): string {
  return path.relative(folder, file) || '.';
}

/**
 * The name of a values file from the chart's folder, so that each side of a diff reads its own. For a file that is in
 * neither side's repository, its absolute path.
 */
function locateValues(name: string, charts: Folder[]): string {
  if (!path.isAbsolute(name) && charts.some(({ folder }) => isFile(path.join(folder, name)))) return name;
  if (!isFile(name)) throw new Error(`there is no values file ${JSON.stringify(name)}, in the chart or from here`);
  const file = fs.realpathSync.native(name);
  const distance = (chart: Folder): number => nameIn(chart, file).split(path.sep).length;
  const [nearest] = charts
    .filter(({ repository }) => isWithin(file, repository.root))
    .sort((a, b) => distance(a) - distance(b));
  const relative = nearest && nameIn(nearest, file);
  const isOwn =
    nearest && (isWithin(file, nearest.folder) || charts.every(({ folder }) => isFile(path.join(folder, relative))));
  return isOwn ? relative : file;
}

async function loadFolder(
  parent: Folder,
  { files, kustomizations, charts, linkedFolders }: FolderContents,
  used: Set<string>,
  loader: InputLoader,
  session: Session,
): Promise<Input> {
  const shown = (file: string): string => path.join(parent.start, nameIn(parent, file));
  const inputs = [...files].map(([file, text]) => loader.loadFile(text, shown(file), nameIn(parent, file)));
  for (const folder of kustomizations.filter((inner) => !used.has(nameIn(parent, inner)))) {
    inputs.push(await build(parent, folder, [], session));
  }
  // Only the application that names a chart knows its values.
  const reason = 'it is a chart of Applications; unless an application here names it, give it as the PATH';
  const unread = charts.map((chart): Unread => ({
    kind: 'Folder',
    origin: nameIn(parent, chart),
    chart,
    content: new Fingerprints().ofFiles({ checkout: parent.repository, path: chart }),
    problem: { status: 'not-rendered', reason },
  }));
  const notes = linkedFolders.map((link) => `${shown(link)} is a link to a folder, and is not followed`);
  const synthesized = path.join(parent.folder, 'cdktf.out');
  if (findStacks(synthesized).length) {
    notes.push(`${shown(synthesized)} is not read; for its stacks, give it as the PATH`);
  }
  return joinInputs([...inputs, { ...NOTHING, unread, notes }]);
}

/** The objects that a chart or a kustomization gives. */
async function build(parent: Folder, folder: string, valueFiles: string[], session: Session): Promise<Input> {
  const origin = nameIn(parent, folder);
  let content: string | undefined;
  try {
    const [manifest, context] = rootApplication(parent, folder, valueFiles, session);
    const application = await prepareApplication(manifest, context);
    content = new Fingerprints().of(application);
    const resources = await application.render();
    const builtFrom = application.builds.flatMap(({ inputs }) => inputs);
    const objects = resources.filter(isArgoObject).map((object) => ({ ...fromRendered(object), origin, builtFrom }));
    return { ...NOTHING, objects, repositories: [...context.repositories.asked] };
  } catch (error) {
    // If the PATH itself fails, nothing at all is known, whether or not the change has touched it.
    const unread = { kind: 'Folder', origin, content: origin === '.' ? undefined : content } as const;
    return { ...NOTHING, unread: [{ ...unread, problem: problemOf(error) }] };
  }
}

/** An Application whose source is the folder, and the context in which its URLs lead to local files. */
function rootApplication(
  { repository, folders = new Map() }: Folder,
  folder: string,
  valueFiles: string[],
  session: Session,
): [Tree, Context] {
  const outside = valueFiles.filter((file) => path.isAbsolute(file));
  const roots = [repository.root, ...outside.map((file) => path.dirname(file))];
  const local = roots.map((root, at) => [folderKey(FOLDER_URL + at), { folder: root, committed: false }] as const);
  const context = session.context(new Map([...folders, ...local]));

  const helm = (): Tree => ({
    releaseName: textAt(repository.readYaml(path.join(folder, 'Chart.yaml')), 'name').toLowerCase(),
    namespace: context.settings.argoNamespace,
    valueFiles: valueFiles.map((file) =>
      path.isAbsolute(file) ? `$values${outside.indexOf(file)}/${path.basename(file)}` : file,
    ),
  });
  const source = { repoURL: `${FOLDER_URL}0`, path: repository.nameOf(folder) };
  const sources = [
    isChart(folder) && (valueFiles.length || !kustomizationIn(folder)) ? { ...source, helm: helm() } : source,
    ...outside.map((_, at) => ({ repoURL: FOLDER_URL + (at + 1), ref: `values${at}` })),
  ];
  return [{ kind: 'Application', metadata: { name: 'root' }, spec: { sources } }, context];
}
