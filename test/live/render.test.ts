// `render` beside `argocd app manifests`, and the applications of sets beside `argocd appset generate`.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { fillRepositories } from './render-repositories';
import { CLUSTERS, REFUSED_SETS, SET_FILES, setsFor } from './render-sets';
import { REFUSED, RENDERED } from './render-sources';
import { withSession } from '../../src/cli/render/session';
import { expandSet } from '../../src/cli/render/sets/expand';
import { GeneratedSpecs } from '../../src/cli/wait/generated-specs';
import { describeLive } from '../support/live';
import { OciRegistry } from '../support/oci-registry';
import { application, PreviewFolder } from '../support/preview';

const byName = (objects: any[]) =>
  Object.fromEntries(objects.map((object) => [`${object.kind} ${object.metadata.name}`, object]));

function withoutTracking({ metadata: { annotations = {}, ...metadata }, ...resource }: any) {
  const own = Object.entries(annotations).filter(([key]) => key !== 'argocd.argoproj.io/tracking-id');
  return { ...resource, metadata: { ...metadata, ...(own.length && { annotations: Object.fromEntries(own) }) } };
}

describeLive('beside Argo CD', (argo) => {
  const preview = new PreviewFolder();
  const registry = new OciRegistry();
  afterAll(() => {
    registry.stop();
    fs.rmSync(preview.folder, { recursive: true });
  });

  describe('render', () => {
    let ours: Record<string, any>;
    beforeAll(async () => {
      await registry.start();
      const places = await fillRepositories(argo.repositories, registry);
      const registries = {
        chart: { type: 'helm', enableOCI: 'true', url: `${registry.host}/charts` },
        artifact: { type: 'oci', url: `oci://${registry.host}/charts/echo` },
      };
      for (const [name, fields] of Object.entries(registries)) {
        const metadata = { name, namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'repository' } };
        await argo.plane.apply({
          apiVersion: 'v1',
          kind: 'Secret',
          metadata,
          stringData: { name, insecureOCIForceHttp: 'true', ...fields },
        });
      }
      const shapes = [
        ...Object.entries(RENDERED),
        ...Object.entries(REFUSED).map(([name, [shape]]) => [name, shape] as const),
      ];
      const applications = shapes.map(([name, shape]) => application(name, shape(places)));
      for (const manifest of applications) await argo.plane.apply(manifest);
      ours = (await preview.render(preview.objects(...applications))).apps;
    });

    const compared = (name: string) => argo.until(name, ({ status }) => status?.reconciledAt || status?.conditions);
    const errorsOf = ({ status }: any) => (status.conditions ?? []).filter(({ type }: any) => type.endsWith('Error'));

    test.each(Object.keys(RENDERED))('%s gives the same resources', async (name) => {
      expect(errorsOf(await compared(name))).toEqual([]);
      const { code, stdout, output } = await argo.cli(['app', 'manifests', name]);
      expect({ code, output: code && output }).toEqual({ code: 0, output: 0 });
      const theirs = parseAllDocuments(stdout, { version: '1.1' })
        .map((document) => document.toJS())
        .filter(Boolean);
      expect(theirs).not.toEqual([]);
      expect(ours[name].reason).toBeUndefined();
      expect(byName(ours[name].resources)).toEqual(byName(theirs.map(withoutTracking)));
    });

    test.each(Object.keys(REFUSED))('%s fails in both', async (name) => {
      expect(errorsOf(await compared(name))).not.toEqual([]);
      expect(ours[name]).toMatchObject({ status: 'failed', reason: expect.stringMatching(REFUSED[name][1]) });
    });
  });

  describe('a set', () => {
    const { env } = process;
    beforeAll(async () => {
      await argo.repositories.commit(SET_FILES, 'sets');
      for (const cluster of CLUSTERS) await argo.plane.apply(cluster);
      process.env = preview.env;
    });
    afterAll(() => {
      process.env = env;
    });

    async function expandBoth(name: string, spec: object) {
      const manifest: any = { ...application(name, {}), kind: 'ApplicationSet', spec };
      const theirs = await argo.cli([
        'appset',
        'generate',
        path.join(preview.objects(manifest), 'objects.yaml'),
        '--output',
        'json',
      ]);
      const settings = { timeout: 300_000, argoNamespace: 'argocd' };
      const ours = () => withSession(settings, (session) => expandSet(manifest, session.context(), CLUSTERS as any));
      return { theirs, ours };
    }

    // `argocd appset generate` leaves the namespace out.
    const essence = (applications: any[]) =>
      Object.fromEntries(
        applications.map(({ metadata, spec }) => {
          const { name, labels = {}, annotations = {}, finalizers = [] } = metadata;
          return [name, { labels, annotations, finalizers, spec }];
        }),
      );

    test.each(Object.keys(setsFor('')))('%s gives the same applications', async (name) => {
      const spec: any = setsFor(argo.repositories.gitUrl('sets'))[name];
      const { theirs, ours } = await expandBoth(name, spec);
      expect({ code: theirs.code, output: theirs.code && theirs.output }).toEqual({ code: 0, output: 0 });
      const expected = [JSON.parse(theirs.stdout)].flat();
      expect(expected).not.toEqual([]);
      expect(essence(await ours())).toEqual(essence(expected));
      // The wait must take none of them for an application that the set has not updated.
      const specs = new GeneratedSpecs({ metadata: {}, spec });
      expect(expected.flatMap((generated) => specs.judge(generated, false) ?? [])).toEqual([]);
      expect(Object.keys(essence(expected))).toEqual(expect.arrayContaining(specs.names));
    });

    test.each(Object.keys(REFUSED_SETS))('%s fails in both', async (name) => {
      const { theirs, ours } = await expandBoth(name, REFUSED_SETS[name][0]);
      // The second is a panic.
      expect(theirs.output).toMatch(/unable to generate Applications|reflect\.Value\.SetMapIndex/);
      await expect(ours()).rejects.toThrow(REFUSED_SETS[name][1]);
    });
  });
});
