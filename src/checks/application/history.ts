// How many past syncs an application keeps.
import { valueAt } from '../../values/value';
import { finding } from '../helpers';
import { Finding, Rule, Subject } from '../rule';

export const HISTORY_RULES = {
  negative: {
    id: 'negative-history-limit',
    level: 'warning',
    summary: '`revisionHistoryLimit` is negative, which keeps no history.',
  },
} satisfies Record<string, Rule>;

export function checkHistory({ manifest }: Subject): Finding[] {
  const limit = valueAt(manifest, ['spec', 'revisionHistoryLimit']);
  if (typeof limit !== 'number' || limit >= 0) return [];
  const problem = 'acts as 0, so there is nothing to roll back to';
  return [finding(HISTORY_RULES.negative, ['spec', 'revisionHistoryLimit'], limit, problem, 'give 0 or more')];
}
