// Resolves revisions as Argo CD does, and fetches each commit once.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Cache } from './cache';
import { highestIn, isMalformedVersion, isVersion } from './versions';
import { repositoryKey } from '../../../argocd/git-url';
import { Memo } from '../../io/memo';
import { ToolFailure, Tools, withLoginHint } from '../../io/tools';
import { MissingSource, NotRendered } from '../errors';
import { Checkout } from '../files';

const COMMIT = /^[0-9a-f]{40}$/i;
const SHORT_COMMIT = /^[0-9a-f]{7,40}$/i;

/** What `HEAD` of the server is taken to be, in a clone that does not say. */
export const DEFAULT_BRANCHES = ['main', 'master'];

/** A user's own settings must not change the files or run a hook. */
const SETTINGS = ['core.autocrlf=false', 'core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0'].flatMap(
  (setting) => ['-c', setting],
);

export interface GitRevision {
  readonly url: string;
  /** `HEAD`, a branch, a tag, a range of tags, or a commit. */
  readonly revision: string;
  readonly tagPrefix: string;
}

/** Commits by the full name of a ref. */
type Refs = Map<string, string>;

export class Git {
  private readonly refs = new Memo<Promise<Refs>>();
  private readonly commits = new Memo<Promise<Checkout>>();

  constructor(
    private readonly tools: Tools,
    private readonly cache: Cache,
    private readonly offline: boolean,
  ) {}

  /** The files of a revision, from the server or from the history of a local `clone`. */
  public async checkout(wanted: GitRevision, clone?: string): Promise<Checkout> {
    const { url, revision } = wanted;
    if (!clone && !/^((https?|ssh|git):\/\/[^-]|\w[^/:]*@[^-])/i.test(url)) {
      throw new Error(
        `${JSON.stringify(url)} is no HTTP, SSH or git:// URL; to read a local folder, pass --repo URL=DIR`,
      );
    }
    const commit = COMMIT.test(revision) ? revision.toLowerCase() : resolve(wanted, await this.listRefs(url, clone));
    if (!commit) {
      const place = clone
        ? `the clone of ${url} in ${clone}; fetch it there, or pass another folder with --repo or --old-repo`
        : url;
      throw new MissingSource(`there is no revision ${JSON.stringify(wanted.tagPrefix + revision)} in ${place}`);
    }
    return this.commits.get([repositoryKey(url), commit, clone], () => this.fetch(url, commit, clone));
  }

  /** Runs git in a folder. */
  public run(cwd: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    return this.tools.run('git', [...SETTINGS, ...args], { cwd, env }).catch((error) => {
      throw withLoginHint(
        error,
        'give git a credential helper or an SSH key for this repository, or pass --repo URL=DIR',
      );
    });
  }

  private listRefs(url: string, clone?: string): Promise<Refs> {
    return this.refs.get([url, clone], async () => {
      if (clone) {
        return toServerRefs(parseRefs(await this.run(clone, ['show-ref', '--head', '--dereference'])), isBare(clone));
      }
      this.checkOnline(url);
      return parseRefs(await this.cache.withScratch((folder) => this.run(folder, ['ls-remote', '--', url])));
    });
  }

  private async fetch(url: string, commit: string, clone?: string): Promise<Checkout> {
    const keyOf = (hash: string): string[] => ['git', repositoryKey(url), hash];
    const cached = this.cache.find(keyOf(commit));
    if (cached) return new Checkout(cached, commit);
    if (!clone) this.checkOnline(url);

    return this.cache.withScratch(async (folder) => {
      const git = (...args: string[]): Promise<string> =>
        this.run(folder, args, clone ? { GIT_ALLOW_PROTOCOL: 'file' } : {});
      await git('init', '--quiet');
      await git('fetch', '--quiet', '--depth=1', '--no-tags', '--', clone ?? url, commit).catch((error) => {
        if (!(error instanceof ToolFailure)) throw error;
        // Not every server gives out a commit by its hash, and none by a short one.
        return git('fetch', '--quiet', '--update-shallow', '--', clone ?? url, '+refs/*:refs/fetched/*');
      });
      const hash = (await git('rev-parse', '--quiet', '--verify', `${commit}^{commit}`).catch(() => '')).trim();
      if (!hash) throw new Error(`there is no commit ${commit} in ${clone ?? url}`);
      await git('checkout', '--quiet', '--detach', hash);
      if (fs.existsSync(path.join(folder, '.gitmodules'))) {
        this.checkOnline(`the submodules of ${url}`);
        await git('remote', 'add', '--', 'origin', url);
        await this.run(folder, ['submodule', '--quiet', 'update', '--init', '--recursive']);
      }
      fs.rmSync(path.join(folder, '.git'), { recursive: true });
      return new Checkout(await this.cache.store(keyOf(hash), folder), hash);
    });
  }

  private checkOnline(what: string): void {
    if (this.offline) throw new NotRendered(`--offline forbids fetching ${what}`);
  }
}

export function isBare(folder: string): boolean {
  return (
    ['HEAD', 'objects', 'refs'].every((name) => fs.existsSync(path.join(folder, name))) &&
    !fs.existsSync(path.join(folder, '.git'))
  );
}

/** The line for the commit of an annotated tag, which ends in `^{}`, follows the tag's own and replaces it. */
function parseRefs(text: string): Refs {
  return new Map([...text.matchAll(/^([0-9a-f]+)\s([^\s^]+)/gm)].map(([, commit, name]) => [name, commit]));
}

/**
 * A clone's refs under the names that the server has for them. The clone's own HEAD is ignored, since it is only what
 * happens to be checked out.
 */
function toServerRefs(local: Refs, bare: boolean): Refs {
  if (bare) return local;
  const refs = new Map(local);
  for (const [name, commit] of local) {
    if (name.startsWith('refs/remotes/origin/')) refs.set(name.replace('remotes/origin', 'heads'), commit);
  }
  const head = ['HEAD', ...DEFAULT_BRANCHES].map((name) => refs.get(`refs/heads/${name}`)).find(Boolean);
  if (head) refs.set('HEAD', head);
  else refs.delete('HEAD');
  return refs;
}

function resolve({ revision, tagPrefix }: GitRevision, refs: Refs): string | undefined {
  const start = `refs/tags/${tagPrefix}`;
  const tags = [...refs.keys()].filter((ref) => ref.startsWith(start)).map((ref) => ref.slice(start.length));
  const version = isVersion(revision) ? revision : highestIn(revision, tags);
  const malformed = version !== undefined && !isVersion(revision) && tags.find(isMalformedVersion);
  if (malformed) {
    throw new Error(
      `Argo CD resolves no range beside the tag ${JSON.stringify(tagPrefix + malformed)}, whose pre-release has a leading zero; name one tag`,
    );
  }
  const name = version === undefined ? revision : tagPrefix + version;
  return (
    refs.get(name) ??
    refs.get(`refs/heads/${name}`) ??
    refs.get(`refs/tags/${name}`) ??
    (SHORT_COMMIT.test(name) ? name : undefined)
  );
}
