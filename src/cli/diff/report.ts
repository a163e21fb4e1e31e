// The result of a diff. `--format json` prints it as it is, and docs/preview.md describes it.
import { Problem } from '../render/errors';
import { ResourceId } from '../render/resources';

export type Change = 'added' | 'changed' | 'removed';

/** What becomes of the live copy of something that is removed. `prunable` stays until a sync with pruning. */
export type Fate = 'deleted' | 'prunable' | 'kept';

/** The difference between two documents. */
export interface Difference {
  /** The hunks of a unified diff of the YAML. */
  readonly diff: string;
  /** The fields that changed, but whose values are hidden. */
  readonly hiddenFields: string[];
}

export interface ResourceChange extends ResourceId, Difference {
  readonly change: Change;
  readonly fate?: Fate;
  /** Whether nothing changed but the labels with the chart's and the app's version. */
  readonly versionLabelsOnly?: boolean;
}

/** An Application, a set, a project or one of Argo CD's Secrets. Its own `diff` is that of its manifest. */
export interface ObjectChange extends Difference {
  readonly kind: string;
  readonly name: string;
  /** The set or the application that gives it, with its kind. */
  readonly parent?: string;
  /** `unknown` if its manifest is the same and it has a `problem`. */
  readonly change: Change | 'unknown';
  readonly fate?: Fate;
  /** Whether Terraform destroys the live object although it stays in the code. */
  readonly replaced?: boolean;
  /** The Terraform address at which it is left running, although Terraform no longer manages it there. */
  readonly forgotten?: string;
  /** Its old and its new Terraform address, if that is why it is `replaced`. */
  readonly addresses?: { readonly before: string; readonly after: string };
  /** Whether its destination is another cluster now. */
  readonly moved?: boolean;
  readonly problem?: Problem;
  /** Whether deleting it deletes its resources. It is left out if its finalizers are not known. */
  readonly cascades?: boolean;
  readonly resources: ResourceChange[];
}

export type Counts = Record<Change, number>;

export interface Report {
  readonly summary: {
    readonly applications: Counts;
    readonly resources: Counts;
    /** Sets, projects and Secrets. */
    readonly otherObjects: Counts;
    /** Resources that the change deletes from a cluster with no further step. */
    readonly deletedResources: number;
    readonly notRendered: number;
    readonly failed: number;
  };
  readonly objects: ObjectChange[];
}

export function toReport(objects: ObjectChange[]): Report {
  const count = (items: { change: string }[]): Counts => {
    const [added, changed, removed] = ['added', 'changed', 'removed'].map(
      (change) => items.filter((item) => item.change === change).length,
    );
    return { added, changed, removed };
  };
  const resources = objects.flatMap((object) => object.resources);
  return {
    summary: {
      applications: count(objects.filter(({ kind }) => kind === 'Application')),
      resources: count(resources),
      otherObjects: count(objects.filter(({ kind }) => kind !== 'Application')),
      deletedResources: resources.filter(({ fate }) => fate === 'deleted').length,
      notRendered: objects.filter(({ problem }) => problem?.status === 'not-rendered').length,
      failed: objects.filter(({ problem }) => problem?.status === 'failed').length,
    },
    objects,
  };
}
