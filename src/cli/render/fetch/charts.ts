// Pulls each version of a chart once, from a Helm repository or an OCI registry, with the logins that Helm has.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { valid } from 'semver';
import { Cache } from './cache';
import { Memo } from '../../io/memo';
import { Tools, withLoginHint } from '../../io/tools';
import { textAt } from '../data';
import { NotRendered } from '../errors';
import { Checkout } from '../files';

/** As with Docker, a registry on this machine is reached without TLS. */
const LOCAL_REGISTRY = /^oci:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/;
const ALIAS = /^(?:@|alias:)(.+)$/;

export interface ChartVersion {
  /** An HTTP URL, a registry with or without `oci://`, or the `@name` of a repository that Helm knows. */
  readonly url: string;
  /** Empty if the URL is that of the OCI artifact itself. */
  readonly chart: string;
  /** A version or a range, or for an artifact also a digest. */
  readonly version: string;
}

export class Charts {
  private readonly pulls = new Memo<Promise<Checkout>>();
  private helmRepos?: Promise<{ name: string; url: string }[]>;

  constructor(
    private readonly tools: Tools,
    private readonly cache: Cache,
    private readonly offline: boolean,
  ) {}

  /** The unpacked chart. */
  public checkout(wanted: ChartVersion): Promise<Checkout> {
    return this.pulls.get([wanted.url, wanted.chart, wanted.version], async () => {
      const isPinned = valid(wanted.version) !== null || wanted.version.startsWith('sha256:');
      const folder =
        (isPinned && this.cache.find(keyOf(wanted))) ||
        (await this.pull(wanted, isPinned).catch((error) => {
          throw withLoginHint(error, 'run "helm repo add" or "helm registry login" with your credentials');
        }));
      return new Checkout(path.join(folder, 'chart'), fs.readFileSync(path.join(folder, 'revision'), 'utf8'));
    });
  }

  private pull(wanted: ChartVersion, isPinned: boolean): Promise<string> {
    const { url, chart, version } = wanted;
    if (this.offline) {
      throw new NotRendered(`--offline forbids fetching ${[url, chart].filter(Boolean).join('/')} ${version}`);
    }
    return this.cache.withScratch(async (scratch) => {
      const [pulled, entry] = ['pulled', 'entry'].map((name) => path.join(scratch, name));
      [pulled, entry].forEach((folder) => fs.mkdirSync(folder));
      // A separate cache leaves the user's own repository indexes unchanged.
      const options = { cwd: scratch, env: { HELM_REPOSITORY_CACHE: path.join(scratch, 'indexes') } };
      const name = await this.helmRepoName(url);
      if (name) await this.tools.run('helm', ['repo', 'update', '--', name], options);
      const { stdout, stderr } = await this.tools.runForBoth(
        'helm',
        ['pull', '--untar', `--untardir=${pulled}`, ...chartArguments(wanted, name)],
        options,
      );

      const unpacked = fs
        .readdirSync(pulled)
        .map((child) => path.join(pulled, child))
        .find((child) => fs.existsSync(path.join(child, 'Chart.yaml')));
      if (!unpacked) throw new Error(`${url} gave no Helm chart`);
      const files = new Checkout(unpacked);
      const found = isPinned ? version : textAt(files.readYaml(path.join(files.root, 'Chart.yaml')), 'version');
      const revision = chart ? found : (/^Digest: (\S+)/m.exec(`${stdout}\n${stderr}`)?.[1] ?? found);
      fs.renameSync(unpacked, path.join(entry, 'chart'));
      fs.writeFileSync(path.join(entry, 'revision'), revision);
      return this.cache.store(keyOf({ url, chart, version: found }), entry);
    });
  }

  /**
   * The name under which the user has added a repository. Helm sends a repository's credentials only if it is named so.
   */
  private async helmRepoName(url: string): Promise<string | undefined> {
    if (!/^https?:/.test(url)) return ALIAS.exec(url)?.[1];
    // Helm 3 fails if no repository has been added.
    this.helmRepos ??= this.tools
      .run('helm', ['repo', 'list', '--output=json'])
      .then(JSON.parse)
      .catch(() => []);
    return (await this.helmRepos).find((known) => known.url.replace(/\/$/, '') === url.replace(/\/$/, ''))?.name;
  }
}

function keyOf({ url, chart, version }: ChartVersion): string[] {
  return ['chart', url, chart, version];
}

/** The arguments of `helm pull` that say where a chart is. */
function chartArguments({ url, chart, version }: ChartVersion, knownName: string | undefined): string[] {
  if (chart && !/^\w[\w./-]*$/.test(chart)) throw new Error(`${JSON.stringify(chart)} is not the name of a chart`);
  if (knownName) return [`--version=${version}`, '--', `${knownName}/${chart}`];
  if (/^https?:\/\//.test(url)) return [`--repo=${url}`, `--version=${version}`, '--', chart];
  if (/^(?!oci:)[\w+-]+:\/\//.test(url)) {
    throw new Error(`${JSON.stringify(url)} is neither an HTTP URL nor an OCI registry`);
  }

  const reference = `oci://${[url.replace(/^oci:\/\/|\/$/g, ''), chart].filter(Boolean).join('/')}`;
  const transport = LOCAL_REGISTRY.test(reference) ? ['--plain-http'] : [];
  return [
    ...transport,
    ...(version.startsWith('sha256:') ? ['--', `${reference}@${version}`] : [`--version=${version}`, '--', reference]),
  ];
}
