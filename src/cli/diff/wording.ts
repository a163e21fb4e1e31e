// The sentences that the text and the Markdown share. `quote` sets off a name, which is the user's text.
import { Counts, Fate, HeldResource, ObjectChange, Report, ResourceChange } from './report';
import { labelWithParent } from '../render/names';
import { labelOf } from '../render/resources';

export type Quote = (text: string) => string;

export const FATES: Record<Fate, string> = {
  deleted: 'deleted from the cluster',
  prunable: 'deleted by a sync with prune',
  unconfirmed: 'deleted once someone confirms it',
  refused: 'left in the cluster by deletionProtection',
  kept: 'left in the cluster',
  absent: 'not in the cluster',
};

export function countLines({ summary, objects, edits, notChecked }: Report): string[] {
  const others = summary.otherTerraformChanges
    ? [`Other Terraform resources that change: ${summary.otherTerraformChanges}`]
    : [];
  const problems = summary.hidden && summary.hidden.notRendered + summary.hidden.failed;
  const hidden = problems ? [`Left out by the filters, and failed or not rendered: ${problems}`] : [];
  if (objects.length === 0) {
    if (others.length) return [...others, ...hidden];
    if (edits) {
      // `--ignore` can hide the change that reverts an edit.
      const areKept = edits.every(({ fields }) => fields.every(({ onDeploy }) => onDeploy === 'kept'));
      return [`The cluster differs from the code${areKept ? ', and the deploy does not change that' : ''}.`, ...hidden];
    }
    if (summary.hidden) return ['No changes in what the filters select.', ...hidden];
    return [notChecked ? 'No changes in what could be checked.' : 'No changes.'];
  }
  const line = (what: string, { added, changed, removed }: Counts): string =>
    `${what}: ${added} added, ${changed} changed, ${removed} removed`;
  return [
    line('Applications', summary.applications),
    line('Resources', summary.resources) +
      (summary.deletedResources ? ` (${summary.deletedResources} ${FATES.deleted})` : ''),
    ...(Object.values(summary.otherObjects).some(Boolean)
      ? [line('Sets, projects and credentials', summary.otherObjects)]
      : []),
    ...others,
    ...(summary.notRendered ? [`Not rendered: ${summary.notRendered}`] : []),
    ...(summary.failed ? [`Failed: ${summary.failed}`] : []),
    ...hidden,
  ];
}

export function problemTitle({ kind, name, problem }: ObjectChange, quote: Quote): string {
  return `${kind} ${quote(name)} ${problem?.status === 'failed' ? 'failed' : 'is not rendered'}`;
}

export function objectTitle({ kind, name, parent, change, fate, problem }: ObjectChange): string {
  const state = [change, fate && FATES[fate], problem && 'resources not rendered'].filter(Boolean).join(', ');
  return `${kind} ${labelWithParent(name, parent)}: ${state}`;
}

export function resourceTitle(resource: ResourceChange, quote: Quote): string {
  const { change, fate, renamedFrom, mayChange, onlyMayChange } = resource;
  const state = [
    onlyMayChange ? 'may change' : change,
    fate && FATES[fate],
    renamedFrom && `renamed from ${quote(renamedFrom)}`,
  ];
  const random = mayChange
    ? ` (${onlyMayChange ? '' : 'may change: '}random, from inputs that may have changed: ${mayChange.map(quote).join(', ')})`
    : '';
  return `${quote(labelOf(resource))}: ${state.filter(Boolean).join(', ')}${random}`;
}

/** A titled part of an object's details. */
export interface Section {
  readonly title: string;
  readonly diff: string;
}

export function sectionsOf(object: ObjectChange, quote: Quote): Section[] {
  const hidden = (fields: string[]): string =>
    fields.length ? ` (hidden values changed: ${fields.map(quote).join(', ')})` : '';
  const listed = (title: string, names: string[] = []): Section[] =>
    names.length ? [{ title: `${title}: ${names.join(', ')}`, diff: '' }] : [];
  const { revisions } = object;
  const relabelled = object.resources.filter(({ versionLabelsOnly }) => versionLabelsOnly);
  const forgotten = object.forgotten && `Terraform forgets it at ${quote(object.forgotten)}, and leaves it running`;
  return [
    ...(forgotten ? [{ title: forgotten, diff: '' }] : []),
    ...listed(
      'Deleted, although it still has them',
      object.alsoDeleted?.map((resource) => quote(labelOf(resource))),
    ),
    ...(object.namespaces ?? []).flatMap(({ name, contents }) =>
      listed(
        `Deleted with Namespace ${quote(name)}`,
        contents.map((resource) => heldLabel(resource, quote)),
      ),
    ),
    ...(revisions && !object.diff
      ? [{ title: `Its revision: ${quote(revisions.before)} → ${quote(revisions.after)}`, diff: '' }]
      : []),
    ...(object.diff ? [{ title: `Its own manifest${hidden(object.hiddenFields)}`, diff: object.diff }] : []),
    ...object.resources
      .filter(({ versionLabelsOnly }) => !versionLabelsOnly)
      .map((resource) => ({
        title: resourceTitle(resource, quote) + hidden(resource.hiddenFields),
        diff: resource.diff,
      })),
    ...(relabelled.length
      ? [
          {
            title: `Only the version labels changed in ${relabelled.map((resource) => quote(labelOf(resource))).join(', ')}`,
            diff: '',
          },
        ]
      : []),
  ];
}

export function heldLabel(resource: HeldResource, quote: Quote): string {
  return `${quote(labelOf(resource))} of ${quote(resource.application)}`;
}
