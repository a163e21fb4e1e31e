// The watcher alone, against a real Argo CD. With RECORD=1, this also writes the recordings in test/cli/wait/recordings.
import { createInterface } from 'node:readline';
import { Recorded, saveRecording } from '../cli/wait/recording';
import { SCENARIOS } from '../cli/wait/scenarios';
import { urlOf } from '../support/control-plane';
import { describeLive } from '../support/live';
import { runWatcher } from '../support/watcher';
import { publishWebChart, webApplication } from '../support/web-chart';

const NOTICES: Record<string, string> = { terminate: 'terminating the automated sync', sync: 'starting a sync' };

describeLive('the watcher', (argo) => {
  const { plane } = argo;
  beforeAll(() => publishWebChart(argo));

  /** Argo CD takes over the fields when it rewrites an application, so an apply would remove none. */
  async function write(manifest: any) {
    const { name } = manifest.metadata;
    return await plane.get(name) ? plane.patch(name, [{ op: 'replace', path: '/spec', value: manifest.spec }]) : plane.create(manifest);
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

  test.concurrent.each(Object.entries(SCENARIOS))('%s', async (name, { before = [], deploy, options, error, liveError, line, changes = [] }) => {
    for (const [earlier, reached] of before) {
      await write(webApplication(argo, name, earlier));
      await argo.refresh(name);
      await argo.until(name, ({ status }) => reached(status));
    }
    const written = await write(webApplication(argo, name, deploy));
    const save = process.env.RECORD ? await record(written) : undefined;
    const result = await runWatcher(plane, name, options);
    save?.();

    expect(result).toMatchObject(error ? { code: 1, error: expect.stringMatching(liveError ?? error) } : { code: 0 });
    if (line) expect(result.output).toMatch(line);
    expect(Object.keys(NOTICES).filter((change) => result.output.includes(NOTICES[change]))).toEqual(changes);
    if (error) return;
    const { data } = await plane.get(name, 'ConfigMap', written.spec.destination.namespace);
    expect(data).toEqual({ version: deploy.version ?? '1.0.0', message: written.spec.source.helm?.valuesObject.message ?? 'hello' });
  });
}, { trimmed: true });
