// The watcher's decisions, on readings that were recorded from a real Argo CD.
import { loadRecording, Recorded } from './recording';
import { SCENARIOS } from './scenarios';
import { Report, Rollout } from '../../../src/cli/wait/rollout';
import { Target, WaitSettings } from '../../../src/cli/wait/verdict';
import { parseDuration } from '../../../src/values/duration';

const DEFAULTS = { health: ['Healthy'], sync: false, children: false, sensitive: false, graceMilliseconds: 0 };
const STEP = 200;

/**
 * Judges after each reading and, as the watcher does, in between. It stops at a final verdict, or a minute after the
 * last reading.
 */
function replay(readings: Recorded[], settings: Partial<WaitSettings> = {}, manifest = readings[0].object) {
  const target: Target = { kind: 'Application', ...readings[0].object.metadata };
  const rollout = new Rollout(target, { ...DEFAULTS, ...settings }, { manifest, ignoreChanges: [] });
  const reports: (Report & { at: number })[] = [];
  for (const [index, { at, object }] of readings.entries()) {
    rollout.observe({ target, object });
    for (let now = at; now === at || now < (readings[index + 1]?.at ?? at + 60_000); now += STEP) {
      reports.push({ ...rollout.judge(now)[0], at: now });
      if (['done', 'failed'].includes(reports.at(-1)!.state)) return reports;
    }
  }
  return reports;
}

const outcome = (name: string, settings?: Partial<WaitSettings>) => replay(loadRecording(name), settings).at(-1)!;
const changesOf = (reports: Report[]) => [...new Set(reports.flatMap(({ change }) => change?.purpose ?? []))];

/** A recording with an edit to every reading. */
function edited(name: string, edit: (object: any) => unknown) {
  const readings = loadRecording(name);
  for (const { object } of readings) edit(object);
  return readings;
}

describe.each(Object.entries(SCENARIOS))('%s', (name, { options, error, line, changes = [] }) => {
  const settings = { ...options, graceMilliseconds: parseDuration(options?.grace ?? '0') };

  test('ends as it did', () => {
    const reports = replay(loadRecording(name), settings);
    const last = reports.at(-1)!;
    expect(last).toMatchObject(error ? { state: 'failed', reason: expect.stringMatching(error) } : { state: 'done' });
    if (line) expect(reports.map(({ reason }) => reason)).toContainEqual(expect.stringMatching(line));
    expect(changesOf(reports)).toEqual(['refresh', ...changes]);
    if (!error) {
      expect(last.object).toMatchObject({
        operation: undefined,
        status: { sync: { status: 'Synced' }, health: { status: 'Healthy' } },
      });
    }
  });

  test('does not end on the status that was there at the deploy', () => {
    expect(replay(loadRecording(name).slice(0, 1), settings).at(-1)!.state).toBe('waiting');
  });

  test('shows no name or message of a sensitive object', () => {
    const reports = replay(loadRecording(name), { ...settings, sensitive: true });
    expect(reports.at(-1)!.state).toBe(error ? 'failed' : 'done');
    const text = JSON.stringify(reports.map(({ reason, advice, change }) => [reason, advice, change]));
    for (const value of [name, '99999', '9.9.9', 'absent', 'is required']) expect(text).not.toContain(value);
  });
});

describe('grace', () => {
  test.each(['missing-version', 'missing-project', 'degraded', 'new-destination'])(
    '%s fails once it has lasted that long',
    (name) => {
      const reports = replay(loadRecording(name), { graceMilliseconds: 30_000 });
      const lasted = reports.at(-1)!.at - reports[reports.map(({ state }) => state).lastIndexOf('waiting') + 1].at;
      expect(reports.at(-1)!.state).toBe('failed');
      expect(lasted).toBeGreaterThanOrEqual(30_000);
      expect(lasted).toBeLessThanOrEqual(30_000 + STEP);
    },
  );

  test.each(['failed-hook', 'left-to-prune'])('%s is final, and gets none', (name) => {
    expect(outcome(name, { graceMilliseconds: 3_600_000 }).state).toBe('failed');
  });

  test('an error that goes away in time does not fail the wait', () => {
    const broken = loadRecording('missing-version');
    const { object } = loadRecording('upgrade').at(-1)!;
    const mended = { at: broken.at(-1)!.at + 20_000, object: { ...object, metadata: broken[0].object.metadata } };
    const reports = replay([...broken, mended], { graceMilliseconds: 30_000 }, {});
    expect(reports.at(-1)!.state).toBe('done');
    // Argo CD would not look again by itself, nor leave its cache of errors.
    const asked = reports
      .filter(({ at, change }) => at > broken.at(-1)!.at && change)
      .map(({ change }) => (change!.patch as any).metadata.annotations);
    expect(asked).toContainEqual({ 'argocd.argoproj.io/refresh': 'hard' });
  });
});

