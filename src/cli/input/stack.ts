// The objects of a stack's folder: those in the file that synth writes, and any others in the stack's Terraform.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { readJsonConfiguration, scanHclConfiguration } from './configuration';
import { asAuthored, Declared, Input, originOf, ResourceRef } from './declared';
import { digestOf, isJsonSyntax, MANIFESTS_FILE, MANIFESTS_FORMAT, ManifestsFile } from '../../values/manifests-file';
import { Value } from '../../values/value';
import { factsOfSettings } from '../render/argo-settings';
import { treeAt } from '../render/data';
import { isFile, isFolder } from '../render/files';

const TERRAFORM_FILES = ['cdk.tf.json', 'cdk.tf'];

/** What every release has written for an object: a hash on one back end, and these computed fields on the other. */
const LIBRARY_ARGUMENTS = /cdktf-argocd\/hash-|"metadata\.labels",\s*"metadata\.annotations",\s*"metadata\.finalizers"/;
/** The construct path of an object's resource, in cdktf's metadata. */
const LIBRARY_PATH = /"path": *"[^"]*\/Resource"/;

/** The folder of each stack, if the path is a `cdktf.out`, a stack's folder or its file. */
export function findStacks(start: string): string[] {
  if ([...TERRAFORM_FILES, MANIFESTS_FILE].includes(path.basename(start)) && isFile(start)) {
    return [path.dirname(start)];
  }
  const stacks = path.basename(path.resolve(start)) === 'stacks' ? start : path.join(start, 'stacks');
  const manifest = path.join(stacks, '../manifest.json');
  // cdktf can leave the folder of a stack that the program no longer has.
  const current = isFolder(stacks) && isFile(manifest) ? treeAt(readJson(manifest), 'stacks') : undefined;
  const names = isFolder(stacks) ? fs.readdirSync(stacks).sort() : [];
  const folders = names
    .filter((name) => !current || Object.hasOwn(current, name))
    .map((name) => path.join(stacks, name));
  return [start, ...folders].filter((folder) =>
    [...TERRAFORM_FILES, MANIFESTS_FILE].some((name) => isFile(path.join(folder, name))),
  );
}

export function loadStack(folder: string): Input {
  const { file, text, recorded } = readFolder(folder);
  const configuration = isJsonSyntax(text) ? readJsonConfiguration(parseJson(text, file)) : scanHclConfiguration(text);
  const stack = recorded?.stack ?? path.basename(path.resolve(folder));
  const ours = new Map(recorded?.objects.map((object) => [object.address, object]));
  const resourceAt = (address: string, providerAlias?: string): ResourceRef => {
    const { cluster, lifecycle } = ours.get(address) ?? {};
    const { importExisting, ignoreChanges } = lifecycle ?? {};
    return { stack, address, folder, providerAlias, cluster, importExisting, ignoreChanges };
  };

  const facts = recorded?.settings?.map(factsOfSettings) ?? [];

  const objects = (recorded?.objects ?? [])
    .filter(({ overridden }) => !overridden)
    .map(({ manifest, address, providerAlias, argoCdVersion, settings, sensitive, checks }): Declared => ({
      manifest: asAuthored(manifest),
      origin: originOf(stack, providerAlias),
      resource: resourceAt(address, providerAlias),
      argoCdVersion,
      argoCd: facts[settings ?? -1],
      sensitive,
      checks,
    }));
  for (const { address, providerAlias, read } of configuration.resources) {
    const own = ours.get(address);
    const found = own && !own.overridden ? undefined : read(own?.manifest);
    if (!found) continue;
    objects.push({
      ...found,
      origin: originOf(stack, own ? own.providerAlias : providerAlias),
      resource: resourceAt(address, providerAlias ?? own?.providerAlias),
      argoCdVersion: own?.argoCdVersion,
      argoCd: facts[own?.settings ?? -1],
      sensitive: found.sensitive || own?.sensitive,
      checks: own?.checks,
    });
  }

  const forgotten = new Set([...(recorded?.forgotten ?? []), ...configuration.forgotten]);
  const moved = new Map([...(recorded?.moved ?? []), ...configuration.moved].map(({ from, to }) => [from, to]));
  const notes = configuration.hasModules
    ? [`${file}: objects inside Terraform modules are read only by "diff --plan"`]
    : [];
  return { objects, stacks: [{ name: stack, forgotten, moved }], otherChecks: otherChecksOf(recorded), notes };
}

