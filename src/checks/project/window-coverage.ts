// Argo CD compares a window's `clusters` with the destination as the application writes it, and never looks the cluster
// up.
import { compileGlob, Matcher } from '../../argocd/glob';
import { ResolvedDestination, TextIfKnown } from '../../argocd/project-permissions';
import { identity, isTree, itemsOf, Tree, Value } from '../../values/value';

/** An application as a window sees it. */
interface Candidate {
  readonly applications: TextIfKnown;
  readonly namespaces: TextIfKnown;
  readonly clusters: TextIfKnown;
}

interface Window {
  /** Equal for windows that do the same at the same times. */
  readonly effect: string;
  readonly needsAll: boolean;
  /** Only the lists that are given. A glob that is not known at synth has no matcher. */
  readonly selectors: { readonly key: keyof Candidate; readonly matchers: (Matcher | undefined)[] }[];
}

const SELECTORS = ['applications', 'namespaces', 'clusters'] as const;

/** A project's sync windows, compiled once for all of its applications. */
export class WindowCoverage {
  private readonly windows: Window[];

  constructor(syncWindows: Value | undefined) {
    this.windows = itemsOf(syncWindows).map((window) => compileWindow(isTree(window) ? window : {}));
  }

  /** The indexes of the windows that do not cover an application, but would if it gave its cluster the other way. */
  public missing(name: TextIfKnown, target: ResolvedDestination, givenBy: 'server' | 'name'): number[] {
    const written = { applications: name, namespaces: target.namespace, clusters: target[givenBy] };
    const other = { ...written, clusters: target[givenBy === 'server' ? 'name' : 'server'] };
    const covering = new Set(
      this.windows.filter((window) => covers(window, written, true)).map(({ effect }) => effect),
    );
    return this.windows.flatMap((window, index) =>
      !covering.has(window.effect) && covers(window, other, false) ? index : [],
    );
  }
}

function compileWindow(window: Tree): Window {
  const { kind, schedule, duration, timeZone, andOperator } = window;
  const matcherOf = (glob: Value): Matcher | undefined =>
    typeof glob === 'string' ? (compileGlob(glob) ?? (() => false)) : undefined;
  return {
    effect: identity([kind, schedule, duration, timeZone]),
    needsAll: andOperator === true,
    selectors: SELECTORS.filter((key) => window[key]).map((key) => ({
      key,
      matchers: [window[key]].flat().map(matcherOf),
    })),
  };
}

/** `ifUnknown` is the result of a match whose glob or text is a token. */
function covers({ needsAll, selectors }: Window, candidate: Candidate, ifUnknown: boolean): boolean {
  const matches = selectors.map(({ key, matchers }) => {
    const text = candidate[key];
    return matchers.some((matcher) => (matcher && text !== undefined ? matcher(text) : ifUnknown));
  });
  return matches.includes(true) && !(needsAll && matches.includes(false));
}
