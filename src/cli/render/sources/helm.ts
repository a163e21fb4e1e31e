// `helm template`, with the arguments that Argo CD gives it.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { minimatch } from 'minimatch';
import { capabilitiesOf } from './capabilities';
import { copyChart, missingDependencies } from './helm-dependencies';
import { HelmValues, Parameter, pathOf, textWithout, valueArguments, ValuesFile, withoutKeys } from './helm-values';
import { Build, EditTemplate, FetchedSource } from './source';
import { ApplicationSourceHelm } from '../../../argocd/types.generated';
import { documentsIn } from '../data';
import { NotRendered } from '../errors';
import { InputPath, isFile, isFolder, listFiles } from '../files';

const GLOB = /[*?[]/;

export async function helmBuild(fetched: FetchedSource): Promise<Build> {
  const {
    context: { tools, cache, repositories, settings, helmNotes },
    checkout,
    folder,
  } = fetched;
  const helm = fetched.source.helm ?? {};
  if (helm.version && !['v3', 'v4'].includes(helm.version)) {
    throw new Error(`Argo CD has no Helm ${JSON.stringify(helm.version)}; remove helm.version`);
  }
  const chart = { checkout, path: folder };
  const dependencies = await missingDependencies(chart, repositories);
  const [remoteSchema] = helm.skipSchemaValidation
    ? []
    : [chart, ...dependencies].flatMap((input) => repositories.checkSchemas(input));
  if (remoteSchema && settings.offline) throw new NotRendered(`--offline forbids fetching ${remoteSchema}`);
  const valueFiles = await findValueFiles(fetched, helm);
  const fileParameters = await Promise.all(
    (helm.fileParameters ?? []).map(async ({ name = '', path: file = '' }) => ({
      name,
      file: await locate(fetched, file),
    })),
  );
  const files = [...valueFiles, ...fileParameters].map(({ file }) => file);

  const values: HelmValues = {
    files: valueFiles,
    inline: helm.valuesObject ? JSON.stringify(helm.valuesObject) : helm.values,
    parameters: [
      ...parametersOf(fetched, helm),
      ...fileParameters.map(({ name, file }, index) => fileParameter(name, file, index)),
    ],
  };
  const wrapperValues = wrapperValuesOf(fetched, dependencies);
  const release = releaseArguments(fetched, helm);
  const template = (cwd: string, given: HelmValues): Promise<string> =>
    tools.run('helm', ['template', '.', ...release, ...valueArguments(given)], { cwd, input: given.inline });

  return {
    inputs: [chart, ...dependencies, ...files.filter((file) => typeof file !== 'string')],
    hasRemoteInputs: files.some((file) => typeof file === 'string'),
    mayVary: true,
    helm: { chart, dependencies, values, wrapperValues },
    run: async (editTemplate, omitted = []) => {
      const defaults = wrapperValues && omitted.length > 0 && textWithout(checkout.read(wrapperValues.path), omitted);
      // Templates can read every file of their chart, so a chart that holds .git is copied without it.
      const needsCopy = editTemplate || defaults || dependencies.length > 0 || fs.existsSync(path.join(folder, '.git'));
      const text = await (needsCopy || omitted.length > 0
        ? cache.withScratch(async (scratch) => {
            const copy = needsCopy ? await copyChart(chart, dependencies, scratch, tools) : folder;
            if (editTemplate) editTemplates(copy, editTemplate);
            if (defaults) fs.writeFileSync(path.join(copy, 'values.yaml'), defaults);
            return template(copy, omitted.length ? withoutKeys(values, omitted, scratch) : values);
          })
        : template(folder, values));
      helmNotes.record(fetched.name, [chart, ...dependencies], helm, settings);
      return documentsIn(text, 'the output of helm');
    },
  };
}

function wrapperValuesOf(
  { source, checkout, folder }: FetchedSource,
  dependencies: InputPath[],
): InputPath | undefined {
  const file = path.join(folder, 'values.yaml');
  const isInGit = !source.chart && !source.repoURL.startsWith('oci://');
  const hasSubCharts = dependencies.length > 0 || isFolder(path.join(folder, 'charts'));
  return isInGit && hasSubCharts && isFile(file) ? { checkout, path: file } : undefined;
}

function editTemplates(chart: string, edit: EditTemplate): void {
  for (const file of listFiles(chart, () => true)) {
    const isTemplate = path.relative(chart, file).split(path.sep).includes('templates');
    if (isTemplate) fs.writeFileSync(file, edit(fs.readFileSync(file, 'utf8')));
  }
}

function releaseArguments(
  { context: { settings }, name, namespace }: FetchedSource,
  helm: ApplicationSourceHelm,
): string[] {
  const release = helm.releaseName || name;
  // Helm would run it as a template that can read the environment.
  if (release.includes('{{')) throw new Error(`${JSON.stringify(release)} is not the name of a Helm release`);
  const { kubeVersion, apiVersions = [] } = capabilitiesOf(helm, settings);
  return [
    `--name-template=${release}`,
    `--namespace=${helm.namespace || namespace || 'default'}`,
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...(helm.skipCrds ? [] : ['--include-crds']),
    ...(helm.skipSchemaValidation ? ['--skip-schema-validation'] : []),
    ...(helm.skipTests ? ['--skip-tests'] : []),
  ];
}

function parametersOf({ substitute }: FetchedSource, helm: ApplicationSourceHelm): Parameter[] {
  return (helm.parameters ?? []).map(({ name = '', value: written = '', forceString }, index) => {
    const value = substitute(written);
    // In braces, commas separate the items of a list.
    const escaped = value.startsWith('{') && value.endsWith('}') ? value : value.replace(/(?<!\\),/g, '\\,');
    return { field: ['parameters', index], option: forceString ? '--set-string' : '--set', name, value: escaped };
  });
}

function fileParameter(name: string, file: ValuesFile, index: number): Parameter {
  // Either character would let the name hold a second parameter, with a path that nothing has checked.
  if (/[,=]|\\$/.test(name)) {
    throw new Error(`the file parameter ${JSON.stringify(name)} has a "," or "=" in its name; remove it`);
  }
  const value = pathOf(file).replace(/[\\,]/g, '\\$&');
  return { field: ['fileParameters', index], option: '--set-file', name, value };
}

/** Each file counts once: where it is named, or else where a pattern first matches it. */
async function findValueFiles(fetched: FetchedSource, helm: ApplicationSourceHelm): Promise<HelmValues['files']> {
  const names = helm.valueFiles ?? [];
  const located = await Promise.all(names.map((name) => locate(fetched, name)));
  const named = new Set(located.map(pathOf));
  const files = located.flatMap((file, index): HelmValues['files'] => {
    if (typeof file === 'string') return [{ file, index }];
    const isPattern = GLOB.test(file.checkout.nameOf(file.path));
    const found = isPattern ? matchesOf(file) : [file].filter((one) => isFile(one.path));
    if (found.length === 0 && !helm.ignoreMissingValueFiles) {
      throw new Error(
        `the values file ${JSON.stringify(names[index])} ${isPattern ? 'matches nothing' : 'does not exist'}`,
      );
    }
    return found.filter((one) => !isPattern || !named.has(one.path)).map((one) => ({ file: one, index }));
  });
  return [...new Map(files.map((one) => [pathOf(one.file), one])).values()];
}

function matchesOf({ checkout, path: pattern }: InputPath): InputPath[] {
  const name = checkout.nameOf(pattern);
  const start = checkout.resolve(checkout.root, path.posix.dirname(`${name.slice(0, name.search(/[*?[{]/))}x`));
  return (isFolder(start) ? listFiles(start, () => true) : [])
    .filter((file) =>
      minimatch(checkout.nameOf(file), name, { dot: true, noext: true, nonegate: true, nocomment: true }),
    )
    .sort(filesBeforeFolders)
    .map((file) => ({ checkout, path: checkout.resolve(checkout.root, checkout.nameOf(file)) }));
}

/** The order of Argo CD's matches: a folder's own files, and then those of the folders in it. */
function filesBeforeFolders(a: string, b: string): number {
  const [first, second] = [a, b].map(
    (file) => `${path.dirname(file).replaceAll(path.sep, '\x01')}\0${path.basename(file)}`,
  );
  return first < second ? -1 : 1;
}

/** Resolves the name of a values file, which may start with the `$ref` of another source or be a URL. */
async function locate(
  { context, checkout, folder, substitute, referenced }: FetchedSource,
  written: string,
): Promise<ValuesFile> {
  const [, ref, rest] = /^\$([^/]*)(.*)$/s.exec(written) ?? [];
  const other = ref === undefined ? undefined : await referenced(ref);
  if (other) return { checkout: other, path: other.resolve(other.root, substitute(rest)) };
  if (ref !== undefined && !/^(\$|\{?ARGOCD_)/.test(ref)) {
    throw new Error(`${JSON.stringify(written)} needs a source with the ref ${JSON.stringify(ref)}`);
  }

  const name = substitute(written);
  if (!/^[a-z][a-z\d+.-]*:/i.test(name)) return { checkout, path: checkout.resolve(folder, name) };
  if (!/^https?:\/\//.test(name)) {
    throw new NotRendered(`the values file ${JSON.stringify(written)} needs a Helm plugin`);
  }
  if (context.settings.offline) throw new NotRendered(`--offline forbids fetching ${name}`);
  return name;
}
