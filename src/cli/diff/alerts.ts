// The lines at the top of a diff that say what is deleted, and what is not deleted yet.
import { Fate, ObjectChange, Report } from './report';
import { FATES, heldLabel, Quote } from './wording';
import { someOf } from '../io/phrases';
import { labelOf } from '../render/resources';

/** The lines with a `!`: what the change deletes with no further step, and what it leaves behind in another cluster. */
export function warnings({ objects, summary }: Pick<Report, 'objects'> & Partial<Report>, quote: Quote): string[] {
  const lines = objects.flatMap((object) => [
    ...(object.fate === 'deleted' ? deletion(object, quote) : pruned(object, quote)),
    ...(object.namespaces ?? []).map(({ name, contents }) => {
      const named = someOf(contents.map((resource) => heldLabel(resource, quote)));
      return `Namespace ${quote(name)} is deleted with all that is in it${named && `, which includes ${named}`}`;
    }),
    ...moves(object).map((move) => `${subjectOf(object, quote)} ${move}`),
  ]);
  const hidden = summary?.hidden?.deletions;
  if (!hidden) return lines;
  return [`The filters hide ${hidden === 1 ? '1 line about a deletion' : `${hidden} lines about deletions`}`, ...lines];
}

/** The lines with a `*`: deletions that wait for someone or are refused, and what else stops the deploy. */
export function notices({ objects }: Pick<Report, 'objects'>, quote: Quote): string[] {
  return objects.flatMap((object) => {
    const { fate, needsImport } = object;
    const [prunable, unconfirmed] = (['prunable', 'unconfirmed'] as const).map((one) => namesOf(object, one, quote));
    const cause = causeOf(object, quote);
    const lines =
      fate === 'refused'
        ? [
            `${cause}, but it has deletionProtection, so its deletion is refused${object.parent ? '' : ' and the deploy fails'}`,
          ]
        : fate === 'unconfirmed' || fate === 'prunable'
          ? [`${cause}, and is ${awaited(object, unconfirmed || prunable)}`]
          : [
              prunable && `no longer has ${prunable}, which a sync with prune deletes`,
              unconfirmed && `no longer has ${unconfirmed}, which is pruned once someone confirms it`,
              needsImport &&
                `exists already, so the deploy of stack ${quote(needsImport)} stops. Give it importExisting: true`,
            ];
    return lines.filter(Boolean).map((line) => `${subjectOf(object, quote)} ${line}`);
  });
}

function deletion(object: ObjectChange, quote: Quote): string[] {
  const { kind, cascades, replaced, destroyed, addresses, formerParent, parent } = object;
  const subject = subjectOf(object, quote);
  const named = namesOf(object, 'deleted', quote);
  if (destroyed) {
    const also = kind === 'ApplicationSet' ? ', with its applications' : cascades ? ', with all its resources' : '';
    const cause = addresses
      ? `: its address changes from ${quote(addresses.before)} to ${quote(addresses.after)}. To keep it, use movedFrom or forget`
      : '';
    return [
      `${subject} is destroyed by Terraform${also}, although it stays in the code${cause}`,
      ...(named ? [`${subject} loses ${named}`] : []),
    ];
  }
  // Removing one of these is a plain request to delete it, and no workload goes with it.
  const isHarmless =
    kind === 'Application' ? cascades === false && !parent : kind === 'AppProject' || kind === 'Secret';
  if (isHarmless && !replaced) return [];

  const start = `${subject} ${causeOf(object, quote)}, and`;
  if (kind === 'ApplicationSet') return [`${start} its applications are ${FATES.deleted}`];
  const advice = formerParent && cascades !== false ? `. ${safeWayOutOf(formerParent)}` : '';
  const line = `${start} is ${FATES.deleted}${resourcesClause(object, named)}${advice}`;
  return [line, ...(cascades === false ? pruned(object, quote) : [])];
}

function pruned(object: ObjectChange, quote: Quote): string[] {
  const named = namesOf(object, 'deleted', quote);
  return named ? [`${subjectOf(object, quote)} prunes ${named}`] : [];
}

function moves({ moved, mayHaveMoved, otherCluster, change, fate }: ObjectChange): string[] {
  const stays = fate === 'deleted' ? '' : ', and the old one keeps it and all that it deploys';
  return [
    moved && fate !== 'deleted' && 'has another destination cluster, and its resources stay in the old one',
    mayHaveMoved &&
      'names its destination in another way. If that is another cluster, its resources stay in the old one',
    otherCluster === 'certain' && `goes to another cluster, since its provider's settings change${stays}`,
    otherCluster === 'unknown' &&
      (change === 'added'
        ? "is in Terraform's state but not in the cluster. If its provider reaches another cluster now, it stays in the old one too"
        : `may go to another cluster, since its provider's settings change${stays}`),
  ].filter((line) => typeof line === 'string');
}

function causeOf({ change, parent, formerParent, destroyed }: ObjectChange, quote: Quote): string {
  if (destroyed) return 'is to be destroyed by Terraform, although it stays in the code';
  if (formerParent) return `leaves ${quote(formerParent)}`;
  if (change !== 'removed') return 'goes with the set, application or Namespace that has it';
  return parent ? `is no longer in ${quote(parent)}` : 'is removed';
}

function awaited(object: ObjectChange, named: string): string {
  if (object.fate === 'prunable') return FATES.prunable + resourcesClause(object, named);
  return `deleted${object.cascades ? ' with its resources' : ''} once someone confirms it${named && `: ${named}`}`;
}

function resourcesClause({ kind, cascades }: ObjectChange, named: string): string {
  if (kind === 'AppProject' || kind === 'Secret') return '';
  if (cascades === undefined) return ', perhaps with resources of its own';
  return cascades ? ` with its resources${named && `: ${named}`}` : ', but its resources stay';
}

function safeWayOutOf(parent: string): string {
  return parent.startsWith('ApplicationSet ')
    ? 'To keep them, first deploy the set with deletionPolicy ORPHAN (preserveResourcesOnDeletion), then without the row, and then add the application in its new place'
    : 'To keep them, first sync it with the annotation argocd.argoproj.io/sync-options: Prune=false,Delete=false';
}

function subjectOf({ kind, name }: ObjectChange, quote: Quote): string {
  return `${kind} ${quote(name)}`;
}

function namesOf({ resources, alsoDeleted = [] }: ObjectChange, fate: Fate, quote: Quote): string {
  const removed = resources.filter((resource) => resource.fate === fate && !resource.withNamespace);
  return someOf([...removed, ...(fate === 'deleted' ? alsoDeleted : [])].map((resource) => quote(labelOf(resource))));
}
