// What a project permits, decided as Argo CD decides it. Tokens leave some matches open, so only a denial is ever
// certain.
import { RE2JS } from 're2js';
import { normaliseGitUrl } from './git-url';
import { compileGlob } from './glob';
import { keyOf, namespacesOf, normalServer, secretTypeOf } from './secret-values';
import { identity, Manifest, Opaque, Value, valueAt } from '../values/value';

/** Whether something matches, or `undefined` if that is not known at synth. */
type MatchResult = boolean | undefined;

/** Text, or `undefined` if it is not known at synth. */
export type TextIfKnown = string | undefined;

interface Pattern {
  /** Whether it starts with `!`. Its verdict is then inverted. */
  readonly denies: boolean;
  matches(text: TextIfKnown): MatchResult;
}

interface NamespacePattern {
  readonly glob: Pattern;
  readonly regex?: Pattern;
}

/** An application's destination, after Argo CD has looked its cluster up. */
export interface ResolvedDestination {
  readonly server: TextIfKnown;
  readonly name: TextIfKnown;
  readonly namespace: TextIfKnown;
}

/** Why a project refuses: no entry allows it, or the entry at this index denies it. */
export type Denial = 'unlisted' | number;

const UNKNOWN: Pattern = { denies: false, matches: () => undefined };
const NOTHING: Pattern = { denies: false, matches: () => false };

/** A project's patterns, compiled once for all of its applications. */
export class ProjectPermissions {
  public readonly scopedClusters: Manifest[];
  private readonly repositories: Pattern[];
  private readonly destinations: Record<keyof ResolvedDestination, Pattern>[];
  private readonly namespaces: NamespacePattern[];
  private readonly denials = new Map<string, Denial | undefined>();

  /** `scoped` has the Secrets of the repositories and clusters that are scoped to the project. */
  constructor({ spec }: Manifest, scoped: readonly Manifest[]) {
    this.scopedClusters = scoped.filter((secret) => secretTypeOf(secret) === 'cluster');
    const scopedUrls = scoped
      .filter((secret) => secretTypeOf(secret) === 'repository')
      .map((secret) => keyOf(secret, 'url') ?? null);

    this.repositories = [...entriesOf(spec, 'sourceRepos'), ...scopedUrls].map((entry) => {
      if (typeof entry !== 'string') return UNKNOWN;
      return patternOf(entry.startsWith('!') ? `!${normaliseGitUrl(entry.slice(1))}` : normaliseGitUrl(entry), '/');
    });
    this.destinations = [...entriesOf(spec, 'destinations'), ...this.scopedClusters.flatMap(destinationsOf)].map(
      (entry) => {
        // A cluster is never compared by an empty URL or name, so a field that is left out matches not even an unknown
        // one.
        const [server, name] = ['server', 'name'].map((key) =>
          knownTextAt(entry, key) === '' ? NOTHING : patternOf(knownTextAt(entry, key)),
        );
        return { server, name, namespace: patternOf(knownTextAt(entry, 'namespace')) };
      },
    );
    this.namespaces = entriesOf(spec, 'sourceNamespaces').map(namespacePatternOf);
  }

  /** Why the project certainly refuses a repository, if it does. */
  public repositoryDenial(url: TextIfKnown): Denial | undefined {
    return this.cached(identity(url), () => {
      const normal = url === undefined ? undefined : normaliseGitUrl(url);
      let allowed = false;
      for (const [index, pattern] of this.repositories.entries()) {
        if (pattern.matches(normal) !== false) allowed = true;
        else if (pattern.denies) return index;
      }
      return allowed ? undefined : 'unlisted';
    });
  }

