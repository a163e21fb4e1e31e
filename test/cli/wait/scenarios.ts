// Rollouts and how each must end. test/live/wait.test.ts runs them on a real Argo CD, and replay.test.ts on recordings
// of that.
import { WaitRequest } from '../../../src/values/gate-request';
import { WebOptions } from '../../support/web-chart';

export interface Scenario {
  /** What was deployed earlier, in order, each with what Argo CD then reaches. */
  before?: [WebOptions, (status: any) => unknown][];
  deploy: WebOptions;
  options?: Partial<WaitRequest>;
  /** The start of the error. Without it, the rollout succeeds. */
  error?: RegExp;
  /** The error where that has more than the Application says. */
  liveError?: RegExp;
  /** A line of progress. */
  line?: RegExp;
  /** The changes that the watcher makes, beside refreshes. */
  changes?: string[];
}

const healthy = (status: any) =>
  status.operationState?.phase === 'Succeeded' && status.sync.status === 'Synced' && status.health.status === 'Healthy';
const GOOD: [WebOptions, typeof healthy] = [{}, healthy];
const failed = (status: any) => status.operationState?.phase === 'Failed';
const hasCondition = (status: any) => status.conditions;
const isRetrying = (status: any) => status.operationState?.retryCount;
const BAD_PORT = { port: 99999 };
const MANUAL = { syncPolicy: undefined };
const retrying = (limit: number, duration: string) => ({
  syncPolicy: { automated: {}, retry: { limit, backoff: { duration, maxDuration: '1h' } } },
});

export const SCENARIOS: Record<string, Scenario> = {
  create: { deploy: {} },
  upgrade: {
    before: [GOOD],
    deploy: { version: '2.0.0', values: { message: 'new', unused: { empty: {}, none: null, off: false } } },
  },
  'already-in-sync': { before: [GOOD], deploy: { values: { message: 'hello' } } },
  'missing-version': {
    before: [GOOD],
    deploy: { version: '9.9.9' },
    error: /^helm pull: chart "web" version "9.9.9" not found .*\(ComparisonError\)/,
  },
  'bad-values': {
    before: [GOOD],
    deploy: { values: { message: '' } },
    error: /^helm template: .*a message is required \(ComparisonError\)/,
  },
  'mended-version': { before: [GOOD, [{ version: '9.9.9' }, hasCondition]], deploy: { version: '2.0.0' } },
  'missing-project': {
    before: [GOOD],
    deploy: { spec: { project: 'absent' } },
    error: /^Application referencing project absent .*\(InvalidSpecError\)/,
  },
  'one-error-after-another': {
    before: [[{ version: '9.9.9' }, hasCondition]],
    deploy: { spec: { project: 'absent' } },
    error: /^Application referencing project absent which does not exist \(InvalidSpecError\)/,
  },
  'mended-project': { before: [GOOD, [{ spec: { project: 'absent' } }, hasCondition]], deploy: {} },
  'invalid-resource': {
    before: [GOOD],
    deploy: { values: BAD_PORT, spec: retrying(1, '5s') },
    line: /Service default\/invalid-resource: .*99999.*\(attempt 1 failed; retrying\)/,
    error: /^Service default\/invalid-resource: .*99999.*\(the sync failed\)/,
  },
  'failed-again': {
    before: [[{ values: BAD_PORT }, failed]],
    deploy: { values: BAD_PORT },
    error: /^Service default\/failed-again: .*99999/,
  },
  'mended-resource': { before: [[{ values: BAD_PORT }, failed]], deploy: {} },
  'mended-during-retries': {
    before: [[{ values: BAD_PORT, spec: retrying(5, '30m') }, isRetrying]],
    deploy: { version: '2.0.0' },
    changes: ['terminate'],
  },
  'failed-hook': {
    before: [GOOD],
    deploy: { values: { message: 'new', failingHook: 'PostSync' } },
    error:
      /^PostSync hook Job default\/failed-hook-hook: Job was active longer than specified deadline \(the sync failed\)/,
  },
  'rolled-back-hook': {
    before: [GOOD, [{ values: { message: 'new', failingHook: 'PreSync' } }, failed]],
    deploy: {},
    line: /Synced and Healthy, with no new sync since the one that failed/,
  },
  'changed-only-the-failed-hook': {
    before: [[{ values: { failingHook: 'PostSync' } }, failed]],
    deploy: {},
    error: /^PostSync hook Job .*\(the sync failed\)/,
  },
  degraded: {
    before: [GOOD],
    deploy: { values: { replicas: 1 } },
    options: { grace: '2s' },
    error: /^Degraded/,
    liveError:
      /^Deployment default\/degraded: ProgressDeadlineExceeded: ReplicaSet .* has timed out progressing\. \(Degraded\)/,
  },
  'mended-degraded': {
    before: [[{ values: { replicas: 1 } }, (status) => status.health?.status === 'Degraded']],
    deploy: {},
  },
  'left-to-prune': {
    before: [[{ values: { extra: true } }, healthy]],
    deploy: {},
    error: /^ConfigMap default\/left-to-prune-extra must be pruned, and pruning is off/,
  },
  'new-destination': {
    before: [GOOD],
    deploy: { spec: { destination: { name: 'in-cluster', namespace: 'kube-public' } } },
    error: /^ConfigMap .*: still OutOfSync, though this revision has been synced/,
  },
  'manual-sync': { deploy: { spec: MANUAL }, options: { sync: true }, changes: ['sync'] },
  'manual-sync-fails': {
    deploy: { values: BAD_PORT, spec: MANUAL },
    options: { sync: true },
    changes: ['sync'],
    error: /^Service default\/manual-sync-fails: .*99999/,
  },
  'mended-sync-options': {
    before: [[{ spec: { destination: { name: 'in-cluster', namespace: 'new' }, ...retrying(5, '30m') } }, isRetrying]],
    deploy: {
      spec: {
        destination: { name: 'in-cluster', namespace: 'new' },
        syncPolicy: { automated: {}, syncOptions: ['CreateNamespace=true'] },
      },
    },
    options: { sync: true },
    changes: ['terminate', 'sync'],
  },
};
