// Judges one reading of an ApplicationSet.
import { shortMessage } from './messages';
import { Target, Verdict, WaitSettings } from './verdict';
import { ApplicationSet, ApplicationSetCondition } from '../../argocd/types.generated';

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
  if ((set.status?.resourcesCount ?? 0) > count) {
    return {
      state: 'failed',
      reason: `its status lists only ${count} of ${set.status!.resourcesCount} applications`,
      advice: 'Turn wait off.',
    };
  }
  return { state: 'done', reason: `has ${count} application${count === 1 ? '' : 's'}` };
}

/** The applications that a set has generated. */
export function applicationsOf({ metadata, status }: ApplicationSet): Target[] {
  return (status?.resources ?? []).map(({ name }) => ({
    kind: 'Application',
    namespace: metadata.namespace!,
    name: name!,
  }));
}

/** Whether the set's controller syncs its applications, in an order of its own. */
export const isRollingSync = ({ spec }: ApplicationSet): boolean => spec.strategy?.type === 'RollingSync';
