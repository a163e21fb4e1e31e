// Sorts the files of a folder into plain YAML, kustomizations and charts, and finds those that concern Argo CD.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Checkout, isFile, isFolder, listFiles } from '../render/files';
import { findInputs, kustomizationIn } from '../render/sources/kustomize-inputs';

const SKIPPED_FOLDER = /^(\..*|node_modules|cdktf\.out)$/;
const YAML_FILE = /^[^.].*\.(ya?ml|json)$/i;
const TOOL_FILE = /^(Chart|requirements|kustomization.*|values.*)\.ya?ml$/;

/** A file without any of these has nothing for Argo CD, so it is not parsed and may be anything. */
const MENTIONS_ARGO = /argoproj\.io|\bApp(lication|licationSet|Project)\b|repoURL|sourceRepos/;
const ARGO_KIND = /\bkind["']?\s*:\s*["']?App(lication|licationSet|Project)\b|argocd\.argoproj\.io\/secret-type/;

/** Each path is absolute. */
export interface FolderContents {
  /** The text of each plain file that may hold objects of Argo CD. */
  readonly files: Map<string, string>;
  /** The folders to build, unless another kustomization uses them. */
  readonly kustomizations: string[];
  /** The files and folders that kustomizations use. */
  readonly used: string[];
  /** The charts whose templates have objects of Argo CD. */
  readonly charts: string[];
  readonly linkedFolders: string[];
}

export function isChart(folder: string): boolean {
  return isFile(path.join(folder, 'Chart.yaml'));
}

export function declaresArgoObject(text: string): boolean {
  return ARGO_KIND.test(text);
}

export function isWithin(file: string, folder: string): boolean {
  return path.join(file, path.sep).startsWith(path.join(folder, path.sep));
}

/** The clone that holds a folder. Outside any, the working directory if that holds it, and else the folder itself. */
export function repositoryOf(folder: string): string {
  for (let parent = folder; parent !== path.dirname(parent); parent = path.dirname(parent)) {
    if (fs.existsSync(path.join(parent, '.git'))) return parent;
  }
  return isWithin(folder, process.cwd()) ? process.cwd() : folder;
}

export function readFolder(folder: string, repository: Checkout): FolderContents {
  const all = listFiles(folder, (inner) => !SKIPPED_FOLDER.test(path.basename(inner)));
  const folders = [...new Set(all.map((file) => path.dirname(file)))];
  const [charts, kustomizations] = [folders.filter(isChart), folders.filter(kustomizationIn)];
  const declares = (file: string): boolean => isFile(file) && declaresArgoObject(repository.read(file));

  const inputs = new Map(kustomizations.map((inner) => [inner, inputsOf(inner, repository)]));
  const used = new Set([...inputs.values()].flat());
  const templates = new Set(charts.flatMap((chart) => ['templates', 'charts'].map((name) => path.join(chart, name))));
  // Kustomize deploys no file that it does not list, so such a file is no object either.
  const toolFolders = new Set([...templates, ...kustomizations]);
  const belongsToTool = (file: string): boolean =>
    file !== folder && (toolFolders.has(file) || belongsToTool(path.dirname(file)));

  const files = all
    .filter((file) => YAML_FILE.test(path.basename(file)) && isFile(file) && !used.has(file) && !belongsToTool(file))
    .map((file) => [file, repository.read(file)] as const)
    .filter(([file, text]) => (TOOL_FILE.test(path.basename(file)) ? /^kind: *App/m : MENTIONS_ARGO).test(text));
  const yamlBelow = (inner: string): string[] =>
    isFolder(inner) ? listFiles(inner, () => true).filter((file) => /\.(ya?ml|json|tpl)$/.test(file)) : [];
  return {
    files: new Map(files),
    kustomizations: kustomizations.filter(
      (inner) => !isComponent(inner, repository) && [...inputs.get(inner)!, ...yamlBelow(inner)].some(declares),
    ),
    used: [...used],
    charts: charts.filter((chart) => yamlBelow(path.join(chart, 'templates')).some(declares)),
    linkedFolders: all.filter(isFolder),
  };
}

/** Nothing, for a kustomization that cannot be read. Its build gives the reason. */
function inputsOf(folder: string, repository: Checkout): string[] {
  try {
    const { paths } = findInputs(repository, folder, repository.readYaml(kustomizationIn(folder)!) ?? null);
    return paths.filter((input) => input !== folder);
  } catch {
    return [];
  }
}

function isComponent(folder: string, repository: Checkout): boolean {
  return /^kind: *["']?Component\b/m.test(repository.read(kustomizationIn(folder)!));
}
