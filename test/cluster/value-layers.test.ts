import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import fc from 'fast-check';
import { Source } from '../../src';
import { sample } from '../support/awkward';
import { obstacle, PATH } from '../support/programs';
import { run } from '../support/run';
import { CHART, withApp } from '../support/synth';

// Few keys, so that the layers meet at every depth.
const key = fc.constantFrom('a', 'b', 'c.d', '__proto__');
const { map } = fc.letrec<{ map: Record<string, unknown>; value: unknown }>((tie) => ({
  map: fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, '', 'no', false),
    fc.array(tie('value'), { maxLength: 2 }),
    tie('map'),
    tie('map'),
  ),
}));

(obstacle() ? describe.skip : describe)('value layers', () => {
  const chart = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-layers-'));
  afterAll(() => fs.rmSync(chart, { recursive: true, force: true }));

  async function seenByHelm(files: string[]) {
    const flags = files.flatMap((text, index) => {
      fs.writeFileSync(path.join(chart, `layer-${index}`), text);
      return ['-f', path.join(chart, `layer-${index}`)];
    });
    const { stdout } = await run('helm', ['template', chart, ...flags], {
      env: { PATH, HOME: chart, KUBECONFIG: '/dev/null' },
    });
    return JSON.parse(Buffer.from(/^seen: (.*)$/m.exec(stdout)![1], 'base64').toString());
  }

  test("give a chart what helm's own merge of the same files does", async () => {
    // Each case stands under a key of its own, so that one run of Helm takes them all.
    const [defaults, ...layers] = [0, 1, 2, 3, 4].map((offset) =>
      Object.fromEntries(sample(map, 1000, offset).map((one, index) => [`k${index}`, one])),
    );
    fs.mkdirSync(path.join(chart, 'templates'));
    fs.writeFileSync(path.join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: echo\nversion: 1.0.0\n');
    fs.writeFileSync(path.join(chart, 'values.yaml'), JSON.stringify(defaults));
    fs.writeFileSync(path.join(chart, 'templates/echo.yaml'), 'seen: {{ toJson .Values | b64enc }}\n');

    const { app } = withApp({ source: Source.helm({ ...CHART, valueLayers: layers.slice(0, 2), values: layers[2] }) });
    app.addHelmValues(layers[3]);
    const expected = await seenByHelm(layers.map((layer) => JSON.stringify(layer)));
    expect(await seenByHelm([app.toManifest().spec.source.helm.values])).toEqual(expected);
    expect(await seenByHelm([JSON.stringify(layers[3])])).not.toEqual(expected);
  });
});
