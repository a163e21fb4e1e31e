import { normaliseGitUrl } from '../argocd/git-url';
import { hasOwnLogin, keyOf, normalServer, secretTypeOf } from '../argocd/secret-values';
import { append } from '../values/lists';
import { Call, identity, Manifest, Opaque, Value, valueAt } from '../values/value';

/** The Secret types of a repository and of a credential template: first for reading, then for the hydrator's pushes. */
const CREDENTIAL_TYPES = [
  ['repository', 'repo-creds'],
  ['repository-write', 'repo-write-creds'],
];

const NONE: readonly Manifest[] = [];

/**
 * The objects of one Argo CD installation, indexed so that a look-up does not grow with their number. Of two that
 * match, the first counts.
 */
export class Catalog {
  private readonly index = new Map<string, Manifest[]>();
  private readonly types = new Set<Value | undefined>();
  /** The lengths of the templates' URLs, longest first. */
  private readonly prefixLengths: number[];
  private readonly derivedValues = new Map<unknown, unknown>();
  private readonly normalUrls = new Map<string, string>();
  private readonly credentials = new Map<string, Manifest[]>();

  constructor(public readonly manifests: readonly Manifest[]) {
    const lengths = new Set<number>();
    for (const manifest of manifests) {
      if (manifest.kind === 'AppProject') this.add(`project ${identity(manifest.metadata.name)}`, manifest);
      const type = secretTypeOf(manifest);
      if (typeof type !== 'string') continue;
      this.types.add(type);
      for (const key of this.keysOf(manifest, type)) this.add(key, manifest);

      const url = keyOf(manifest, 'url');
      if (type.endsWith('-creds') && typeof url === 'string') lengths.add(this.normalUrl(url).length);
      if (type.endsWith('-creds') && url instanceof Opaque) this.add(this.tokenKey(type, url), manifest);
      const project = keyOf(manifest, 'project');
      if (project === undefined || (type !== 'repository' && type !== 'cluster')) continue;
      this.add('scoped', manifest);
      this.add(project instanceof Opaque ? 'scoped by token' : `scoped to ${identity(project)}`, manifest);
    }
    this.prefixLengths = [...lengths].filter((length) => length > 0).sort((a, b) => b - a);
  }

  /** The project of this name. To Argo CD the empty name is `default`. */
  public project(name: Value | undefined): Manifest | undefined {
    return this.at(`project ${identity(name === '' ? 'default' : name)}`)[0];
  }

  /** The Secret of the cluster that an application's `destination` names. */
  public cluster(destination: Value | undefined): Manifest | undefined {
    if (!this.types.has('cluster')) return undefined;
    const server = valueAt(destination, ['server']);
    return this.at(
      server ? `server ${identity(normalServer(server))}` : `cluster ${identity(valueAt(destination, ['name']))}`,
    )[0];
  }

  /** The repositories and clusters that are scoped to a project, and those that may be because a name is a token. */
  public scopedTo(project: Value): readonly Manifest[] {
    return project instanceof Opaque
      ? this.at('scoped')
      : [...this.at(`scoped to ${identity(project)}`), ...this.at('scoped by token')];
  }

  /** An earlier Secret that Argo CD cannot tell from this one, and the key in which they agree. */
  public earlierSecretLike(secret: Manifest): { readonly secret: Manifest; readonly key: string } | undefined {
    const type = secretTypeOf(secret);
    for (const entry of typeof type === 'string' ? this.keysOf(secret, type) : []) {
      const [first = secret] = this.at(entry);
      if (first !== secret) {
        return { secret: first, key: type !== 'cluster' ? 'url' : entry.startsWith('server') ? 'server' : 'name' };
      }
    }
    return undefined;
  }