describe('options', () => {
  test('health can accept Degraded', () => {
    expect(outcome('degraded', { health: ['Degraded'] })).toMatchObject({
      state: 'done',
      reason: 'Synced and Degraded',
    });
  });

  test('requireOperation: false does not wait for a hook', () => {
    expect(outcome('failed-hook', { requireOperation: false }).state).toBe('done');
  });

  test('requireOperation: true does not accept that the last sync failed', () => {
    const { reason } = outcome('rolled-back-hook', { requireOperation: true });
    expect(reason).toContain('requireOperation asks for one that succeeded');
  });

  test('without sync, an application under manual sync waits for someone', () => {
    const readings = loadRecording('manual-sync');
    const reports = replay(
      readings.slice(
        0,
        readings.findIndex(({ object }) => object.operation),
      ),
    );
    expect(reports.at(-1)).toMatchObject({ state: 'waiting', reason: 'OutOfSync, and waiting for someone to sync it' });
    expect(changesOf(reports)).toEqual(['refresh']);
  });

  test('sync has the options and the retry of the spec, and does not prune', () => {
    const syncPolicy = { syncOptions: ['ServerSideApply=true'], retry: { limit: 2 } };
    const reports = replay(
      edited('manual-sync', ({ spec }) => (spec.syncPolicy = syncPolicy)),
      { sync: true },
    );
    expect((reports.find(({ change }) => change?.purpose === 'sync')!.change!.patch as any).operation).toEqual({
      initiatedBy: { username: 'cdktf-argocd' },
      sync: { syncOptions: syncPolicy.syncOptions },
      retry: syncPolicy.retry,
    });
  });
});

describe('an operation is left alone if it', () => {
  const changesWith = (edit: (operationState: any) => unknown) =>
    changesOf(
      replay(edited('mended-during-retries', ({ status }) => status.operationState && edit(status.operationState))),
    );

  test('was started by hand', () => {
    expect(changesWith((state) => (state.operation.initiatedBy = { username: 'admin' }))).toEqual(['refresh']);
  });

  test('is in its first attempt', () => {
    expect(changesWith((state) => delete state.retryCount)).toEqual(['refresh']);
  });

  test('differs only in its sync options, and no other sync would follow', () => {
    expect(changesOf(replay(loadRecording('mended-sync-options')))).toEqual(['refresh']);
  });
});

test("a refresh that was under way at the deploy is not taken for the watcher's own", () => {
  const [{ object: stale }] = loadRecording('missing-project');
  const refreshing = {
    ...stale,
    metadata: { ...stale.metadata, annotations: { 'argocd.argoproj.io/refresh': 'normal' } },
  };
  const reports = replay([
    { at: 0, object: refreshing },
    { at: 100, object: stale },
  ]);
  expect(stale.status).toMatchObject({ sync: { status: 'Synced' }, health: { status: 'Healthy' } });
  expect(reports.at(-1)).toMatchObject({ state: 'waiting', change: { purpose: 'refresh' } });
});

test('the old Degraded does not count while the sync that mends it has not applied anything', () => {
  const readings = edited(
    'mended-degraded',
    ({ status }) => status.operationState && (status.operationState.phase = 'Running'),
  );
  const reports = replay(readings.filter(({ object }) => object.status.health.status === 'Degraded'));
  expect(new Set(reports.map(({ state }) => state))).toEqual(new Set(['waiting']));
});

describe('with a source hydrator', () => {
  const sourceHydrator = {
    drySource: { repoURL: 'https://git.example.com/apps.git', path: 'web', targetRevision: 'v2' },
    syncSource: { targetBranch: 'env/prod', path: 'out' },
  };
  const ending = (currentOperation: object) =>
    replay(
      edited('already-in-sync', ({ spec, status }) => {
        Object.assign(spec, { source: undefined, sourceHydrator });
        status.sync.comparedTo.source = {
          repoURL: sourceHydrator.drySource.repoURL,
          path: 'out',
          targetRevision: 'env/prod',
        };
        status.sourceHydrator = { currentOperation };
      }),
    ).at(-1);

  test('the hydration of the last spec does not count', () => {
    const older = { ...sourceHydrator, drySource: { ...sourceHydrator.drySource, targetRevision: 'v1' } };
    expect(ending({ phase: 'Hydrated', sourceHydrator: older })).toMatchObject({
      state: 'waiting',
      reason: 'waiting for the source hydrator',
    });
    expect(ending({ phase: 'Hydrated', sourceHydrator })).toMatchObject({ state: 'done' });
  });

  test('a failed hydration fails the wait', () => {
    expect(ending({ phase: 'Failed', message: 'no push', sourceHydrator })).toMatchObject({
      state: 'failed',
      reason: 'no push (hydration failed)',
    });
  });
});
