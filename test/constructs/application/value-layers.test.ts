import { Fn, Lazy, TerraformStack, TerraformVariable, Token } from 'cdktf';
import { parse } from 'yaml';
import { ArgoApplication, Source } from '../../../src';
import { CHART, errorsOf, newStack, REPO, resourceOf, withApp } from '../../support/synth';

const withValues = (options: object, stack = newStack()) =>
  withApp({ source: Source.helm({ ...CHART, ...options }) }, stack);
const CONFIG = Source.ref({ repoUrl: REPO, ref: 'config' });

test('layers, values and added values are merged in that order, and none of them is changed', () => {
  const base = { image: { repository: 'web', tag: '1' }, ports: [80, 443], resources: { cpu: 1 }, replicas: 1 };
  const before = JSON.stringify(base);
  const { app } = withValues({
    valueLayers: [base, { ports: [8080], resources: null, replicas: 2 }],
    values: { replicas: 3 },
  });
  app.addHelmValues({ image: { tag: '2' } });
  const merged = { image: { repository: 'web', tag: '2' }, ports: [8080], resources: null, replicas: 3 };
  expect(app.helmValues()).toEqual(merged);
  expect(parse(app.toManifest().spec.source.helm.values)).toEqual(merged);
  expect(JSON.stringify(base)).toBe(before);
});

test('empty layers write what no layers do', () => {
  const plain = withValues({}).app.toManifest();
  expect(
    [withValues({ valueLayers: [] }), withValues({ valueLayers: [{}, {}] })].map(({ app }) => app.toManifest()),
  ).toEqual([plain, plain]);
});

test('values added to one application do not reach another with the same source', () => {
  const source = Source.helm({ ...CHART, values: { a: { b: 1 } } });
  const [one, other] = [withApp({ source }).app, withApp({ source }).app];
  one.addHelmValues({ a: { c: 2 } });
  one.helmValues().a.b = 9;
  expect([one.helmValues(), other.helmValues()]).toEqual([{ a: { b: 1, c: 2 } }, { a: { b: 1 } }]);
});

test('each token is read back in its place, and reaches Terraform', () => {
  const stack = newStack();
  const [tag, count, extra] = ['tag', 'count', 'extra'].map((id) => new TerraformVariable(stack, id, {}));
  const values = { image: { tag: `v${tag.stringValue}` }, replicas: count.numberValue, extra: extra.value };
  const { app } = withValues(
    { valueLayers: [{ image: { repository: 'web', tag: '1' }, replicas: 1, extra: 'none' }], values },
    stack,
  );
  expect(app.helmValues()).toEqual({ ...values, image: { repository: 'web', tag: values.image.tag } });
  expect(resourceOf(stack).manifest.spec.source.helm.values).toBe(
    '${yamlencode({"extra" = var.extra, "image" = {"repository" = "web", "tag" = "v${var.tag}"}, "replicas" = var.count})}',
  );
});

test('a token that is no map takes the place of a map, or of another token', () => {
  const stack = newStack();
  const [a, b] = ['a', 'b'].map((id) => new TerraformVariable(stack, id, {}));
  withValues(
    {
      valueLayers: [{ map: { x: 1 }, text: a.stringValue }],
      values: { map: Fn.tostring(b.value), text: b.stringValue },
    },
    stack,
  );
  expect(resourceOf(stack).manifest.spec.source.helm.values).toBe(
    '${yamlencode({"map" = tostring(var.b), "text" = var.b})}',
  );
});

test('an added token from another stack is wired up', () => {
  const { app, stack } = withValues({ values: { a: 1 } });
  app.addHelmValues({
    tag: new TerraformVariable(new TerraformStack(stack.node.root, 'other'), 'tag', {}).stringValue,
  });
  expect(resourceOf(stack).manifest.spec.source.helm.values).toContain('"tag" = [data.terraform_remote_state.');
  expect(stack.dependencies.map(({ node }) => node.id)).toEqual(['other']);
});

test('a Lazy is merged as the data that it gives', () => {
  const lazy = (value: unknown) => Lazy.anyValue({ produce: () => value }) as any;
  const { app } = withValues({
    valueLayers: [{ a: { b: 1 } }, lazy({ a: { c: 2 } }), lazy(undefined)],
    values: { a: lazy({ d: 3 }) },
  });
  expect(app.helmValues()).toEqual({ a: { b: 1, c: 2, d: 3 } });
});

test('a layer that is one token works where there is nothing to merge it with', () => {
  const stack = newStack();
  const { app } = withValues({ valueLayers: [{}, new TerraformVariable(stack, 'all', {}).value] }, stack);
  expect(resourceOf(stack).manifest.spec.source.helm.values).toBe('${yamlencode(var.all)}');
  expect(() => app.helmValues()).toThrow(/\[stack\/web\] 'spec.source.helm.values' cannot be read at synth/);
});

