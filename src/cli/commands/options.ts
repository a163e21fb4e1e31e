// The options that several commands have in common.
import * as fs from 'node:fs';
import * as os from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../../values/duration';
import { findArgoNamespace, Input } from '../input/declared';
import { folderKey, LocalFolders } from '../render/fetch/repositories';
import { isFolder } from '../render/files';
import { Settings } from '../render/session';
import { readBuildOptions } from '../render/sources/kustomize';

export const PATH_HELP = "a cdktf.out, a stack's folder, YAML files, or a chart or a kustomization of Applications";

const FORMATS = ['text', 'markdown', 'json'] as const;
export type Format = (typeof FORMATS)[number];

/** Commander names each field after its option. */
export interface PreviewOptions<F = Format> {
  readonly app?: string[];
  readonly values?: string[];
  readonly repo?: LocalFolders;
  readonly branch?: string;
  readonly format: F;
  readonly kubeVersion?: string;
  readonly apiVersions?: string[];
  readonly kustomizeOptions?: string[];
  readonly argocdNamespace?: string;
  readonly offline?: boolean;
  /** In milliseconds. */
  readonly timeout: number;
  readonly jobs: number;
}

export interface LiveOptions {
  readonly live?: boolean;
  readonly context?: string;
}

export function addContextOption(command: Command): Command {
  return command.option(
    '--context <NAME>',
    "the kubeconfig context of Argo CD's cluster (default: the stack's provider, and for YAML the current context)",
  );
}

/** `--context` implies `--live`. */
export function addLiveOptions(command: Command, description: string): Command {
  addContextOption(command.option('--live', description));
  command.options.at(-1)!.implies({ live: true });
  return command;
}

export function addPreviewOptions(command: Command, moreFormats: string[] = []): Command {
  return command
    .option('--app <NAME>', 'only this application, or those of this set; can be repeated', addName)
    .option('--values <FILE>', 'a values file for a PATH that is a chart; can be repeated', addName)
    .option('--repo <URL=DIR>', 'read a repository from a local folder; can be repeated', addFolder)
    .option('--branch <NAME>', "the branch that a clone's working files stand for (default: the default branch)")
    .addOption(new Option('--format <FORMAT>').choices([...FORMATS, ...moreFormats]).default('text'))
    .option('--kube-version <VERSION>', "the cluster's version, for Helm's .Capabilities")
    .option(
      '--api-versions <LIST>',
      "the cluster's custom APIs, such as monitoring.coreos.com/v1; can be repeated",
      addList,
    )
    .option(
      '--kustomize-options <TEXT>',
      "Argo CD's kustomize.buildOptions: --enable-helm and --load-restrictor",
      parseKustomizeOptions,
    )
    .option('--argocd-namespace <NAME>', 'the namespace that Argo CD runs in (default: taken from the objects)')
    .option('--offline', 'fetch nothing: use only --repo folders and the cache')
    .addOption(
      new Option('--timeout <DURATION>', 'for each run of git, helm or kustomize')
        .argParser(parseTimeout)
        .default(parseTimeout('5m'), '5m'),
    )
    .addOption(
      new Option('--jobs <COUNT>', 'applications at a time')
        .argParser(parseJobs)
        .default(2 * os.availableParallelism(), 'twice the number of cores'),
    );
}

export function settingsOf(options: PreviewOptions<string>, inputs: Input[]): Settings {
  const { timeout, kustomizeOptions, offline, branch, kubeVersion, apiVersions } = options;
  const argoNamespace = options.argocdNamespace ?? findArgoNamespace(inputs.flatMap(({ objects }) => objects));
  return { timeout, kustomizeOptions, argoNamespace, offline, branch, kubeVersion, apiVersions };
}

export function addFolder(pair: string, folders: LocalFolders = new Map()): LocalFolders {
  const [, url, folder] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
  if (!url) throw new InvalidArgumentError('It must be URL=DIR.');
  if (!isFolder(folder)) throw new InvalidArgumentError(`There is no folder ${JSON.stringify(folder)}.`);
  return new Map([...folders, [folderKey(url), { folder: fs.realpathSync(folder), committed: false }]]);
}

export function addName(name: string, names: string[] = []): string[] {
  return [...names, name];
}

function addList(list: string, items: string[] = []): string[] {
  return [...items, ...list.split(',')];
}

function parseKustomizeOptions(text: string): string[] {
  const { options, refused } = readBuildOptions(text);
  if (refused) throw new InvalidArgumentError(`It takes only --enable-helm and --load-restrictor, not ${refused}.`);
  return options;
}

function parseTimeout(text: string): number {
  const timeout = parseDuration(text) ?? 0;
  if (timeout <= 0 || timeout >= 2 ** 31) throw new InvalidArgumentError('It must be a duration such as 90s or 5m.');
  return timeout;
}

function parseJobs(text: string): number {
  const jobs = Number(text);
  if (!Number.isInteger(jobs) || jobs < 1) throw new InvalidArgumentError('It must be a whole number from 1 up.');
  return jobs;
}