  /**
   * What `compute` gives for this catalog. It runs once, so a check can keep an index of its own here. Pass the same
   * function each time.
   */
  public derived<T>(compute: (catalog: Catalog) => T): T {
    if (!this.derivedValues.has(compute)) this.derivedValues.set(compute, compute(this));
    return this.derivedValues.get(compute) as T;
  }

  /** A repository's URL as Argo CD compares it. Many applications share one, so it is remembered. */
  public normalUrl(url: string): string {
    let normal = this.normalUrls.get(url);
    if (normal === undefined) this.normalUrls.set(url, (normal = normaliseGitUrl(url)));
    return normal;
  }

  /** The Secrets that Argo CD logs in to a repository with, for an application of this project. */
  public credentialsFor(url: Value, project: Value | undefined): Manifest[] {
    const key = `${identity(project)} ${identity(url)}`;
    if (!this.credentials.has(key)) {
      this.credentials.set(
        key,
        CREDENTIAL_TYPES.flatMap(([own, shared]) => {
          const repository =
            this.at(this.urlKey(own, url, project === '' ? 'default' : project))[0] ??
            this.at(this.urlKey(own, url))[0];
          const inherits = !repository || !hasOwnLogin(repository);
          return [repository, inherits && this.types.has(shared) ? this.template(shared, url) : undefined].filter(
            (found) => found !== undefined,
          );
        }),
      );
    }
    return this.credentials.get(key)!;
  }

  /** The credential template whose URL is the longest prefix of this one, as far as that is known. */
  private template(type: string, url: Value): Manifest | undefined {
    if (typeof url === 'string') {
      const normal = this.normalUrl(url);
      for (const length of this.prefixLengths) {
        const [found] = length <= normal.length ? this.at(`${type} null ${identity(normal.slice(0, length))}`) : NONE;
        if (found) return found;
      }
      return undefined;
    }
    const parts = partsOf(url);
    const size = (template: Manifest): number => identity(keyOf(template, 'url')).length;
    const [longest] = this.at(this.tokenKey(type, url))
      .filter((template) => startsWith(parts, partsOf(keyOf(template, 'url')!)))
      .sort((a, b) => size(b) - size(a));
    return longest ?? (typeof parts[0] === 'string' ? this.template(type, parts[0]) : undefined);
  }

  /** The keys under which Argo CD looks a Secret up. */
  private keysOf(secret: Manifest, type: string): string[] {
    const [url, server, name] = ['url', 'server', 'name'].map((key) => keyOf(secret, key));
    if (type !== 'cluster') {
      return url ? [this.urlKey(type, url, type.endsWith('-creds') ? undefined : keyOf(secret, 'project'))] : [];
    }
    return [
      ...(server ? [`server ${identity(normalServer(server))}`] : []),
      ...(name ? [`cluster ${identity(name)}`] : []),
    ];
  }

  private urlKey(type: string, url: Value, project?: Value): string {
    return `${type} ${identity(project)} ${identity(typeof url === 'string' ? this.normalUrl(url) || url : url)}`;
  }

  /** Templates whose URLs have tokens are filed under the first token. */
  private tokenKey(type: string, url: Value): string {
    return `${type} from ${identity(partsOf(url).find((part) => part instanceof Opaque))}`;
  }

  private add(key: string, manifest: Manifest): void {
    append(this.index, key, manifest);
  }

  private at(key: string): readonly Manifest[] {
    return this.index.get(key) ?? NONE;
  }
}

function partsOf(text: Value): readonly Value[] {
  return text instanceof Call && text.operation === 'text' ? text.args : [text];
}

/**
 * Whether text with tokens starts with other such text: the same parts, of which the last may be cut short if it is
 * literal.
 */
function startsWith(parts: readonly Value[], start: readonly Value[]): boolean {
  return start.every((part, index) => {
    const whole = parts[index];
    const mayBeCut = index === start.length - 1 && typeof part === 'string' && typeof whole === 'string';
    return mayBeCut ? whole.startsWith(part) : identity(part) === identity(whole);
  });
}
