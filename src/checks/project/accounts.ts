// The service accounts that Argo CD acts as. It reads them only where impersonation is on, which the stack does not
// show.
import { malformedGlob, Mistake } from './dead-patterns';
import { duplicatesIn } from './duplicates';
import { notEditable } from './not-editable';
import { Finding, Rule } from '../../findings/finding';
import { isTree, itemsOf, valueAt } from '../../values/value';
import { Subject } from '../rule';

export const ACCOUNT_RULE: Rule = {
  id: 'invalid-service-account',
  level: 'warning',
  summary:
    "An entry of `destinationServiceAccounts` has a bad pattern or account, so Argo CD's UI and CLI cannot edit the project.",
};

const PATH = ['spec', 'destinationServiceAccounts'];

export function checkAccounts({ manifest }: Subject): Finding[] {
  const accounts = valueAt(manifest, PATH);
  const findings = itemsOf(accounts).flatMap((entry, index) =>
    ['server', 'namespace', 'defaultServiceAccount'].flatMap((key) => {
      const value = valueAt(entry, [key]);
      if (typeof value !== 'string') return [];
      const mistake = key === 'defaultServiceAccount' ? accountMistake(value) : patternMistake(value);
      return mistake
        ? {
            rule: ACCOUNT_RULE,
            path: [...PATH, index, key],
            value,
            problem: notEditable(mistake.problem),
            fix: mistake.fix,
          }
        : [];
    }),
  );
  return [
    ...duplicatesIn(accounts, PATH, (entry) =>
      isTree(entry) ? [entry.server ?? '', entry.namespace ?? ''] : undefined,
    ),
    ...findings,
  ];
}

function patternMistake(glob: string): Mistake | undefined {
  if (!glob.includes('!')) return malformedGlob(glob);
  return {
    problem: 'has a "!", which inverts nothing here',
    fix: 'put the more specific entries first instead, since the first match counts',
  };
}

function accountMistake(account: string): Mistake | undefined {
  if (!/^ *$|[!*[\]{}\\/]/.test(account)) return undefined;
  return { problem: 'is blank or has one of ! * [ ] { } \\ /', fix: 'name one account, as "name" or "namespace:name"' };
}
