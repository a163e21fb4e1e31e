// Where the files of a source come from: its server, or a folder that the user has given for its URL.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Charts, ChartVersion } from './charts';
import { DEFAULT_BRANCHES, Git, GitRevision, isBare } from './git';
import { highestIn } from './versions';
import { repositoryKey } from '../../../argocd/git-url';
import { Memo } from '../../io/memo';
import { textAt } from '../data';
import { Checkout, InputPath, isFile, listFiles } from '../files';
import { checkSchemas } from '../sources/helm-schemas';

/** A folder that stands for a repository. */
export interface LocalFolder {
  readonly folder: string;
  /** Whether to read a Git clone's commits alone, and never its working files. */
  readonly committed: boolean;
  /** Whether a revision that its working files do not stand for is fetched, and not read from its history. */
  readonly fetchesOthers?: boolean;
}

/** Folders by the `folderKey` of their URL. */
export type LocalFolders = Map<string, LocalFolder>;

export function folderKey(url: string): string {
  return repositoryKey(url.replace(/^oci:\/\/|\/+$/g, ''));
}

export function isClone(folder: string): boolean {
  return fs.existsSync(path.join(folder, '.git')) || isBare(folder);
}

export class Repositories {
  /** The `folderKey` of each URL that has been asked for. */
  public readonly asked = new Set<string>();
  private readonly workingFiles = new Memo<Promise<{ checkout: Checkout; branches: string[] }>>();
  private readonly localCharts = new Memo<Checkout>();
  private readonly inspected = new Memo<string[]>();
  private readonly schemaUrls = new Memo<string[]>();
  private readonly listings = new Memo<Promise<string[]>>();

  /** `branch` is the one that a clone's working files stand for, if it is not the default one. */
  constructor(
    private readonly git: Git,
    private readonly charts: Charts,
    public readonly local: LocalFolders,
    private readonly branch?: string,
  ) {}

  /** The files of a Git revision. */
  public async revision(wanted: GitRevision): Promise<Checkout> {
    this.asked.add(folderKey(wanted.url));
    const { folder, committed, fetchesOthers } = this.local.get(folderKey(wanted.url)) ?? {};
    if (folder && !isClone(folder)) return new Checkout(folder);
    if (folder && !committed && !isBare(folder)) {
      const { checkout, branches } = await this.workingFiles.get([folder], () => this.openClone(folder));
      if (branches.includes(wanted.revision.replace(/^refs\/heads\//, ''))) return checkout;
    }
    return this.git.checkout(wanted, fetchesOthers ? undefined : folder);
  }

  /** The files of a chart, or of an OCI artifact. */
  public async chart(wanted: ChartVersion): Promise<Checkout> {
    this.asked.add(folderKey(wanted.url));
    const folder = this.local.get(folderKey(wanted.url))?.folder;
    if (!folder) return this.charts.checkout(wanted);
    return wanted.chart
      ? this.localCharts.get([folder, wanted.chart, wanted.version], () => findChart(folder, wanted))
      : new Checkout(folder);
  }

  /**
   * The names of all files in a checkout. In a clone, those that Git ignores are left out, since they never reach Argo
   * CD.
   */
  public fileNames(checkout: Checkout): Promise<string[]> {
    const { root } = checkout;
    return this.listings.get([root], async () => {
      if (!isClone(root)) return listFiles(root, () => true).map((file) => checkout.nameOf(file));
      const names = (await this.git.run(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).split(
        '\0',
      );
      return names.filter((name) => name && fs.existsSync(path.join(root, name))).sort();
    });
  }

  /** Lists a file or a folder, which fails if a link in it leads out of the repository. */
  public inspect({ checkout, path: start }: InputPath): string[] {
    return this.inspected.get([checkout.root, start], () => checkout.filesAt(start));
  }

  /** The URLs that the schemas of the charts in a folder refer to. Throws if one refers to a file. */
  public checkSchemas(input: InputPath): string[] {
    return this.schemaUrls.get([input.path], () => checkSchemas(input.checkout, this.inspect(input)));
  }

  private async openClone(folder: string): Promise<{ checkout: Checkout; branches: string[] }> {
    // Each of these fails where there is no answer: before the first commit, on a detached head, and with no remote.
    const ask = async (...args: string[]): Promise<string> => (await this.git.run(folder, args).catch(() => '')).trim();
    const checkout = new Checkout(folder, (await ask('rev-parse', '--verify', 'HEAD')) || undefined);
    const current = await ask('symbolic-ref', '--short', 'HEAD');
    const remoteHead = (await ask('symbolic-ref', '--short', 'refs/remotes/origin/HEAD')).replace('origin/', '');
    const defaults = ['HEAD', ...(remoteHead ? [remoteHead] : DEFAULT_BRANCHES)];
    return {
      checkout,
      branches: [current, ...(this.branch && !defaults.includes(this.branch) ? [this.branch] : defaults)],
    };
  }
}

/** A folder for a Helm repository has a folder for each version of each chart, under any name. */
function findChart(folder: string, { chart, version }: ChartVersion): Checkout {
  const repository = new Checkout(folder);
  const files = fs
    .readdirSync(folder)
    .map((name) => path.join(repository.root, name, 'Chart.yaml'))
    .filter(isFile);
  const versions = new Map(
    files.flatMap((file) => {
      const metadata = repository.readYaml(file);
      // In a registry, a chart's name may have a path before it.
      return textAt(metadata, 'name') === path.posix.basename(chart)
        ? [[textAt(metadata, 'version'), path.dirname(file)]]
        : [];
    }),
  );
  const found = highestIn(version, [...versions.keys()]);
  if (!found) {
    throw new Error(
      `no folder in ${folder} holds the chart ${JSON.stringify(chart)} at version ${JSON.stringify(version)}`,
    );
  }
  return new Checkout(versions.get(found)!, found);
}
