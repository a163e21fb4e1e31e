// From an Application to its resources: fetches each source, picks its tool, and joins the results.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { listAt, textAt, treeAt } from './data';
import { MissingSource, NotRendered } from './errors';
import { isExcluded } from './exclusions';
import { Checkout, isFile, isFolder } from './files';
import { idOf, labelOf, toResources } from './resources';
import { Context } from './session';
import { checkKnown, checkTypes } from '../input/spec';
import { directoryBuild } from './sources/directory';
import { helmBuild } from './sources/helm';
import { kustomizeBuild } from './sources/kustomize';
import { kustomizationIn } from './sources/kustomize-inputs';
import { Build, EditTemplate, FetchedSource } from './sources/source';
import { toTypedSource } from './sources/typed-source';
import { substitution } from './sources/variables';
import { normaliseGitUrl } from '../../argocd/git-url';
import { ApplicationSource } from '../../argocd/types.generated';
import { pruneSource } from '../../argocd/zero-values';
import { mergePatch } from '../../values/merge-patch';
import { contains, isTree, Path, Tree, Value } from '../../values/value';
import { ToolFailure } from '../io/tools';

const TOOLS = ['helm', 'kustomize', 'directory', 'plugin'] as const;

/** An application whose sources have been fetched. */
export interface PreparedApplication {
  readonly builds: SourceBuild[];
  render(editTemplate?: EditTemplate, omitted?: ValueKey[]): Promise<Tree[]>;
}

export interface SourceBuild extends Build, Pick<FetchedSource, 'source' | 'checkout'> {
  /** The source as the manifest has it, one of `renderedSources`. */
  readonly written: Tree;
  /** The `.argocd-source` files that are merged into it, in order. */
  readonly overrides: string[];
}

/** The key of a Helm value of one source. */
export interface ValueKey {
  readonly build: SourceBuild;
  readonly key: Path;
}

/** The sources that Argo CD renders. With the hydrator, that is the dry source. */
export function renderedSources(spec: Value | undefined): Tree[] {
  const sources =
    spec && listAt(spec, 'sources').length
      ? listAt(spec, 'sources')
      : [treeAt(spec).source ?? treeAt(spec, 'sourceHydrator').drySource];
  return sources.filter(isTree);
}

/** The fields of an Application that its resources depend on. */
export function renderInputs({ metadata, spec }: Tree): Tree {
  return {
    metadata: { name: textAt(metadata, 'name'), namespace: textAt(metadata, 'namespace') },
    spec: {
      sources: renderedSources(spec).map(({ name: _name, ...source }) => source),
      destination: { namespace: textAt(spec, 'destination', 'namespace') },
      project: textAt(spec, 'project'),
    },
  };
}

/** Throws if the manifest alone shows that the application cannot be rendered. */
export function checkRenderable(manifest: Tree): void {
  const { spec } = manifest;
  const { source, sources, sourceHydrator, destination } = treeAt(spec);
  // The project and Argo CD's namespace reach the resources only through build variables.
  const hasVariables = contains(
    renderedSources(spec),
    (value) => typeof value === 'string' && value.includes('ARGOCD_APP_'),
  );
  checkKnown(
    isTree(spec)
      ? {
          metadata: { name: textAt(manifest, 'metadata', 'name') },
          spec: {
            source,
            sources,
            sourceHydrator,
            destination: isTree(destination) ? { namespace: destination.namespace } : destination,
          },
        }
      : { spec },
  );
  if (hasVariables) checkKnown(renderInputs(manifest));
  checkTypes(manifest);
  if (renderedSources(spec).length === 0) throw new Error('it has no source');
  renderedSources(spec).map(toTypedSource).forEach(checkNoPlugin);
}

/** Fetches the source behind a `$ref`, for one source that takes files from others. */
function referencesOf(
  own: ApplicationSource,
  checkout: Checkout,
  sources: ApplicationSource[],
  context: Context,
): (ref: string) => Promise<Checkout> | undefined {
  const urlOf = (source: ApplicationSource): string => normaliseGitUrl(source.repoURL);
  const revisions = new Map(own.chart ? [] : [[urlOf(own), checkout.revision]]);
  return (ref) => {
    const source = sources.find((other) => other.ref === ref);
    return (
      source &&
      fetchSource(source, context).then((found) => {
        // Argo CD has one working copy of each repository. It fails here, or reads every file from the first revision.
        if (found.revision !== (revisions.get(urlOf(source)) ?? found.revision)) {
          throw new Error(
            `$${ref} is a second revision of ${source.repoURL}, and Argo CD can read only one for a source; give both the same`,
          );
        }
        revisions.set(urlOf(source), found.revision);
        return found;
      })
    );
  };
}

