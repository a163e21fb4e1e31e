// How a set's Helm values are written, so that a row's text reaches Helm unchanged. test/live proves it against Argo
// CD.
import { TerraformVariable } from 'cdktf';
import { addSet, TEMPLATE } from './fixtures';
import { ArgoApplicationSetProps, Generator, Source } from '../../../src';
import { CHART, newStack, warningsOf } from '../../support/synth';

function written(values: object, props: Partial<ArgoApplicationSetProps> = {}, stack = newStack()) {
  const set = addSet(stack, { template: { ...TEMPLATE, source: Source.helm({ ...CHART, values }) }, ...props });
  const { spec } = set.toManifest();
  const warnings = warningsOf(stack).filter((warning) => warning.endsWith('[values-filled-as-text]'));
  return { helm: spec.template.spec.source.helm, generators: spec.generators, warnings };
}
const own = (options: object) => ({
  generators: [Generator.clusters({ template: { source: Source.helm({ ...CHART, ...options }) } })],
});

test('values without a placeholder stay text', () => expect(written({ a: 'b' }).helm).toEqual({ values: 'a: b\n' }));

test.each([{ a: ['{{ .env }}'] }, { '{{ .env }}': 1 }])('%j becomes a valuesObject', (values) => {
  expect(written(values)).toMatchObject({ helm: { valuesObject: values }, warnings: [] });
});

test("a generator's own values take the same form, or those of the set would win over them", () => {
  expect(
    written({ a: '{{ .name }}' }, own({ values: { b: 1 } })).generators[0].clusters.template.spec.source.helm,
  ).toEqual({ valuesObject: { b: 1 } });
});

test.each<[object, Partial<ArgoApplicationSetProps>]>([
  [{ gone: null }, {}],
  [{ empty: {} }, {}],
  [{}, own({ valuesYaml: 'b: 1' })],
  [{}, { templatePatch: 'spec: {source: {helm: {values: "b: 1"}}}' }],
  [{}, { ignoreApplicationDifferences: [{ jsonPointers: ['/spec/source/helm/values'] }] }],
])('beside %j %j they stay text, which a Go template escapes and any other warns of', (more, props) => {
  const { helm, warnings } = written({ a: 'x"{{ .env }}', ...more }, props);
  expect(helm.values).toContain('a: "x\\"{{ .env | toString | toJson | trimPrefix `"` | trimSuffix `"` }}"\n');
  expect(warnings).toEqual([]);
  expect(written({ a: '{{env}}', ...more }, { ...props, goTemplate: false }).warnings).toEqual([
    expect.stringContaining('set goTemplate'),
  ]);
});

test('a string token can be in a valuesObject, and a token that may hold a null cannot', () => {
  const withToken = (pick: (variable: TerraformVariable) => unknown) => {
    const stack = newStack();
    return written({ a: '{{ .env }}', b: pick(new TerraformVariable(stack, 'v', {})) }, {}, stack);
  };
  expect(withToken((variable) => variable.stringValue)).toMatchObject({
    helm: { valuesObject: { a: '{{ .env }}' } },
    warnings: [],
  });
  expect(withToken((variable) => variable.value).warnings).toEqual([expect.stringContaining('may be a list or a map')]);
});
