// The sentences that the text and the Markdown share. `quote` sets off a name, which is the user's text.
import { Counts, Fate, ObjectChange, Report, ResourceChange } from './report';
import { labelOf } from '../render/resources';

type Quote = (text: string) => string;

const MAX_NAMED = 5;

const FATES: Record<Fate, string> = {
  deleted: 'deleted from the cluster',
  prunable: 'deleted by a sync with prune',
  kept: 'left in the cluster',
};

export function countLines({ summary, objects }: Report): string[] {
  if (objects.length === 0) return ['No changes.'];
  const line = (what: string, { added, changed, removed }: Counts): string =>
    `${what}: ${added} added, ${changed} changed, ${removed} removed`;
  return [
    line('Applications', summary.applications),
    line('Resources', summary.resources) +
      (summary.deletedResources ? ` (${summary.deletedResources} ${FATES.deleted})` : ''),
    ...(Object.values(summary.otherObjects).some(Boolean)
      ? [line('Sets, projects and credentials', summary.otherObjects)]
      : []),
    ...(summary.notRendered ? [`Not rendered: ${summary.notRendered}`] : []),
    ...(summary.failed ? [`Failed: ${summary.failed}`] : []),
  ];
}

/** The lines with a `!`: one for each change that deletes workloads, or may. */
export function warnings({ objects }: Report, quote: Quote): string[] {
  return objects.flatMap((object) => {
    const subject = `${object.kind} ${quote(object.name)}`;
    const named = (fate: Fate): string =>
      someOf(
        object.resources.filter((resource) => resource.fate === fate),
        quote,
      );
    const [deleted, prunable] = [named('deleted'), named('prunable')];
    if (object.replaced) return [replacement(object, quote)];
    if (object.change === 'removed') {
      const cause = object.parent ? `is no longer in ${quote(object.parent)}` : 'is removed';
      const isHarmless =
        object.kind === 'Application'
          ? object.cascades === false && !object.parent
          : object.kind === 'AppProject' || object.kind === 'Secret';
      if (object.fate === 'kept' || isHarmless) return [];
      if (object.kind === 'ApplicationSet') {
        return [`${subject} ${cause}, and its applications are ${FATES[object.fate!]}`];
      }
      if (object.cascades === undefined) {
        return [`${subject} ${cause}, and is ${FATES[object.fate!]}, perhaps with resources of its own`];
      }
      const resources = object.cascades
        ? ` with its resources${(deleted || prunable) && `: ${deleted || prunable}`}`
        : ', but its resources stay';
      return [`${subject} ${cause}, and is ${FATES[object.fate!]}${resources}`];
    }
    return [
      ...(deleted ? [`${subject} prunes ${deleted}`] : []),
      ...(prunable ? [`${subject} no longer has ${prunable}, which a sync with prune deletes`] : []),
      ...(object.moved ? [`${subject} has another destination cluster, and its resources stay in the old one`] : []),
    ];
  });
}

function replacement({ kind, name, cascades, addresses }: ObjectChange, quote: Quote): string {
  const also = kind === 'ApplicationSet' ? ', with its applications' : cascades ? ', with all its resources' : '';
  const cause = addresses
    ? `: its address changes from ${quote(addresses.before)} to ${quote(addresses.after)}. To keep it, use movedFrom or forget`
    : '';
  return `${kind} ${quote(name)} is destroyed by Terraform${also}, although it stays in the code${cause}`;
}

export function problemTitle({ kind, name, problem }: ObjectChange, quote: Quote): string {
  return `${kind} ${quote(name)} ${problem?.status === 'failed' ? 'failed' : 'is not rendered'}`;
}

export function objectTitle({ kind, name, parent, change, fate, problem }: ObjectChange): string {
  const state = [change, fate && FATES[fate], problem && 'resources not rendered'].filter(Boolean).join(', ');
  return `${kind} ${name}${parent ? `, from ${parent}` : ''}: ${state}`;
}

export function resourceTitle(resource: ResourceChange, quote: Quote): string {
  return `${quote(labelOf(resource))}: ${resource.change}${resource.fate ? `, ${FATES[resource.fate]}` : ''}`;
}

/** A titled part of an object's details. */
export interface Section {
  readonly title: string;
  readonly diff: string;
}

export function sectionsOf(object: ObjectChange, quote: Quote): Section[] {
  const hidden = (fields: string[]): string =>
    fields.length ? ` (hidden values changed: ${fields.map(quote).join(', ')})` : '';
  const relabelled = object.resources.filter(({ versionLabelsOnly }) => versionLabelsOnly);
  const forgotten = object.forgotten && `Terraform forgets it at ${quote(object.forgotten)}, and leaves it running`;
  return [
    ...(forgotten ? [{ title: forgotten, diff: '' }] : []),
    ...(object.diff ? [{ title: `Its own manifest${hidden(object.hiddenFields)}`, diff: object.diff }] : []),
    ...object.resources
      .filter(({ versionLabelsOnly }) => !versionLabelsOnly)
      .map((resource) => ({
        title: resourceTitle(resource, quote) + hidden(resource.hiddenFields),
        diff: resource.diff,
      })),
    ...(relabelled.length
      ? [{ title: `Only the version labels changed in ${someOf(relabelled, quote, Infinity)}`, diff: '' }]
      : []),
  ];
}

function someOf(resources: ResourceChange[], quote: Quote, limit = MAX_NAMED): string {
  const rest = resources.length > limit ? ` and ${resources.length - limit} more` : '';
  return (
    resources
      .slice(0, limit)
      .map((resource) => quote(labelOf(resource)))
      .join(', ') + rest
  );
}
