// The preview beside Argo CD on random input. RENDER_CASES and RENDER_SEED give a larger run, or another.
import * as fs from 'node:fs';
import * as fc from 'fast-check';
import { compare } from './render-both';
import { CASES, TAGS, TREE } from './render-generated-cases';
import { CLUSTERS } from './render-sets';
import { withSession } from '../../src/cli/render/session';
import { describeLive } from '../support/live';
import { configMap, PreviewFolder } from '../support/preview';

const SAMPLE = { numRuns: Number(process.env.RENDER_CASES ?? 20), seed: Number(process.env.RENDER_SEED ?? 1) };

describeLive('random input beside Argo CD', (argo) => {
  const preview = new PreviewFolder();
  const { env } = process;
  beforeAll(async () => {
    for (const tag of TAGS) {
      await argo.repositories.commit({ 'tagged/map.yaml': configMap('tagged', { tag }) }, 'range');
      await argo.repositories.git(['tag', tag], 'range');
    }
    for (const cluster of CLUSTERS) await argo.plane.apply(cluster);
    process.env = preview.env;
  });
  afterAll(() => {
    process.env = env;
    fs.rmSync(preview.folder, { recursive: true });
  });

  test.each(Object.entries(CASES))('%s', async (family, arbitrary) => {
    const cases = fc.sample(arbitrary, SAMPLE).map((make, index) => {
      const name = `${family}-${index}`;
      const { manifest, files } = make(argo.repositories.gitUrl(family), name);
      // JSON drops the fields that are undefined.
      return { files, manifest: JSON.parse(JSON.stringify({ ...manifest, metadata: { ...manifest.metadata, name } })) };
    });
    await argo.repositories.commit(Object.assign({}, TREE, ...cases.map(({ files }) => files)), family);

    const results = await withSession({ timeout: 300_000, argoNamespace: 'argocd' }, async (session) => {
      const context = session.context();
      const compared = [];
      for (const one of cases) compared.push({ ...one, ...(await compare(argo, one.manifest, context, CLUSTERS)) });
      return compared;
    });
    const having = (verdict: string) => results.filter((result) => result.verdict === verdict);
    expect(having('differ').map((result) => JSON.stringify(result))).toEqual([]);
    expect(having('not rendered').length).toBeLessThan(cases.length / 5);
    expect(having('agree').length).toBeGreaterThan(cases.length / 2);
    const withObjects = having('agree').filter(({ ours }) => 'objects' in ours && Object.keys(ours.objects).length);
    expect(withObjects.length).toBeGreaterThan(cases.length / 4);
  });
});