export async function prepareApplication(manifest: Tree, context: Context): Promise<PreparedApplication> {
  checkRenderable(manifest);
  const spec = treeAt(manifest, 'spec');
  const sources = renderedSources(spec).map(toTypedSource);
  const [name, appNamespace] = [textAt(manifest, 'metadata', 'name'), textAt(manifest, 'metadata', 'namespace')];
  // Argo CD's name for the application in build variables and file names.
  const instance = appNamespace && appNamespace !== context.settings.argoNamespace ? `${appNamespace}_${name}` : name;
  const namespace = textAt(spec, 'destination', 'namespace');
  const project = textAt(spec, 'project');

  const builds: SourceBuild[] = [];
  for (const [index, written] of sources.entries()) {
    const checkout = await fetchSource(written, context);
    // A source with neither path nor chart only provides value files, through its `ref`.
    if (listAt(spec, 'sources').length && !written.path && !written.chart) continue;
    const folder = sourceFolder(checkout, written);
    const overrides = ['.argocd-source.yaml', `.argocd-source-${instance}.yaml`]
      .map((file) => checkout.resolve(folder, file))
      .filter(isFile);
    const source = withOverrides(written, checkout, overrides);
    const substitute = substitution({ instance, namespace, project }, source, checkout.revision);
    const referenced = referencesOf(written, checkout, sources, context);
    const build = await buildOf({ context, source, checkout, folder, name, namespace, substitute, referenced });
    // Listing the files finds every link that leads out of the repository, before a tool follows it.
    build.inputs.forEach((input) => context.repositories.inspect(input));
    builds.push({ ...build, source, checkout, overrides, written: renderedSources(spec)[index] });
  }
  return {
    builds,
    render: async (editTemplate, omitted = []) => {
      const documents: Value[][] = [];
      for (const build of builds) {
        const keys = omitted.filter((one) => one.build === build).map(({ key }) => key);
        documents.push(await build.run(editTemplate, keys));
      }
      const resources = toResources(documents.flat(), namespace, context.settings.servedKinds);
      // One at a time, since this also counts for a resource that a later one replaces.
      documents.flat().forEach((document) => toResources([document], namespace).forEach(checkAnnotations));
      return resources.filter((resource) => isDeployed(resource, name, context));
    },
  };
}

function isDeployed(resource: Tree, application: string, { settings, notes }: Context): boolean {
  const id = idOf(resource);
  if (!isExcluded(id, settings)) return true;
  notes.add(`each ${id.kind} of ${application} is left out, since Argo CD's settings exclude that kind`);
  return false;
}

/** Argo CD adds an annotation to each resource but a CRD, and fails the whole application if it cannot. */
function checkAnnotations(resource: Tree): void {
  const annotations = treeAt(resource, 'metadata').annotations ?? {};
  if (resource.kind === 'CustomResourceDefinition') return;
  const label = labelOf(idOf(resource));
  if (!isTree(annotations)) throw new Error(`the annotations of ${label} are not a map`);
  const key = Object.keys(annotations).find((name) => typeof annotations[name] !== 'string');
  if (key !== undefined) {
    throw new Error(`the annotation ${JSON.stringify(key)} of ${label} is not text; put its value in quotes`);
  }
}

async function fetchSource(source: ApplicationSource, { repositories }: Context): Promise<Checkout> {
  const { repoURL: url, chart, targetRevision: revision = '', tagPrefix = '' } = source;
  if (url.startsWith('oci://')) {
    // Argo CD takes such a URL for the artifact itself, whatever `chart` says.
    return repositories.chart({ url, chart: '', version: revision }).catch((error) => {
      const isOtherArtifact =
        error instanceof ToolFailure && /mediatype|descriptors|improper constraint/i.test(error.message);
      throw isOtherArtifact
        ? new NotRendered(`${url} is no Helm chart with a version; unpack it, and pass --repo URL=DIR`)
        : error;
    });
  }
  if (!chart) {
    return repositories.revision({ url, revision: revision || 'HEAD', tagPrefix });
  }
  if (!revision) throw new Error(`the chart ${JSON.stringify(chart)} has no targetRevision`);
  return repositories.chart({ url, chart, version: revision });
}

function sourceFolder(checkout: Checkout, source: ApplicationSource): string {
  const name = source.chart ? '.' : (source.path ?? '');
  if (name.startsWith('/')) {
    throw new Error(
      `the path ${JSON.stringify(name)} is absolute; start it at the repository's root, without the slash`,
    );
  }
  const folder = checkout.resolve(checkout.root, name);
  if (!isFolder(folder)) {
    throw new MissingSource(
      `there is no folder ${JSON.stringify(name)} in ${source.repoURL} at ${source.targetRevision || 'HEAD'}`,
    );
  }
  return folder;
}

/** The source without its empty tool blocks, and then with the folder's `.argocd-source` files merged in. */
function withOverrides(written: ApplicationSource, checkout: Checkout, files: string[]): ApplicationSource {
  const pruned = treeAt(pruneSource(written as Tree));
  const source: Tree = Object.fromEntries(
    Object.entries(written).filter(([key]) => key in pruned || !TOOLS.some((tool) => tool === key)),
  );
  const merged = files.reduce((result, file) => mergePatch(result, readOverride(checkout, file)) as Tree, source);
  const { repoURL, chart = '', path: sourcePath = '', targetRevision = '' } = written;
  return toTypedSource({ ...merged, repoURL, chart, path: sourcePath, targetRevision });
}

function readOverride(checkout: Checkout, file: string): Tree {
  const override = checkout.readYaml(file);
  if (!isTree(override)) throw new Error(`${checkout.nameOf(file)} must hold a map with the fields of a source`);
  try {
    toTypedSource(override);
  } catch (error) {
    throw new Error(`${checkout.nameOf(file)}: ${(error as Error).message}`);
  }
  return override;
}

function buildOf(fetched: FetchedSource): Build | Promise<Build> {
  const { source, folder } = fetched;
  checkNoPlugin(source);
  const named = TOOLS.filter((tool) => source[tool]);
  if (named.length > 1) throw new Error(`a source has options for ${named.join(' and ')}; keep those of one tool`);
  const detected = kustomizationIn(folder)
    ? 'kustomize'
    : fs.existsSync(path.join(folder, 'Chart.yaml'))
      ? 'helm'
      : 'directory';
  const tool = named[0] ?? detected;
  return tool === 'helm'
    ? helmBuild(fetched)
    : tool === 'kustomize'
      ? kustomizeBuild(fetched)
      : directoryBuild(fetched);
}

function checkNoPlugin({ plugin }: ApplicationSource): void {
  if (!plugin) return;
  throw new NotRendered(
    `it uses ${plugin.name ? `the plugin ${JSON.stringify(plugin.name)}` : 'a plugin'}, which only Argo CD has`,
  );
}