test.each<[string, (token: any) => object, RegExp]>([
  [
    'a token as the last layer',
    (token) => ({ valueLayers: [{ a: 1 }], values: token }),
    /helm.values' has a token that may be a map/,
  ],
  [
    'a token as the first layer',
    (token) => ({ valueLayers: [Token.asAnyMap(token)], values: { a: 1 } }),
    /helm.values' has a token/,
  ],
  [
    'a string token as a layer',
    (token) => ({ valueLayers: [{ a: 1 }, Token.asString(token)] }),
    /helm.values' has a token/,
  ],
  [
    'a token over a map',
    (token) => ({ valueLayers: [{ a: { b: 1 } }], values: { a: Fn.jsondecode(token) } }),
    /helm.values.a' has a token/,
  ],
  [
    'a map over a token',
    (token) => ({ valueLayers: [{ a: token }], values: { a: { b: 1 } } }),
    /helm.values.a' has a token/,
  ],
  [
    'a string token over a map',
    (token) => ({ valueLayers: [{ a: { b: 1 } }], values: { a: Token.asString(token) } }),
    /helm.values.a' has a token/,
  ],
  [
    'two decoded tokens',
    (token) => ({ valueLayers: [{ a: Fn.yamldecode(token) }], values: { a: Fn.yamldecode(token) } }),
    /helm.values.a' has a/,
  ],
  ['text as a layer', () => ({ valueLayers: ['a: 1'] }), /has a layer that is not an object/],
  ['a missing layer', () => ({ valueLayers: [undefined, { a: 1 }] }), /helm.values' is undefined/],
  [
    'a mistake that a later layer hides',
    () => ({ valueLayers: [{ a: NaN }], values: { a: 1 } }),
    /helm.values.a' is NaN/,
  ],
  ['layers that are no list', () => ({ valueLayers: { a: 1 } }), /needs valueLayers as a list/],
  [
    'layers beside valuesYaml',
    () => ({ valueLayers: [{ a: 1 }], valuesYaml: 'b: 1' }),
    /both valueLayers and valuesYaml/,
  ],
])('%s is an error', (_, options, message) => {
  const stack = newStack();
  const { app } = withValues(options(new TerraformVariable(stack, 'v', {}).value), stack);
  expect(() => app.helmValues()).toThrow(message);
  expect(errorsOf(stack)).toEqual([expect.stringMatching(message)]);
});

test('text is read as Helm reads it, and cannot be added to', () => {
  const { app, stack } = withValues({ valuesYaml: '# why\nenabled: yes\n' });
  expect(app.helmValues()).toEqual({ enabled: true });
  app.addHelmValues({ a: 1 });
  expect(errorsOf(stack)).toEqual([expect.stringContaining('is text, to which addHelmValues cannot add')]);
});

test('a valuesObject takes the added values, and an override is read back', () => {
  const { app } = withValues({ valuesObject: { a: { b: 1 } } });
  app.addHelmValues({ a: { c: 2 } });
  app.addOverride('/spec/source/helm/valuesObject/d', 3);
  expect(app.toManifest().spec.source.helm).toEqual({ valuesObject: { a: { b: 1, c: 2 }, d: 3 } });
  expect(app.helmValues()).toEqual({ a: { b: 1, c: 2 }, d: 3 });
});

describe('with several sources', () => {
  const withSources = (...sources: Source[]) => new ArgoApplication(newStack(), 'web', { sources });

  test('the only chart needs no index', () => {
    const app = withSources(CONFIG, Source.helm(CHART));
    app.addHelmValues({ a: 1 });
    expect([app.helmValues(), app.helmValues(1)]).toEqual([{ a: 1 }, { a: 1 }]);
  });

  test('an index picks one of two charts', () => {
    const app = withSources(Source.helm(CHART), Source.helm({ ...CHART, chart: 'db' }));
    app.addHelmValues({ a: 1 }, 1);
    expect([app.helmValues(0), app.helmValues(1)]).toEqual([{}, { a: 1 }]);
  });

  test.each([
    [undefined, 'is needed, since the application has 3 sources'],
    [2, 'names a source that is no Helm chart'],
    [3, 'names no source'],
  ])('the index %s is refused', (index, problem) => {
    const app = withSources(Source.helm(CHART), Source.helm({ ...CHART, chart: 'db' }), CONFIG);
    expect(() => app.addHelmValues({ a: 1 }, index)).toThrow(`[stack/web] 'sourceIndex' ${problem}`);
    expect(() => app.helmValues(index)).toThrow(problem);
  });
});
