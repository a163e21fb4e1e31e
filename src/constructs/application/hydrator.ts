import { Source } from './source';
import { Fault, isTree, Value } from '../../values/value';

/** Where the application is synced from, once its manifests are hydrated. */
export interface HydratorSyncSource {
  /** The branch that holds the hydrated manifests. */
  readonly targetBranch: string;

  /** The folder that holds them, which may not be the root. */
  readonly path: string;

  /**
   * The repository that holds them. Needs Argo CD 3.5.
   * @default - that of the dry source
   */
  readonly repoUrl?: string;
}

/** Where hydrated manifests are pushed, for another tool to promote. */
export interface HydratorTarget {
  /** The branch to push to. */
  readonly targetBranch: string;
}

/** Has Argo CD render a source, commit the result to Git, and sync from there. Needs Argo CD 2.14. */
export interface SourceHydrator {
  /** What is rendered. It needs `path` and `targetRevision`. A tool's options need Argo CD 3.3. */
  readonly drySource: Source;

  /** Where the application is synced from. */
  readonly syncSource: HydratorSyncSource;

  /**
   * Where hydrated manifests are pushed.
   * @default - to the branch of `syncSource`
   */
  readonly hydrateTo?: HydratorTarget;
}

export function renderHydrator(hydrator: SourceHydrator | undefined): object | undefined {
  if (hydrator == null) return undefined;
  const { repoUrl, ...syncSource } = hydrator.syncSource ?? {};
  return {
    ...hydrator,
    drySource: drySource(Source._render(hydrator.drySource)),
    syncSource: { ...syncSource, repoURL: repoUrl },
  };
}

function drySource(source: Value): Value {
  if (!isTree(source) || source.chart === undefined) return source;
  const fix = 'give the path of a chart that depends on this one';
  return { ...source, chart: new Fault('cannot be hydrated, since a dry source is a folder in Git', fix) };
}
