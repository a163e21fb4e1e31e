// Judges one reading of an ApplicationSet.
import { shortMessage } from './messages';
import { Verdict, WaitSettings } from './verdict';
import { Application, ApplicationSet, ApplicationSetCondition } from '../../argocd/types.generated';
import { counted } from '../io/phrases';

const conditionOf = ({ status }: ApplicationSet, type: string): ApplicationSetCondition | undefined =>
  status?.conditions?.find((condition) => condition.type === type && condition.status === 'True');

/**
 * Judges the set itself, and not its applications. Argo CD never finishes the refresh of a set whose generator fails.
 */
export function judgeSet(set: ApplicationSet, { sensitive }: WaitSettings, isFresh: boolean): Verdict {
  const error = conditionOf(set, 'ErrorOccurred');
  if (error) return { state: 'failing', reason: `${shortMessage(error.message, sensitive)} (${error.reason})` };
  if (!isFresh || !conditionOf(set, 'ResourcesUpToDate')) {
    return {
      state: 'waiting',
      reason: 'waiting for Argo CD to generate the applications',
      advice: 'Is the ApplicationSet controller running?',
    };
  }
  const count = applicationsOf(set).length;
  // This is no failure: Argo CD 3.6 also sets it for a step that matches no application, and rolls out the rest.
  const doubt = conditionOf(set, 'InvalidRolloutConfig');
  const remark = doubt ? `, and a doubtful rollingSync: ${shortMessage(doubt.message, sensitive)}` : '';
  return { state: 'done', reason: `has ${counted(count, 'application')}${remark}` };
}

/** The names of the applications that a set has generated. */
export function applicationsOf({ status }: ApplicationSet): string[] {
  return (status?.resources ?? []).map(({ name }) => name!);
}

/** Before 2.12, Argo CD lists no applications in a set's status, and later versions cut a long list short. */
export function mayLackApplications({ status }: ApplicationSet): boolean {
  return !status?.resources?.length || (status.resourcesCount ?? 0) > status.resources.length;
}

/** The set with a status that lists those of these applications that it owns. */
export function withOwnedApplications(set: ApplicationSet, applications: Application[]): ApplicationSet {
  const resources = applications
    .map(({ metadata }) => metadata)
    .filter(
      ({ ownerReferences, deletionTimestamp }) =>
        !deletionTimestamp && ownerReferences?.some(({ uid }) => uid === set.metadata.uid),
    )
    .map(({ name }) => ({ name }));
  return { ...set, status: { ...set.status, resources } };
}

/** Whether the set's controller syncs its applications, in an order of its own. */
export const isRollingSync = ({ spec }: ApplicationSet): boolean => spec.strategy?.type === 'RollingSync';