export function otherChecksOf(file: ManifestsFile | undefined): Input['otherChecks'] {
  return file?.otherChecks?.map((checks) => ({ ...checks, stack: file.stack }));
}

/** The stack's Terraform as data. Nothing, if it is HCL. */
export function readConfiguration(folder: string): Value | undefined {
  const file = terraformFileIn(folder, readRecorded(folder));
  const text = file ? readText(file) : '';
  return isJsonSyntax(text) ? parseJson(text, file!) : undefined;
}

/** The file that synth has written beside the stack, if this release can read it. */
export function readRecorded(folder: string): ManifestsFile | undefined {
  const file = path.join(folder, MANIFESTS_FILE);
  const recorded = isFile(file) ? (treeAt(readJson(file)) as unknown as ManifestsFile) : undefined;
  return recorded?.format === MANIFESTS_FORMAT ? recorded : undefined;
}

/** A switch between JSON and HCL can leave the other file behind. */
function terraformFileIn(folder: string, recorded: ManifestsFile | undefined): string | undefined {
  const names = TERRAFORM_FILES.filter((name) => isFile(path.join(folder, name)));
  const name = names.find((one) => one === recorded?.terraform.file) ?? names[0];
  return name && path.join(folder, name);
}

/** The stack's Terraform file, and the manifests that were written with it. An app without the library has none. */
function readFolder(folder: string): { file: string; text: string; recorded?: ManifestsFile } {
  const refuse = (problem: string): Error =>
    new Error(`${folder} ${problem}; synthesize it again with this version of cdktf-argocd, or use "diff --plan"`);
  const recorded = readRecorded(folder);
  if (!recorded && isFile(path.join(folder, MANIFESTS_FILE))) throw refuse('was synthesized by another release');

  const file = terraformFileIn(folder, recorded);
  if (!file) throw refuse('has no cdk.tf.json or cdk.tf');
  const text = readText(file);
  // An empty or damaged file would look like HCL with no resources, and every object like one that is removed.
  if (!isJsonSyntax(text) && !/^(terraform|provider|resource|module)\b.*\{/m.test(text)) {
    throw refuse(`has a ${path.basename(file)} that is neither JSON nor HCL`);
  }
  if (recorded?.terraform.digest === digestOf(text)) return { file, text, recorded };

  // If the app no longer uses the library, its old file stays behind, and no synth would mend that.
  if (!hasLibraryObjects(folder, text)) return { file, text };
  throw refuse(
    recorded
      ? `has a ${path.basename(file)} that has changed since ${MANIFESTS_FILE} was written`
      : `has no ${MANIFESTS_FILE}, so it was synthesized by an older release`,
  );
}

function hasLibraryObjects(folder: string, terraform: string): boolean {
  // With HCL, cdktf writes the construct paths to this file.
  const metadata = path.join(folder, 'metadata.json');
  return (
    LIBRARY_ARGUMENTS.test(terraform) && LIBRARY_PATH.test(terraform + (isFile(metadata) ? readText(metadata) : ''))
  );
}

export function readJson(file: string | number, name = String(file)): Value {
  return parseJson(readText(file), name);
}

/** Without a byte order mark. */
function readText(file: string | number): string {
  return new TextDecoder().decode(fs.readFileSync(file));
}

function parseJson(text: string, name: string): Value {
  try {
    return JSON.parse(text);
  } catch {
    // Node's message quotes the text, which may hold secrets.
    throw new Error(`${name} is not valid JSON`);
  }
}
