// What a Kustomize build would read and fetch. Kustomize lets a base be anywhere, so this is checked before it runs.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Value } from '../../../values/value';
import { parseYaml } from '../../../yaml/values';
import { documentsIn, listAt, mapLeaves } from '../data';
import { NotRendered } from '../errors';
import { Checkout, isFile } from '../files';

const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Kustomize takes the name of a field in any case. */
function fields(...patterns: string[]): RegExp {
  return new RegExp(`^(${patterns.join('|')})$`, 'iu');
}

// These patterns cover a kustomization and the configuration of a built-in plugin, such as a `PatchTransformer`.
const PLUGINS = fields('generators', 'transformers', 'validators');
const RESOURCES = fields('resources', 'bases');
const FILES = fields(
  'components|crds|configurations|patchesStrategicMerge|paths?|targetFilePath|envs?',
  '(patches|patchesJson6902|replacements|openapi)\\.path',
  '(configMap|secret)Generator\\.envs?',
  '(helmCharts\\.)?(valuesFile|additionalValuesFiles)',
  '(helmGlobals\\.|helmChartInflationGenerator\\.)?(chartHome|configHome|helmHome|values)',
);
/** Their entries may be written as `key=path`. */
const KEYED_FILES = fields('((configMap|secret)Generator\\.)?files');
const CHART_REPOSITORY = fields('(helmCharts\\.)?repo', 'helmChartInflationGenerator\\.chartRepoUrl');
/** Kustomize joins these to the folder of the charts. */
const CHART_PATH_PART = fields('(helmCharts\\.)?(name|version)', 'helmChartInflationGenerator\\.chart(Name|Version)');
/** A kustomization with only these fields passes its resources on unchanged. */
const LISTING_ONLY = fields('apiVersion|kind|resources|bases|metadata\\..*');

const REMOTE = /^(git::)?([a-z][\w+.-]*:\/\/|[\w-]+@|github\.com[/:])/i;

export interface KustomizeInputs {
  /** The folders and files that the build can read. */
  readonly paths: string[];
  /** The first thing that it would fetch. */
  readonly remote?: string;
  /** A source of plugin configurations that edits or fetches them, so that they may name any file or URL. */
  readonly uncheckedPlugins?: string;
}

export function kustomizationIn(folder: string): string | undefined {
  return FILE_NAMES.map((name) => path.join(folder, name)).find(isFile);
}

/** Throws if the kustomization in `start`, or one that it leads to, names a file outside the repository. */
export function findInputs(checkout: Checkout, start: string, kustomization: Value): KustomizeInputs {
  const paths = new Set([start]);
  const visited = new Set<string>();
  let remote: string | undefined;
  let uncheckedPlugins: string | undefined;

  /** `pluginFolder` is given if the resources are plugin configurations. Their paths start there. */
  function visit(folder: string, document: Value | undefined, pluginFolder?: string): void {
    for (const [field, text] of textsIn(document)) {
      if (pluginFolder && !LISTING_ONLY.test(field)) uncheckedPlugins ??= checkout.nameOf(folder);
      if (/home$/i.test(field) && FILES.test(field) && path.isAbsolute(text)) {
        throw new NotRendered(`${field} names a folder of Argo CD's server, which is outside the repository's files`);
      } else if (PLUGINS.test(field)) {
        // An entry is a path, or the configuration itself.
        parseYaml(text)
          .documents.flatMap(withListItems)
          .forEach((inline) => visit(folder, inline));
        follow(folder, text, folder);
      } else if (RESOURCES.test(field)) {
        follow(folder, text, pluginFolder);
      } else if (FILES.test(field) || KEYED_FILES.test(field)) {
        follow(folder, KEYED_FILES.test(field) ? text.slice(text.indexOf('=') + 1) : text);
      } else if (CHART_REPOSITORY.test(field)) {
        remote ??= text;
      } else if (CHART_PATH_PART.test(field) && text.split(/[\\/]/).includes('..')) {
        throw new Error(`${JSON.stringify(text)} leads out of the folder of charts; name that folder in chartHome`);
      }
    }
  }

  function follow(folder: string, name: string, pluginFolder?: string): void {
    if (REMOTE.test(name)) {
      remote ??= name;
      if (pluginFolder) uncheckedPlugins ??= name;
    }
    if (path.isAbsolute(name)) throw new Error(`${JSON.stringify(name)} is outside the repository's files`);
    const input = checkout.resolve(folder, name);
    const key = JSON.stringify([input, pluginFolder]);
    if (!fs.existsSync(input) || visited.has(key)) return;
    visited.add(key);
    paths.add(input);

    const inner = kustomizationIn(input);
    // Kustomize reads a base's own paths from where a link to it leads.
    if (inner) visit(fs.realpathSync(input), checkout.readYaml(inner), pluginFolder);
    if (pluginFolder && isFile(input)) {
      documentsIn(checkout.read(input), checkout.nameOf(input))
        .flatMap(withListItems)
        .forEach((plugin) => visit(pluginFolder, plugin));
    }
  }

  visit(fs.realpathSync(start), kustomization);
  return { paths: [...paths], remote, uncheckedPlugins };
}

/** Each string that is not empty, with the dotted path of its field. List indexes are left out. */
function textsIn(document: Value | undefined): [field: string, text: string][] {
  const texts: [string, string][] = [];
  mapLeaves(document ?? null, (leaf, at) => {
    if (leaf && typeof leaf === 'string') texts.push([at.filter((key) => typeof key === 'string').join('.'), leaf]);
    return leaf;
  });
  return texts;
}

/** A document, and the objects in it if it is a `List`. */
function withListItems(document: Value): Value[] {
  return [document, ...listAt(document, 'items').flatMap(withListItems)];
}