  /** Why the project certainly refuses a destination, if it does. Up to Argo CD 2.13, any `!` that matches denies. */
  public destinationDenial(target: ResolvedDestination, anyDenialCounts: boolean): Denial | undefined {
    return this.cached(JSON.stringify([target.server, target.name, target.namespace, anyDenialCounts]), () => {
      let allowed = false;
      for (const [index, entry] of this.destinations.entries()) {
        const name = target.name === '' ? false : entry.name.matches(target.name);
        const server = entry.server.matches(target.server);
        const namespace = entry.namespace.matches(target.namespace);
        if (namespace !== false && (server !== false || name !== false)) allowed = true;
        else if (entry.name.denies && name === false) return index;
        else if (entry.server.denies && server === false && (anyDenialCounts || namespace)) return index;
        else if (entry.namespace.denies && namespace === false && (anyDenialCounts || server)) return index;
      }
      return allowed ? undefined : 'unlisted';
    });
  }

  /** Whether the project certainly refuses applications that live in this namespace. */
  public refusesNamespace(namespace: TextIfKnown, readsRegex: boolean): boolean {
    return (
      undefined !==
      this.cached(`${readsRegex} ${identity(namespace)}`, () =>
        mayMatchNamespace(this.namespaces, namespace, readsRegex) ? undefined : 'unlisted',
      )
    );
  }

  private cached(question: string, decide: () => Denial | undefined): Denial | undefined {
    if (!this.denials.has(question)) this.denials.set(question, decide());
    return this.denials.get(question);
  }
}

/** An entry of a project's `sourceNamespaces`, or of Argo CD's `application.namespaces`. */
export function namespacePatternOf(entry: Value): NamespacePattern {
  if (typeof entry !== 'string') return { glob: UNKNOWN };
  const isRegex = entry.length > 1 && entry.startsWith('/') && entry.endsWith('/');
  return { glob: globOf(entry), regex: isRegex ? regexOf(entry.slice(1, -1)) : undefined };
}

export function mayMatchNamespace(patterns: NamespacePattern[], namespace: TextIfKnown, readsRegex: boolean): boolean {
  return patterns.some(
    ({ glob, regex }) =>
      glob.matches(namespace) !== false || (readsRegex && regex !== undefined && regex.matches(namespace) !== false),
  );
}

/** The text at a key. A missing one is empty, as in Go. */
export function knownTextAt(holder: Value | undefined, key: string): TextIfKnown {
  const value = holder instanceof Opaque || holder === null ? holder : (valueAt(holder, [key]) ?? '');
  return typeof value === 'string' ? value : undefined;
}

/** A list that cannot be read stands as one entry that cannot be read. */
function entriesOf(spec: Value | undefined, field: string): Value[] {
  const list = spec instanceof Opaque ? spec : (valueAt(spec, [field]) ?? []);
  return Array.isArray(list) ? list : [null];
}

/** What a scoped cluster adds to its project's destinations. */
function destinationsOf(cluster: Manifest): Value[] {
  const server = normalServer(keyOf(cluster, 'server') ?? '');
  const namespaces = namespacesOf(cluster);
  return (namespaces.length ? namespaces : ['*']).map((namespace) => ({ server, namespace }));
}

function patternOf(text: TextIfKnown, separator?: string): Pattern {
  if (text === undefined) return UNKNOWN;
  if (text === '*') return { denies: false, matches: () => true };
  if (!text.startsWith('!')) return globOf(text, separator);
  const inner = globOf(text.slice(1), separator);
  return { denies: true, matches: (other) => (other === undefined ? undefined : !inner.matches(other)) };
}

/** A malformed glob matches nothing. */
function globOf(text: string, separator?: string): Pattern {
  const matcher = compileGlob(text, separator);
  return matcher ? { denies: false, matches: (other) => (other === undefined ? undefined : matcher(other)) } : NOTHING;
}

/** Argo CD reads these in .NET's dialect. Only what means the same in RE2 is judged. */
function regexOf(source: string): Pattern {
  if (/\(\?|\\[^-.dw]|\[[^\]]*\[|\[\^?\]/.test(source)) return UNKNOWN;
  try {
    const regex = RE2JS.compile(source);
    return { denies: false, matches: (text) => (text === undefined ? undefined : regex.test(text)) };
  } catch {
    return UNKNOWN;
  }
}
