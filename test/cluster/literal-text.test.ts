// What you write arrives: through real Terraform into the API server, and from there into real Helm.
import { Fn, Lazy, TerraformLocal, TerraformVariable, Token } from 'cdktf';
import { ArgoApplication, Source } from '../../src';
import { CHART, GIT } from '../support/apps';
import { sample, text, value, WHOLE } from '../support/awkward';
import { describeCluster } from '../support/cluster';
import { valuesSeenByHelm } from '../support/helm';
import { BackendName, Workspace } from '../support/workspace';

const VARIABLE = 'say "hi"\n\\ ${X} %{y} no';
const DEFAULTS = { resources: { cpu: 1 }, probe: { port: 80 }, kept: 'default' };

const texts = [...WHOLE, ...sample(text, 150)];
const values = sample(value, 120);
const pairs = sample(text, 80, 1).map((before, index) => [before, texts[texts.length - 1 - index]]);
const COMMON = {
  ports: [80, 443],
  script: '#!/bin/sh\nset -e\necho "$HOME"\n',
  texts,
  values,
  keys: Object.fromEntries(texts.map((key, index) => [key, index])),
  dashboard: { datasource: '${DS_PROMETHEUS}', legend: '{{ $labels.instance }}' },
};
// Outside Helm values these are refused at synth, since server-side apply reads its JSON as YAML.
const applicable = (items: string[]) => items.filter((item) => !/[\x7f-\x9f\uffff]/.test(item));
// Only text without tokens is written by the library itself, which can carry decomposed Unicode through Terraform.
const DECOMPOSED = 'e\u0301 \u212b 😀';

const MODES: { backend: BackendName; hcl: boolean }[] = [
  { backend: 'kubernetes', hcl: false },
  { backend: 'kubernetes', hcl: true },
  { backend: 'kubectl', hcl: false },
  { backend: 'kubectl', hcl: true },
];

describeCluster('text and tokens', { shared: true, trimmed: true }, (plane, controller) => {
  describe.each(MODES)('on $backend, with HCL output $hcl', ({ backend, hcl }) => {
    const name = `${backend}-${hcl}`;
    // The kubectl provider writes the manifest as YAML again: it cannot carry the key `<<`, and sorts odd keys with
    // digits at random.
    const keys = [...new Set(applicable(texts))].filter(
      (key) => key.length < 1000 && (backend === 'kubernetes' || /^(?!<<$)[^\d\P{ASCII}]*$/u.test(key)),
    );
    let sources: any[];
    let live: any;

    beforeAll(async () => {
      controller.set(name, { stalled: true });
      const workspace = new Workspace(plane, { backend, hcl });
      workspace.variables = {
        word: VARIABLE,
        amount: 3,
        flag: true,
        files: ['a.yaml', 'b.yaml'],
        settings: { b: '2', a: VARIABLE },
      };
      await workspace.deploy((stack, provider) => {
        const variable = (id: string, type: string) => new TerraformVariable(stack, id, { type });
        const word = variable('word', 'string').stringValue;
        const amount = variable('amount', 'number').numberValue;
        const flag = variable('flag', 'bool').booleanValue;
        const files = variable('files', 'list(string)').listValue;
        const settings = Token.asStringMap(variable('settings', 'map(string)').value);
        const mixed = pairs.flatMap(([before, after]) => [before + word + after, before + amount + after]);

        new ArgoApplication(stack, name, {
          provider,
          // Kustomize's annotations stand in for any map here, so their keys are none that Kubernetes would take.
          skipChecks: ['invalid-annotation'],
          annotations: { ...settings, own: `n-${amount}` },
          revisionHistoryLimit: amount,
          info: applicable([...texts, ...mixed]).map((item) => ({ name: 'line', value: item })),
          sources: [
            Source.helm({
              ...CHART,
              values: { ...COMMON, decomposed: DECOMPOSED, resources: null, probe: Token.nullValue() },
            }),
            Source.helm({
              ...CHART,
              valueFiles: files,
              parameters: settings,
              stringParameters: { count: `${amount}` },
              values: {
                ...COMMON,
                resources: null,
                probe: Token.nullValue(),
                mixed,
                tokens: { word, amount, flag, files, settings, amountAsText: `${amount}`, [`key-${amount}`]: 'x' },
                computed: [
                  Fn.upper(word),
                  new TerraformLocal(stack, 'local', word).asString,
                  Token.asAny('${1 + 1}'),
                  Fn.rawString('a "b"\n${c}'),
                ],
                lazy: Lazy.anyValue({ produce: () => ({ text: VARIABLE, word }) }),
              },
            }),
            Source.kustomize({
              ...GIT,
              replicas: { web: amount, worker: 0 },
              commonAnnotations: Object.fromEntries(keys.map((key) => [key, key])),
            }),
            Source.directory({ ...GIT, include: files, exclude: [`${amount}.yaml`, 'x.yaml'] }),
          ],
        });
      });
      await workspace.assertEmptyPlan();
      live = await plane.get(name);
      ({ sources } = live.spec);
    });

    const mixed = pairs.flatMap(([before, after]) => [before + VARIABLE + after, `${before}3${after}`]);

    test('strings and keys reach the cluster unchanged', () => {
      expect(live.spec.info.map((item: any) => item.value)).toEqual(applicable([...texts, ...mixed]));
      expect(Object.entries(sources[2].kustomize.commonAnnotations).sort()).toEqual(
        keys.map((key) => [key, key]).sort(),
      );
    });

    test('tokens work as numbers, lists and maps', () => {
      expect(live.metadata.annotations).toMatchObject({ a: VARIABLE, b: '2', own: 'n-3' });
      expect(live.spec.revisionHistoryLimit).toBe(3);
      expect(sources[1].helm.valueFiles).toEqual(['a.yaml', 'b.yaml']);
      expect(sources[1].helm.parameters).toEqual([
        { name: 'a', value: VARIABLE },
        { name: 'b', value: '2' },
        { name: 'count', value: '3', forceString: true },
      ]);
      expect(sources[2].kustomize.replicas).toEqual([
        { name: 'web', count: 3 },
        { name: 'worker', count: 0 },
      ]);
      expect(sources[3].directory).toEqual({ include: '{a.yaml,b.yaml}', exclude: '{3.yaml,x.yaml}' });
    });

    test('Helm sees values without tokens unchanged, and both nulls delete a default', async () => {
      expect(await valuesSeenByHelm(plane, sources[0].helm.values, DEFAULTS)).toEqual({
        ...COMMON,
        decomposed: DECOMPOSED,
        kept: 'default',
      });
    });

    test('Helm sees values with tokens unchanged, and both nulls delete a default', async () => {
      expect(await valuesSeenByHelm(plane, sources[1].helm.values, DEFAULTS)).toEqual({
        ...COMMON,
        kept: 'default',
        mixed,
        tokens: {
          word: VARIABLE,
          amount: 3,
          flag: true,
          files: ['a.yaml', 'b.yaml'],
          settings: { a: VARIABLE, b: '2' },
          amountAsText: '3',
          'key-3': 'x',
        },
        computed: [VARIABLE.toUpperCase(), VARIABLE, 2, 'a "b"\n${c}'],
        lazy: { text: VARIABLE, word: VARIABLE },
      });
    });
  });
});
