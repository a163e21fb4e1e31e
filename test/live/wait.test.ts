// The watcher alone, against a real Argo CD. With RECORD=1, this also writes the recordings in
// test/cli/wait/recordings.
import { createInterface } from 'node:readline';
import { Recorded, saveRecording } from '../cli/wait/recording';
import { SCENARIOS } from '../cli/wait/scenarios';
import { urlOf } from '../support/control-plane';
import { describeLive } from '../support/live';
import { runWatcher, startWatcher } from '../support/watcher';
import { publishWebChart, webApplication } from '../support/web-chart';

const NOTICES: Record<string, string> = { terminate: 'terminating the automated sync', sync: 'starting a sync' };

describeLive(
  'the watcher',
  (argo) => {
    const { plane } = argo;
    beforeAll(() => publishWebChart(argo));

    /** Argo CD takes over the fields when it rewrites an application, so an apply would remove none. */
    async function write(manifest: any) {
      const { name } = manifest.metadata;
      return (await plane.get(name))
        ? plane.patch(name, [{ op: 'replace', path: '/spec', value: manifest.spec }])
        : plane.create(manifest);
    }

    async function record(first: any) {
      const { name, resourceVersion } = first.metadata;
      const start = Date.now();
      const readings: Recorded[] = [{ at: 0, object: first }];
      const query = `watch=true&fieldSelector=metadata.name=${name}&resourceVersion=${resourceVersion}`;
      const watch = await plane.open('GET', `${urlOf('Application')}?${query}`);
      const lines = createInterface({ input: watch }).on('error', () => {});
      lines.on('line', (line) => readings.push({ at: Date.now() - start, object: JSON.parse(line).object }));
      return () => {
        watch.destroy();
        saveRecording(name, readings);
      };
    }

    test.concurrent.each(Object.entries(SCENARIOS))(
      '%s',
      async (name, { before = [], deploy, options, error, liveError, line, changes = [] }) => {
        for (const [earlier, reached] of before) {
          await write(webApplication(argo, name, earlier));
          await argo.refresh(name);
          await argo.until(name, ({ status }) => reached(status));
        }
        const written = await write(webApplication(argo, name, deploy));
        const save = process.env.RECORD ? await record(written) : undefined;
        const result = await runWatcher(plane, name, { ...options, manifest: webApplication(argo, name, deploy) });
        save?.();

        expect(result).toMatchObject(
          error ? { code: 1, error: expect.stringMatching(liveError ?? error) } : { code: 0 },
        );
        expect(result.output).not.toContain('not in the code');
        if (line) expect(result.output).toMatch(line);
        expect(Object.keys(NOTICES).filter((change) => result.output.includes(NOTICES[change]))).toEqual(changes);
        if (error) return;
        const { data } = await plane.get(name, 'ConfigMap', written.spec.destination.namespace);
        expect(data).toEqual({
          version: deploy.version ?? '1.0.0',
          message: written.spec.source.helm?.valuesObject.message ?? 'hello',
        });
      },
    );

    test.concurrent('an application that is being deleted fails the wait', async () => {
      const { metadata, ...rest } = webApplication(argo, 'deleted');
      await plane.create({ ...rest, metadata: { ...metadata, finalizers: ['example.com/hold'] } });
      await plane.delete('deleted');
      expect(await runWatcher(plane, 'deleted')).toMatchObject({
        code: 1,
        error: expect.stringMatching(/^it is being deleted/),
      });
    });

    test.concurrent(
      'an application whose resources are there already passes, though Argo CD never syncs it',
      async () => {
        await plane.create(webApplication(argo, 'found'));
        await argo.until('found', ({ status }) => status?.operationState?.phase === 'Succeeded');
        await plane.delete('found');
        await plane.create(webApplication(argo, 'found'));
        expect((await runWatcher(plane, 'found')).code).toBe(0);
        expect((await plane.get('found')).status.operationState).toBeUndefined();
      },
    );

    test.concurrent('an error that is mended elsewhere during the grace period does not fail it', async () => {
      await plane.create(webApplication(argo, 'late', { version: '3.0.0' }));
      const watcher = startWatcher(plane, 'late', { grace: '3m' });
      await watcher.printed('version "3.0.0" not found');
      await argo.repositories.publish('web', '3.0.0', {
        'templates/map.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'late' } },
      });
      expect((await watcher.result).code).toBe(0);
    });

    test.concurrent('it follows several sources, and a new commit on a branch', async () => {
      const { repositories } = argo;
      const { source } = webApplication(argo, 'multi').spec;
      const sources = [
        { ...source, name: 'chart', helm: { valueFiles: ['$config/values.yaml'] } },
        { repoURL: repositories.gitUrl('values'), name: 'config', ref: 'config' },
      ];
      await repositories.commit({ 'values.yaml': { port: 99999 } }, 'values');
      await plane.create(webApplication(argo, 'multi', { spec: { source: undefined, sources } }));
      expect((await runWatcher(plane, 'multi')).error).toMatch(/^Service default\/multi: .*99999/);
      await repositories.commit({ 'values.yaml': { message: 'mended' } }, 'values');
      expect((await runWatcher(plane, 'multi')).code).toBe(0);
      expect((await plane.get('multi', 'ConfigMap', 'default')).data.message).toBe('mended');
    });

    test.concurrent('a revision that someone else writes meanwhile fails it, unless ignoreChanges has it', async () => {
      const manifest = webApplication(argo, 'overtaken', { spec: { syncPolicy: undefined } });
      await plane.create(manifest);
      const ignoreChanges = [['spec', 'source', 'targetRevision']];
      const watchers = [{ manifest }, { manifest, ignoreChanges }].map((options) =>
        startWatcher(plane, 'overtaken', options),
      );
      for (const watcher of watchers) await watcher.printed('waiting for someone to sync it');
      const spec = { source: { targetRevision: '2.0.0' }, syncPolicy: { automated: {} } };
      await plane.patch('overtaken', { spec }, 'Application', 'parent');
      expect(await Promise.all(watchers.map(({ result }) => result))).toMatchObject([
        {
          code: 1,
          error: expect.stringContaining('spec.source.targetRevision (set by parent) is not what this deploy wrote'),
        },
        { code: 0 },
      ]);
    });

    test.concurrent('a commit that mends a sync does not wait for its retries', async () => {
      const service = (port: number) => ({
        'web/service.yaml': {
          apiVersion: 'v1',
          kind: 'Service',
          metadata: { name: 'branch' },
          spec: { clusterIP: 'None', ports: [{ port }] },
        },
      });
      await argo.repositories.commit(service(99999), 'branch');
      const source = { repoURL: argo.repositories.gitUrl('branch'), path: 'web' };
      const syncPolicy = { automated: {}, retry: { limit: 5, backoff: { duration: '30m', maxDuration: '1h' } } };
      await plane.create(webApplication(argo, 'branch', { spec: { source, syncPolicy } }));
      const watcher = startWatcher(plane, 'branch', { timeout: '90s' });
      await watcher.printed('attempt 1 failed; retrying');
      await argo.repositories.commit(service(80), 'branch');
      expect(await watcher.result).toMatchObject({ code: 0, output: expect.stringContaining(NOTICES.terminate) });
      expect((await plane.get('branch', 'Service', 'default')).spec.ports[0].port).toBe(80);
    });

    test.concurrent('with children, it waits for their children too', async () => {
      // Argo CD drops `retry: { limit: 0 }` from a child, and its parent is then out of sync.
      const syncPolicy = { automated: {} };
      const repoURL = argo.repositories.gitUrl('tree');
      const parent = (name: string) =>
        webApplication(argo, name, { spec: { source: { repoURL, path: name }, syncPolicy } });
      const leaf = (values: object) => ({
        'middle/leaf.yaml': webApplication(argo, 'leaf', { values, spec: { syncPolicy } }),
      });
      await argo.repositories.commit({ 'top/middle.yaml': parent('middle'), ...leaf({ replicas: 1 }) }, 'tree');
      await plane.create(parent('top'));
      const { error } = await runWatcher(plane, 'top', { children: true });
      expect(error).toMatch(/^Deployment default\/leaf: ProgressDeadlineExceeded.*\nApplication argocd\/leaf failed/);
      expect((await runWatcher(plane, 'top')).code).toBe(0);

      await argo.repositories.commit(leaf({ message: 'mended' }), 'tree');
      expect((await runWatcher(plane, 'top', { children: true })).code).toBe(0);
      expect((await plane.get('leaf', 'ConfigMap', 'default')).data.message).toBe('mended');
    });

    describe('for a set', () => {
      const kind = 'ApplicationSet' as const;
      const rows = (...elements: object[]) => ({ list: { elements } });
      function setOf(name: string, generator: object, spec = {}) {
        const template = {
          metadata: { name: '{{name}}' },
          spec: webApplication(argo, '', { version: '{{version}}', spec }).spec,
        };
        const metadata = { name, namespace: 'argocd' };
        return { apiVersion: 'argoproj.io/v1alpha1', kind, metadata, spec: { generators: [generator], template } };
      }
      const applySet = (...args: Parameters<typeof setOf>) => plane.apply(setOf(...args));
      const versionOf = async (name: string) => (await plane.get(name, 'ConfigMap', 'default'))?.data.version;

      test.concurrent('it waits for each application of the new spec, and names the one that fails', async () => {
        await applySet('fleet', rows({ name: 'one', version: '1.0.0' }, { name: 'two', version: '1.0.0' }));
        expect((await runWatcher(plane, 'fleet', { kind })).code).toBe(0);
        expect([await versionOf('one'), await versionOf('two')]).toEqual(['1.0.0', '1.0.0']);

        await applySet('fleet', rows({ name: 'one', version: '1.0.0' }, { name: 'two', version: '9.9.9' }));
        expect((await runWatcher(plane, 'fleet', { kind })).error).toMatch(
          /^helm pull: .*"9.9.9" not found.*\nApplication argocd\/two failed/,
        );

        await applySet('fleet', rows({ name: 'one', version: '2.0.0' }, { name: 'three', version: '2.0.0' }));
        expect((await runWatcher(plane, 'fleet', { kind })).code).toBe(0);
        expect(await Promise.all(['one', 'two', 'three'].map(versionOf))).toEqual(['2.0.0', undefined, '2.0.0']);
      });

      test.concurrent("it fails with the set's own error, and not with that of the last spec", async () => {
        await applySet('broken', {
          git: { repoURL: argo.repositories.gitUrl('absent'), revision: 'main', directories: [{ path: '*' }] },
        });
        expect((await runWatcher(plane, 'broken', { kind })).error).toMatch(
          /repository not found.*\nApplicationSet argocd\/broken failed/,
        );

        await applySet('broken', rows({ name: 'four', version: '1.0.0' }), { project: 'absent' });
        expect((await runWatcher(plane, 'broken', { kind, grace: '15s' })).error).toMatch(
          /^application references project absent/,
        );

        await applySet('broken', rows({ name: 'four', version: '1.0.0' }), { syncPolicy: undefined });
        expect((await runWatcher(plane, 'broken', { kind, grace: '1m', sync: true })).code).toBe(0);
        expect(await versionOf('four')).toBe('1.0.0');
      });

      test.concurrent('it says that applications under create-only were not updated', async () => {
        const frozen = (message: string) => {
          const set = setOf(
            'frozen',
            rows({ name: 'five', version: '1.0.0' }),
            webApplication(argo, '', { values: { message } }).spec,
          );
          return { ...set, spec: { ...set.spec, syncPolicy: { applicationsSync: 'create-only' } } };
        };
        const deploy = async (manifest: object) =>
          plane.apply(manifest).then(() => runWatcher(plane, 'frozen', { kind, manifest }));
        expect((await deploy(frozen('old'))).code).toBe(0);
        expect((await deploy(frozen('new'))).error).toMatch(
          /^it was not updated: .* spec\.source\.helm\.valuesObject\.message\nApplication argocd\/five failed\. Under create-only/,
        );
      });

      test.concurrent('with children, it waits for the applications of a set that an application deploys', async () => {
        const commit = (version: string) =>
          argo.repositories.commit({ 'sets/set.yaml': setOf('child', rows({ name: 'six', version })) }, 'sets');
        await commit('9.9.9');
        const source = { repoURL: argo.repositories.gitUrl('sets'), path: 'sets' };
        await plane.create(webApplication(argo, 'parent', { spec: { source, syncPolicy: { automated: {} } } }));
        expect((await runWatcher(plane, 'parent', { children: true })).error).toMatch(
          /"9.9.9" not found.*\nApplication argocd\/six failed/,
        );

        await commit('2.0.0');
        expect((await runWatcher(plane, 'parent', { children: true })).code).toBe(0);
        expect(await versionOf('six')).toBe('2.0.0');
        expect((await argo.refresh('parent')).status.sync.status).toBe('Synced');
      });

      test.concurrent('one with no applications passes', async () => {
        await applySet('empty', rows());
        expect(await runWatcher(plane, 'empty', { kind })).toMatchObject({
          code: 0,
          output: expect.stringContaining('has 0 applications'),
        });
      });
    });
  },
  { trimmed: true },
);
