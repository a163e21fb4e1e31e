// An Application's status has no generation. Whether a part of it is about the present spec shows only in the sources
// that it repeats.
import { isDeepStrictEqual } from 'node:util';
import {
  Application,
  ApplicationSource,
  ApplicationSpec,
  ApplicationStatus,
  SyncStatus,
} from '../../argocd/types.generated';

/** An application that Argo CD has compared with its sources. */
export type ComparedApplication = Application & { status: ApplicationStatus & { sync: SyncStatus } };

type WithSources = Pick<ApplicationSpec, 'source' | 'sources' | 'sourceHydrator'>;

/**
 * A value as Argo CD writes it back. Go leaves out empty fields, and the merge patch that writes the status loses nulls
 * in Helm values too.
 */
function normalize(value: unknown, isHelmValue = false): unknown {
  if (typeof value !== 'object' || value === null) return isHelmValue ? (value ?? undefined) : value || undefined;
  const entries = Object.entries(value)
    .map(([key, item]) => [key, normalize(item, isHelmValue || key === 'valuesObject')])
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(normalize(a), normalize(b));

/** The sources of a spec, of `comparedTo`, of a sync or of its result. */
function syncedSources({ source, sources, sourceHydrator }: WithSources): (ApplicationSource | undefined)[] {
  if (sources?.length) return sources;
  if (!sourceHydrator) return [source];
  const { drySource, syncSource } = sourceHydrator;
  return [
    {
      repoURL: syncSource.repoURL || drySource.repoURL,
      path: syncSource.path,
      targetRevision: syncSource.targetBranch,
    },
  ];
}

const revisionsOf = ({ revision, revisions }: Pick<SyncStatus, 'revision' | 'revisions'>): (string | undefined)[] =>
  revisions?.length ? revisions : [revision];

/** Whether the sync status and the health are about the present spec. */
export function isCompared(application: Application): application is ComparedApplication {
  const { spec, status } = application;
  const compared = status?.sync?.comparedTo;
  return (
    compared !== undefined &&
    isSame(syncedSources(spec), syncedSources(compared)) &&
    isSame(spec.destination, compared.destination) &&
    isSame(spec.ignoreDifferences, compared.ignoreDifferences)
  );
}

/** Whether the hydrator's last operation is about the present spec. */
export function isHydrating({ spec, status }: Application): boolean {
  return isSame(spec.sourceHydrator, status?.sourceHydrator?.currentOperation?.sourceHydrator);
}

/** Whether the last operation syncs the present sources. One that names none takes them from the spec. */
export function syncsSameSources({ spec, status: { operationState } }: ComparedApplication): boolean {
  const synced = operationState?.syncResult ?? operationState?.operation?.sync ?? {};
  const sources = syncedSources(synced);
  return normalize(sources) === undefined || isSame(syncedSources(spec), sources);
}

/** Whether a branch or a version range has moved on since Argo CD started its last automated sync. */
export function syncsOlderRevision({ status: { operationState, sync } }: ComparedApplication): boolean {
  const { initiatedBy, sync: started = {} } = operationState?.operation ?? {};
  const [before, now] = [revisionsOf(started), revisionsOf(sync)];
  return Boolean(initiatedBy?.automated) && [...before, ...now].every(Boolean) && !isSame(before, now);
}

/** Whether the last operation has the present sync options. */
export function syncsWithSameOptions({ spec, status: { operationState } }: ComparedApplication): boolean {
  return isSame(spec.syncPolicy?.syncOptions, operationState?.operation?.sync?.syncOptions);
}

/**
 * Whether the last operation synced the present sources at the present revisions, in which case automated sync will not
 * try them again.
 */
export function isAttempted(application: ComparedApplication): boolean {
  const { operationState, sync } = application.status;
  if (!operationState || operationState.operation?.sync?.dryRun || !syncsSameSources(application)) return false;
  return !operationState.syncResult || isSame(revisionsOf(operationState.syncResult), revisionsOf(sync));
}
