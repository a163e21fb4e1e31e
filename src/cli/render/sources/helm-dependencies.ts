// What `helm dependency build` does, but through the cache, and without writing to the repository.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Value } from '../../../values/value';
import { listAt, textAt, treeAt } from '../data';
import { Repositories } from '../fetch/repositories';
import { highestIn } from '../fetch/versions';
import { InputPath, isFile, isFolder } from '../files';

/** The charts to add to a chart's `charts` folder. As in Argo CD, none are fetched if all are there already. */
export async function missingDependencies(
  { checkout, path: folder }: InputPath,
  repositories: Repositories,
): Promise<InputPath[]> {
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

  const locked = listedIn('Chart.lock', 'requirements.lock');
  const found = await Promise.all(
    declared.map(async (dependency): Promise<InputPath> => {
      const [chart, url] = [textAt(dependency, 'name'), textAt(dependency, 'repository')];
      if (url.startsWith('file://')) {
        const local = checkout.resolve(folder, url.slice('file://'.length));
        if (!isFile(path.join(local, 'Chart.yaml'))) {
          throw new Error(`the dependency ${JSON.stringify(chart)} is not at ${url}`);
        }
        return { checkout, path: local };
      }
      const range = String(treeAt(dependency).version ?? '*');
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

/** Copies a chart and its dependencies into an empty folder, and gives the copy. */
export function copyChart(chart: InputPath, dependencies: InputPath[], scratch: string): string {
  chart.checkout.copy(chart.path, scratch);
  const charts = path.join(scratch, 'charts');
  const outdated =
    dependencies.length && isFolder(charts) ? fs.readdirSync(charts).filter((name) => name.endsWith('.tgz')) : [];
  const replaced = dependencies.map(({ checkout, path: folder }) =>
    textAt(checkout.readYaml(path.join(folder, 'Chart.yaml')), 'name'),
  );
  outdated.filter((name) => replaced.includes(chartNameOf(name))).forEach((name) => fs.rmSync(path.join(charts, name)));
  // Helm takes a dependency's name from its Chart.yaml, and not from its folder.
  dependencies.forEach(({ checkout, path: folder }, index) =>
    checkout.copy(folder, path.join(charts, `dependency-${index}`)),
  );
  return scratch;
}

function chartNameOf(entry: string): string {
  return entry.replace(/-v?\d+\.\d+.*\.tgz$/, '');
}
