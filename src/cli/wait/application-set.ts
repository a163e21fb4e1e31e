// Judges one reading of an ApplicationSet.
import { quote } from './messages';
import { Target, Verdict, WaitSettings } from './verdict';
import { LiveObject } from '../cluster/cluster';

const conditionOf = ({ status }: LiveObject, type: string): LiveObject | undefined =>
  status?.conditions?.find((condition: LiveObject) => condition.type === type && condition.status === 'True');

/**
 * Judges the set itself, and not its applications. Argo CD never finishes the refresh of a set whose generator fails.
 */
export function judgeSet(set: LiveObject, { sensitive }: WaitSettings, isFresh: boolean): Verdict {
  const error = conditionOf(set, 'ErrorOccurred');
  if (error) return { state: 'failing', reason: `${quote(error.message, sensitive)} (${error.reason})` };
  if (!isFresh || !conditionOf(set, 'ResourcesUpToDate')) {
    return {
      state: 'waiting',
      reason: 'waiting for Argo CD to generate the applications',
      advice: 'Is the ApplicationSet controller running?',
    };
  }
  const count = applicationsOf(set).length;
  if (set.status.resourcesCount > count) {
    return {
      state: 'failed',
      reason: `its status lists only ${count} of ${set.status.resourcesCount} applications`,
      advice: 'Turn wait off.',
    };
  }
  return { state: 'done', reason: `has ${count} application${count === 1 ? '' : 's'}` };
}

/** The applications that a set has generated. */
export function applicationsOf({ metadata, status }: LiveObject): Target[] {
  return ((status.resources as LiveObject[]) ?? []).map(({ name }) => ({
    kind: 'Application',
    namespace: metadata.namespace,
    name,
  }));
}

/** Whether the set's controller syncs its applications, in an order of its own. */
export const isRollingSync = ({ spec }: LiveObject): boolean => spec.strategy?.type === 'RollingSync';
