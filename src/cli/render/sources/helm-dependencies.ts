// What `helm dependency build` does, but through the cache, and without writing to the repository.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { isTree, mapChildren, Value } from '../../../values/value';
import { Tools } from '../../io/tools';
import { listAt, textAt, treeAt } from '../data';
import { Repositories } from '../fetch/repositories';
import { highestIn } from '../fetch/versions';
import { InputPath, isFile, isFolder } from '../files';

export interface Dependency extends InputPath {
  /** For a `file://` dependency, the versions that the chart accepts. */
  readonly localRange?: string;
}

/** The charts to add to a chart's `charts` folder. As in Argo CD, none are fetched if all are there already. */
export async function missingDependencies(
  { checkout, path: folder }: InputPath,
  repositories: Repositories,
): Promise<Dependency[]> {
  const listedIn = (...names: string[]): Value[] =>
    names
      .map((name) => path.join(folder, name))
      .filter(isFile)
      .flatMap((file) => listAt(checkout.readYaml(file), 'dependencies'));
  const declared = listedIn('Chart.yaml', 'requirements.yaml').filter((dependency) => textAt(dependency, 'repository'));
  if (declared.length === 0) return [];
  const charts = checkout.resolve(folder, 'charts');
  const present = isFolder(charts) ? fs.readdirSync(charts).map(chartNameOf) : [];
  if (declared.every((dependency) => present.includes(textAt(dependency, 'name')))) return [];

  checkLock({ checkout, path: folder });
  const locked = listedIn('Chart.lock', 'requirements.lock');
  const found = await Promise.all(
    declared.map(async (dependency): Promise<Dependency> => {
      const [chart, url] = [textAt(dependency, 'name'), textAt(dependency, 'repository')];
      const range = String(treeAt(dependency).version ?? '*');
      if (url.startsWith('file://')) {
        const local = checkout.resolve(folder, url.slice('file://'.length));
        if (!isFile(path.join(local, 'Chart.yaml'))) {
          throw new Error(`the dependency ${JSON.stringify(chart)} is not at ${url}`);
        }
        return { checkout, path: local, localRange: range };
      }
      const pinned = locked.filter((entry) => textAt(entry, 'name') === chart).map((entry) => textAt(entry, 'version'));
      const version = locked.length ? highestIn(range, pinned) : range;
      if (!version) {
        throw new Error(
          `Chart.lock is out of sync with the dependency ${JSON.stringify(chart)}; run "helm dependency update"`,
        );
      }
      const pulled = await repositories.chart({ url, chart, version });
      return { checkout: pulled, path: pulled.root };
    }),
  );
  return [...new Map(found.map((dependency) => [dependency.path, dependency])).values()];
}

/** The fields of a dependency in the order in which Helm writes them for the digest of Chart.lock. */
const DIGEST_FIELDS = ['name', 'version', 'repository', 'condition', 'tags', 'enabled', 'import-values', 'alias'];

/** Helm refuses a Chart.lock that was written for other dependencies, even if its versions would do. */
function checkLock({ checkout, path: folder }: InputPath): void {
  const file = path.join(folder, 'Chart.lock');
  if (!isFile(file)) return;
  const [chart, lock] = [checkout.readYaml(path.join(folder, 'Chart.yaml')), checkout.readYaml(file)];
  const lists = [chart, lock].map((document) => listAt(document, 'dependencies'));
  // The digest of an old chart has other forms, and that of an `@name` holds the URL that its author had for the name.
  const hasAlias = lists[0].some((dependency) => /^(@|alias:)/.test(textAt(dependency, 'repository')));
  if (textAt(chart, 'apiVersion') !== 'v2' || hasAlias || isFile(path.join(folder, 'requirements.yaml'))) return;

  const json = JSON.stringify(lists.map((list) => list.map(asHelmWrites))).replace(
    /[<>&]/g,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
  if (textAt(lock, 'digest') !== `sha256:${createHash('sha256').update(json).digest('hex')}`) {
    throw new Error('Chart.lock is out of sync with the dependencies in Chart.yaml; run "helm dependency update"');
  }
}

function asHelmWrites(dependency: Value): Value {
  const sorted = (value: Value): Value =>
    mapChildren(
      isTree(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
      sorted,
    );
  return Object.fromEntries(
    DIGEST_FIELDS.flatMap((field) => {
      const value = treeAt(dependency)[field] ?? '';
      const isEmpty = value === '' || value === false || (Array.isArray(value) && value.length === 0);
      if (isEmpty && field !== 'repository') return [];
      return [[field, typeof value === 'number' ? String(value) : sorted(value)]];
    }),
  );
}

/** Copies a chart and its dependencies into an empty folder, and gives the copy. */
export async function copyChart(
  chart: InputPath,
  dependencies: Dependency[],
  scratch: string,
  tools: Tools,
): Promise<string> {
  const copy = path.join(scratch, 'chart');
  chart.checkout.copy(chart.path, copy);
  const charts = path.join(copy, 'charts');
  const outdated =
    dependencies.length && isFolder(charts) ? fs.readdirSync(charts).filter((name) => name.endsWith('.tgz')) : [];
  const replaced = dependencies.map(nameOf);
  outdated.filter((name) => replaced.includes(chartNameOf(name))).forEach((name) => fs.rmSync(path.join(charts, name)));
  // Helm takes a dependency's name from its Chart.yaml, and not from its folder.
  dependencies
    .filter(({ localRange }) => localRange === undefined)
    .forEach(({ checkout, path: folder }, index) => checkout.copy(folder, path.join(charts, `dependency-${index}`)));
  const local = dependencies.filter(({ localRange }) => localRange !== undefined);
  if (local.length) fs.cpSync(await pack(local, path.join(scratch, 'local'), tools), charts, { recursive: true });
  return copy;
}

/**
 * Has Helm pack `file://` dependencies, which applies the `.helmignore` of each and checks its version. Gives the
 * folder of the archives.
 */
async function pack(local: Dependency[], scratch: string, tools: Tools): Promise<string> {
  const dependencies = local.map((dependency, index) => {
    dependency.checkout.copy(dependency.path, path.join(scratch, String(index)));
    return {
      name: nameOf(dependency),
      alias: `chart${index}`,
      version: dependency.localRange,
      repository: `file://../${index}`,
    };
  });
  const cwd = path.join(scratch, 'parent');
  fs.mkdirSync(cwd);
  fs.writeFileSync(
    path.join(cwd, 'Chart.yaml'),
    JSON.stringify({ apiVersion: 'v2', name: 'parent', version: '1.0.0', dependencies }),
  );
  await tools.run('helm', ['dependency', 'build', '--skip-refresh'], { cwd });
  return path.join(cwd, 'charts');
}

function nameOf({ checkout, path: folder }: InputPath): string {
  return textAt(checkout.readYaml(path.join(folder, 'Chart.yaml')), 'name');
}

function chartNameOf(entry: string): string {
  return entry.replace(/-v?\d+\.\d+.*\.tgz$/, '');
}
