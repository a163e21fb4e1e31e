// The options that `render` and `diff` have in common.
import * as fs from 'node:fs';
import * as os from 'node:os';
import { parseArgs } from 'node:util';
import { parseDuration } from '../../values/duration';
import { Input } from '../input/declared';
import { textAt } from '../render/data';
import { folderKey, LocalFolders } from '../render/fetch/repositories';
import { isFolder } from '../render/files';
import { Settings } from '../render/session';
import { readBuildOptions } from '../render/sources/kustomize';

export const OPTIONS = {
  app: { type: 'string', multiple: true },
  repo: { type: 'string', multiple: true },
  branch: { type: 'string' },
  format: { type: 'string', default: 'text' },
  'kube-version': { type: 'string' },
  'api-versions': { type: 'string', multiple: true },
  'kustomize-options': { type: 'string', default: '' },
  'argocd-namespace': { type: 'string' },
  offline: { type: 'boolean' },
  timeout: { type: 'string', default: '5m' },
  jobs: { type: 'string' },
} as const;

export const OPTIONS_HELP = `  --app NAME                only this application, or those of this set; can be repeated
  --repo URL=DIR            read a repository from a local folder; can be repeated
  --branch NAME             the branch that a clone's working files stand for (default: the default branch)
  --format FORMAT           text, markdown or json (default: text)
  --kube-version VERSION    the cluster's version, for Helm's .Capabilities
  --api-versions LIST       APIs that the cluster has, such as monitoring.coreos.com/v1; can be repeated
  --kustomize-options=TEXT  Argo CD's kustomize.buildOptions: --enable-helm and --load-restrictor
  --argocd-namespace NAME   the namespace that Argo CD runs in (default: taken from the objects)
  --offline                 fetch nothing: use only --repo folders and the cache
  --timeout DURATION        for each run of git, helm or kustomize (default: 5m)
  --jobs COUNT              applications at a time (default: twice the number of cores)`;

const FORMATS = ['text', 'markdown', 'json'] as const;
export type Format = (typeof FORMATS)[number];

type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

export interface CommonOptions {
  readonly format: Format;
  readonly jobs: number;
  /** The names given with `--app`. */
  readonly apps: string[];
  readonly folders: LocalFolders;
  readonly timeout: number;
  settings(inputs: Input[]): Settings;
}

export function readOptions(values: Values): CommonOptions {
  const format = FORMATS.find((name) => name === values.format);
  if (!format) throw new Error(`--format must be text, markdown or json, got ${JSON.stringify(values.format)}`);
  const timeout = parseDuration(values.timeout!) ?? 0;
  if (timeout <= 0 || timeout >= 2 ** 31) {
    throw new Error(`--timeout must be a duration such as 90s or 5m, got ${JSON.stringify(values.timeout)}`);
  }
  const jobs = Number(values.jobs ?? 2 * os.availableParallelism());
  if (!Number.isInteger(jobs) || jobs < 1) {
    throw new Error(`--jobs must be a whole number from 1 up, got ${JSON.stringify(values.jobs)}`);
  }
  const { options: kustomizeOptions, refused } = readBuildOptions(values['kustomize-options']!);
  if (refused) {
    throw new Error(
      `--kustomize-options takes only --enable-helm and --load-restrictor, got ${JSON.stringify(refused)}`,
    );
  }

  return {
    format,
    jobs,
    timeout,
    apps: values.app ?? [],
    folders: readFolders('--repo', values.repo),
    settings: (inputs) => ({
      timeout,
      kustomizeOptions,
      argoNamespace: values['argocd-namespace'] ?? findArgoNamespace(inputs),
      offline: values.offline,
      branch: values.branch,
      kubeVersion: values['kube-version'],
      apiVersions: values['api-versions']?.flatMap((list) => list.split(',')),
    }),
  };
}

export function readFolders(option: string, pairs: string[] = []): LocalFolders {
  return new Map(
    pairs.map((pair) => {
      const [, url, folder] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
      if (!url) throw new Error(`${option} must be URL=DIR, got ${JSON.stringify(pair)}`);
      if (!isFolder(folder)) throw new Error(`${option} names ${JSON.stringify(folder)}, which is no folder`);
      return [folderKey(url), { folder: fs.realpathSync(folder), committed: false }];
    }),
  );
}

/** Projects and Secrets can be only in Argo CD's own namespace, and applications mostly are. */
function findArgoNamespace(inputs: Input[]): string {
  const manifests = inputs.flatMap(({ objects }) => objects.map(({ manifest }) => manifest));
  const namespacesOf = (kinds: RegExp): string[] =>
    manifests
      .filter(({ kind }) => kinds.test(String(kind)))
      .map((manifest) => textAt(manifest, 'metadata', 'namespace'))
      .filter(Boolean);
  const used = new Set(namespacesOf(/^Application/));
  const own = namespacesOf(/^(AppProject|Secret)$/);
  return own.find((name) => name === 'argocd') ?? own[0] ?? (used.size === 1 ? [...used][0] : 'argocd');
}
