// `kustomize build`, on a copy if the source has edits.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { capabilitiesOf } from './capabilities';
import { checkSchemas } from './helm-schemas';
import { editKustomization } from './kustomize-edits';
import { findInputs, kustomizationIn } from './kustomize-inputs';
import { Build, FetchedSource } from './source';
import { MissingTool, ToolFailure } from '../../io/tools';
import { documentsIn, treeAt } from '../data';
import { NotRendered } from '../errors';
import { Checkout } from '../files';

/** The words of Argo CD's `kustomize.buildOptions`, and the first that is not safe to pass on. */
export function readBuildOptions(text: string): { options: string[]; refused?: string } {
  const options = text.split(/\s+/).filter(Boolean);
  const isSafe = (option: string): boolean =>
    /^(--enable-helm|--load-restrictor|(--load-restrictor=)?LoadRestrictions\w+)$/.test(option);
  return { options, refused: options.find((option) => !isSafe(option)) };
}

export function kustomizeBuild(fetched: FetchedSource): Build {
  const {
    context: { settings, cache, repositories, helmNotes, notes },
    checkout,
    folder,
    source,
  } = fetched;
  const file = kustomizationIn(folder);
  if (!file) throw new Error(`there is no kustomization.yaml in ${checkout.nameOf(folder)}`);
  const original = treeAt(checkout.readYaml(file));
  const edited = editKustomization(original, fetched);
  const options = [...(settings.kustomizeOptions ?? [])];
  if (settings.otherKustomizeOptions?.length) {
    notes.add(`Argo CD runs kustomize with ${settings.otherKustomizeOptions.join(' ')}, which is not done here`);
  }
  const usesHelm = options.includes('--enable-helm');

  const { paths, remote: remoteFile, uncheckedPlugins } = findInputs(checkout, folder, edited);
  const inputs = paths.map((input) => ({ checkout, path: input }));
  const remoteSchemas = usesHelm ? inputs.flatMap((input) => repositories.checkSchemas(input)) : [];
  const remote = remoteFile ?? remoteSchemas[0];
  if (remote && settings.offline) throw new NotRendered(`--offline forbids fetching ${remote}`);
  if (uncheckedPlugins && (settings.offline || options.some((option) => option.endsWith('LoadRestrictionsNone')))) {
    throw new NotRendered(`what the plugins from ${uncheckedPlugins} read and fetch cannot be checked before they run`);
  }

  const { kubeVersion, apiVersions = [] } = capabilitiesOf(source.kustomize, settings);
  if (usesHelm) {
    if (kubeVersion) options.push(`--helm-kube-version=${kubeVersion}`);
    options.push(...apiVersions.map((version) => `--helm-api-versions=${version}`));
  }

  // With Helm, Kustomize writes the charts that it pulls beside the kustomization.
  const needsCopy = usesHelm || JSON.stringify(edited) !== JSON.stringify(original);
  const buildCopy = async (scratch: string): Promise<string> => {
    for (const input of paths) checkout.copy(input, path.join(scratch, checkout.nameOf(input)));
    fs.writeFileSync(path.join(scratch, checkout.nameOf(file)), JSON.stringify(edited));
    try {
      return await build(fetched, path.join(scratch, checkout.nameOf(folder)), options);
    } finally {
      // Pulled charts can be checked only now. This error replaces Helm's, which may quote the file that it read.
      const copy = new Checkout(scratch);
      const files = usesHelm ? copy.filesAt(copy.root) : [];
      if (remote) checkSchemas(copy, files);
      if (files.some((one) => path.basename(one) === 'Chart.yaml')) {
        helmNotes.record(fetched.name, [{ checkout: copy, path: copy.root }], source.kustomize, settings);
      }
    }
  };
  return {
    inputs,
    hasRemoteInputs: Boolean(remote ?? uncheckedPlugins),
    mayVary: usesHelm,
    run: async () => {
      await checkVersion(fetched);
      const text = await (needsCopy ? cache.withScratch(buildCopy) : build(fetched, folder, options));
      return documentsIn(text, 'the output of kustomize');
    },
  };
}

/** A source's `version` picks one of several programs that Argo CD was given, which differ in what they build. */
async function checkVersion({ context: { tools }, source }: FetchedSource): Promise<void> {
  const wanted = source.kustomize?.version;
  if (!wanted) return;
  const [ours] = /\d+\.\d+\.\d+/.exec(await tools.run('kustomize', ['version']).catch(() => '')) ?? [];
  if (!ours || !`${ours}.`.startsWith(`${wanted.replace(/^v/, '')}.`)) {
    throw new NotRendered(`it asks for Kustomize ${JSON.stringify(wanted)}; put that version first on PATH`);
  }
}

/** Neither program runs a plugin unless an option allows it. */
async function build({ context: { tools, settings } }: FetchedSource, cwd: string, options: string[]): Promise<string> {
  // Kustomize clones with git whatever it takes for a repository's URL.
  const env = settings.offline ? { GIT_ALLOW_PROTOCOL: 'none' } : {};
  for (const [program, command] of [
    ['kustomize', 'build'],
    ['kubectl', 'kustomize'],
  ]) {
    try {
      return await tools.run(program, [command, '.', ...options], { cwd, env });
    } catch (error) {
      if (error instanceof ToolFailure && error.message.includes('must specify --enable-helm')) {
        error.message += "\nIf Argo CD's kustomize.buildOptions has it, pass --kustomize-options=--enable-helm.";
      }
      if (!(error instanceof MissingTool)) throw error;
    }
  }
  throw new MissingTool('neither kustomize nor kubectl is on PATH; install one of them');
}
