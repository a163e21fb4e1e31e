// The result of a diff. `--format json` prints it, and docs/preview-reference.md describes it.
import { ReportedFinding } from '../check/report';
import { DriftedField } from '../drift/describe';
import { Problem } from '../render/errors';
import { Identity } from '../render/names';
import { ResourceId } from '../render/resources';

export type Change = 'added' | 'changed' | 'removed';

/**
 * What becomes of the live copy of something that is removed. `prunable` stays until a sync with pruning, and
 * `unconfirmed` until someone confirms. `refused` has `deletionProtection`, and `absent` was never in the cluster.
 */
export type Fate = 'deleted' | 'prunable' | 'unconfirmed' | 'refused' | 'kept' | 'absent';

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
  /** Whether it is deleted only because its Namespace is. */
  readonly withNamespace?: boolean;
  /** Its old name, if that differs in a hash alone. */
  readonly renamedFrom?: string;
  /** The random fields whose inputs changed, or may have. */
  readonly mayChange?: string[];
  /** Whether nothing else differs. */
  readonly onlyMayChange?: boolean;
  /** Whether nothing changed but the labels with the chart's and the app's version. */
  readonly versionLabelsOnly?: boolean;
}

/** A resource in a Namespace that is deleted. */
export interface HeldResource extends ResourceId {
  readonly application: string;
}

/** What a change does to a live object, beside an update. */
export interface Consequences {
  /** For an object that is removed or `replaced`. */
  readonly fate?: Fate;
  /** Whether something deletes the live object, or tries to, although it stays in the code. */
  readonly replaced?: boolean;
  /** Whether it is Terraform that has it `replaced`. */
  readonly destroyed?: boolean;
  /** Its old and its new Terraform address, if that is why it is `replaced`. */
  readonly addresses?: { readonly before: string; readonly after: string };
  /** The set or the application that it leaves, if that is why it is `replaced`. */
  readonly formerParent?: string;
  /** The Terraform address at which it is left running, although Terraform no longer manages it there. */
  readonly forgotten?: string;
  /** The stack that it goes to, if that cannot take it over without `importExisting`. */
  readonly needsImport?: string;
  /** Whether its destination is another cluster now. */
  readonly moved?: boolean;
  /** Whether its destination is written in another way, which may or may not name the same cluster. */
  readonly mayHaveMoved?: boolean;
  /** Whether its Terraform provider reaches another cluster now. */
  readonly otherCluster?: 'certain' | 'unknown';
  /** Whether deleting it deletes its resources. It is left out if its finalizers are not known. */
  readonly cascades?: boolean;
  /** Its resources that are deleted although it still has them. */
  readonly alsoDeleted?: ResourceId[];
  /** Its Namespaces that are deleted, each with what only that deletes. */
  readonly namespaces?: { readonly name: string; readonly contents: HeldResource[] }[];
}

/** An Application, a set, a project or one of Argo CD's Secrets. Its own `diff` is that of its manifest. */
export interface ObjectChange extends Difference, Consequences {
  readonly kind: string;
  readonly name: string;
  readonly identity?: Identity;
  /** The revisions of its sources, if they change. */
  readonly revisions?: { readonly before: string; readonly after: string };
  /** The set or the application that gives it, with its kind. */
  readonly parent?: string;
  /** `unknown` if its manifest is the same and it has a `problem`. */
  readonly change: Change | 'unknown';
  readonly problem?: Problem;
  readonly resources: ResourceChange[];
}

/** An object whose live copy someone has edited. */
export interface EditedObject extends Pick<ObjectChange, 'kind' | 'name' | 'identity'> {
  readonly fields: DriftedField[];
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
    /** The changes of a plan to resources that hold none of Argo CD's objects. */
    readonly otherTerraformChanges?: number;
    /** The lines with a `!` and with a `?` of the objects that a filter leaves out. */
    readonly hidden?: { readonly deletions: number; readonly notRendered: number; readonly failed: number };
  };
  readonly objects: ObjectChange[];
  /** Those of `check` that the change brings in. */
  readonly findings?: ReportedFinding[];
  /** Left out if there are none. */
  readonly edits?: EditedObject[];
  /** What could not be read from the cluster or compared with it, and why. Left out if there is nothing. */
  readonly notChecked?: string[];
}

function deletedBy({ resources, alsoDeleted = [], namespaces = [] }: ObjectChange): ResourceId[] {
  const removed = resources.filter(({ fate, withNamespace }) => fate === 'deleted' && !withNamespace);
  return [...removed, ...alsoDeleted, ...namespaces.flatMap(({ contents }) => contents)];
}

/** For `--summary`. */
export function withoutHunks(report: Report): Report {
  const objects = report.objects.map((object) => ({
    ...object,
    diff: '',
    resources: object.resources.map((resource) => ({ ...resource, diff: '' })),
  }));
  return { ...report, objects };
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
      deletedResources: objects.flatMap(deletedBy).length,
      notRendered: objects.filter(({ problem }) => problem?.status === 'not-rendered').length,
      failed: objects.filter(({ problem }) => problem?.status === 'failed').length,
    },
    objects,
  };
}
