// `kustomize build`, on a copy if the source has edits.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { editKustomization } from './kustomize-edits';
import { Build, FetchedSource } from './source';
import { Tree } from '../../../values/value';
import { MissingTool } from '../../io/tools';
import { documentsIn, listAt, mapLeaves, stringsIn, textAt, treeAt } from '../data';
import { NotRendered } from '../errors';
import { Checkout, isFile } from '../files';

const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The fields that name files, each of which can be a URL. */
const FILE_FIELD = new RegExp(
  `^(${[
    'resources',
    'bases',
    'components',
    'crds',
    'configurations',
    'generators',
    'transformers',
    'validators',
    'patchesStrategicMerge',
    '(patches|patchesJson6902|replacements|openapi)\\.path',
    '(configMap|secret)Generator\\.(files|envs?)',
    'helmCharts\\.valuesFile',
  ].join('|')})$`,
  'i',
);

export function kustomizationIn(folder: string): string | undefined {
  return FILE_NAMES.map((name) => path.join(folder, name)).find(isFile);
}

/** The words of Argo CD's `kustomize.buildOptions`, and the first that is not safe to pass on. */
export function readBuildOptions(text: string): { options: string[]; refused?: string } {
  const options = text.split(/\s+/).filter(Boolean);
  const isSafe = (option: string): boolean =>
    /^(--enable-helm|--load-restrictor|(--load-restrictor=)?LoadRestrictions\w+)$/.test(option);
  return { options, refused: options.find((option) => !isSafe(option)) };
}

export function kustomizeBuild(fetched: FetchedSource): Build {
  const {
    context: { settings, cache },
    checkout,
    folder,
    source,
  } = fetched;
  const file = kustomizationIn(folder);
  if (!file) throw new Error(`there is no kustomization.yaml in ${checkout.nameOf(folder)}`);
  const original = treeAt(checkout.readYaml(file));
  const edited = editKustomization(original, fetched);
  const { paths, remote } = findInputs(checkout, folder, edited);
  if (remote && settings.offline) throw new NotRendered(`--offline forbids fetching ${remote}`);

  const options = [...(settings.kustomizeOptions ?? [])];
  const usesHelm = options.includes('--enable-helm');
  if (usesHelm) {
    const kubeVersion = source.kustomize?.kubeVersion || settings.kubeVersion;
    const own = source.kustomize?.apiVersions ?? [];
    if (kubeVersion) options.push(`--helm-kube-version=${kubeVersion}`);
    options.push(
      ...(own.length ? own : (settings.apiVersions ?? [])).map((version) => `--helm-api-versions=${version}`),
    );
  }

  // With Helm, Kustomize writes the charts that it pulls beside the kustomization.
  const needsCopy = usesHelm || JSON.stringify(edited) !== JSON.stringify(original);
  const buildCopy = (scratch: string): Promise<string> => {
    for (const input of paths) checkout.copy(input, path.join(scratch, checkout.nameOf(input)));
    fs.writeFileSync(path.join(scratch, checkout.nameOf(file)), JSON.stringify(edited));
    return build(fetched, path.join(scratch, checkout.nameOf(folder)), options);
  };
  return {
    inputs: paths.map((input) => ({ checkout, path: input })),
    hasRemoteInputs: remote !== undefined,
    mayVary: usesHelm,
    run: async () =>
      documentsIn(
        await (needsCopy ? cache.withScratch(buildCopy) : build(fetched, folder, options)),
        'the output of kustomize',
      ),
  };
}

/** Neither program runs a plugin unless an option allows it. */
async function build({ context: { tools } }: FetchedSource, cwd: string, options: string[]): Promise<string> {
  for (const [program, command] of [
    ['kustomize', 'build'],
    ['kubectl', 'kustomize'],
  ]) {
    try {
      return await tools.run(program, [command, '.', ...options], { cwd });
    } catch (error) {
      if (!(error instanceof MissingTool)) throw error;
    }
  }
  throw new MissingTool('neither kustomize nor kubectl is on PATH; install one of them');
}

/**
 * The folders and files that a build can read, and the first thing that it would fetch. Kustomize lets a base be
 * anywhere, and takes its fields in any case, so every string of a kustomization is checked as if it were a path.
 */
function findInputs(checkout: Checkout, start: string, kustomization: Tree): { paths: string[]; remote?: string } {
  const paths = new Set([start]);
  const remotes: string[] = [];
  function visit(folder: string, fields: Tree): void {
    const exists = (name: string): boolean => fs.existsSync(path.join(folder, name));
    remotes.push(...filesNamedIn(fields).filter((name) => /^\S+$/.test(name) && isUrl(name) && !exists(name)));
    remotes.push(
      ...listAt(fields, 'helmCharts')
        .map((chart) => textAt(chart, 'repo'))
        .filter(Boolean),
    );

    // A generator's file may be given as `key=path`.
    const names = stringsIn(fields).flatMap((text) => [text, ...text.split('=').slice(1).filter(exists)]);
    for (const name of names.filter((text) => text && !text.startsWith('/') && !text.includes('\n'))) {
      const input = checkout.resolve(folder, name);
      if (!exists(name) || paths.has(input)) continue;
      paths.add(input);
      const inner = kustomizationIn(input);
      // Kustomize reads a base's own paths from where a link to it leads.
      if (inner) visit(fs.realpathSync(input), treeAt(checkout.readYaml(inner)));
    }
  }
  visit(fs.realpathSync(start), kustomization);
  return { paths: [...paths], remote: remotes[0] };
}

function filesNamedIn(kustomization: Tree): string[] {
  const names: string[] = [];
  mapLeaves(
    kustomization,
    (leaf, at) => FILE_FIELD.test(at.filter((key) => typeof key === 'string').join('.')) && names.push(String(leaf)),
  );
  return names;
}

function isUrl(name: string): boolean {
  return /:\/\/|^\w+@|^github\.com[/:]/.test(name);
}
