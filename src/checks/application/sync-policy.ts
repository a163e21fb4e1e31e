// Automated sync, retries and the namespace's metadata.
import { SHARED_RULES } from './shared';
import { hasSyncOption, lacksSyncOption } from './sync-options';
import { isDuration } from '../../values/duration';
import { isTree, Tree, Value } from '../../values/value';
import { below, finding } from '../helpers';
import { checkAnnotations, checkLabels } from '../metadata';
import { Finding, Rule, Subject } from '../rule';

export const SYNC_POLICY_RULES = {
  duration: {
    id: 'invalid-backoff',
    level: 'warning',
    summary:
      "A retry's `duration` or `maxDuration` is neither seconds nor a Go duration, so a failed sync is not tried again.",
  },
  factor: { id: 'backoff-factor', level: 'warning', summary: "A retry's `factor` is below 1, so there is no delay." },
  noLimit: {
    id: 'retry-without-limit',
    level: 'warning',
    summary: '`retry` has options but no `limit`, which means no retry at all.',
  },
  namespaceMetadata: {
    id: 'unmanaged-namespace-metadata',
    level: 'warning',
    summary: '`managedNamespaceMetadata` is set without `CreateNamespace=true`.',
  },
} satisfies Record<string, Rule>;

export function checkSyncPolicy({ manifest: { spec } }: Subject): Finding[] {
  if (!isTree(spec) || !isTree(spec.syncPolicy)) return [];
  const { automated, retry, managedNamespaceMetadata } = spec.syncPolicy;
  return below(
    ['spec', 'syncPolicy'],
    [
      ...checkAutomated(automated),
      ...(isTree(retry) ? below(['retry'], checkRetry(retry)) : []),
      ...(isTree(managedNamespaceMetadata)
        ? below(['managedNamespaceMetadata'], checkNamespaceMetadata(managedNamespaceMetadata, spec))
        : []),
    ],
  );
}

function checkAutomated(automated: Value | undefined): Finding[] {
  if (!isTree(automated) || automated.allowEmpty !== true || automated.prune !== undefined) return [];
  return [
    finding(
      SHARED_RULES.idle,
      ['automated', 'allowEmpty'],
      undefined,
      'does nothing without prune',
      'remove it, or set prune',
    ),
  ];
}

function checkRetry({ limit, backoff, refresh }: Tree): Finding[] {
  const findings: Finding[] = [];
  // A limit of 0 was removed as a zero value. With no backoff beside it, that is how to turn retries off.
  if (limit === undefined && (isTree(backoff) || refresh === true)) {
    const problem = 'is missing or 0, so a failed sync is never tried again';
    findings.push(finding(SYNC_POLICY_RULES.noLimit, ['limit'], undefined, problem, 'give a limit, such as 5'));
  }
  if (!isTree(backoff)) return findings;
  for (const field of ['duration', 'maxDuration']) {
    const value = backoff[field];
    // A bare number is seconds.
    if (typeof value !== 'string' || /^[-+]?\d+$/.test(value) || isDuration(value)) continue;
    const fix = 'write it as "30s", "2m" or "1h30m"; the largest unit is h';
    findings.push(
      finding(
        SYNC_POLICY_RULES.duration,
        ['backoff', field],
        value,
        'is not a duration, so a failed sync is not tried again',
        fix,
      ),
    );
  }
  if (typeof backoff.factor === 'number' && backoff.factor < 1) {
    const fix = 'give 1 for a steady delay, or more';
    findings.push(
      finding(SYNC_POLICY_RULES.factor, ['backoff', 'factor'], backoff.factor, 'leaves no delay between retries', fix),
    );
  }
  return findings;
}

function checkNamespaceMetadata({ labels, annotations }: Tree, spec: Tree): Finding[] {
  if (hasSyncOption(spec, 'CreateNamespace=true')) {
    return [...checkLabels(labels, ['labels']), ...checkAnnotations(annotations, ['annotations'])];
  }
  if (!lacksSyncOption(spec, 'CreateNamespace=true')) return [];
  const problem = 'is never applied without the sync option CreateNamespace=true';
  return [
    finding(SYNC_POLICY_RULES.namespaceMetadata, [], undefined, problem, 'add that option (createNamespace in props)'),
  ];
}
