import { Fn, TerraformVariable, Testing } from 'cdktf';
import { ArgoApplication, ArgoCd, Source } from '../../src';
import { CHART, errorsOf, newStack, resourceOf, warningsOf, WEB, withApp } from '../support/synth';

const nested = (depth: number): object => (depth ? { a: nested(depth - 1) } : {});
const withValues = (values: any) => withApp({ source: Source.helm({ ...CHART, values }) }).stack;

describe('values that cannot be written are named by their path', () => {
  const cycle: any = { list: [] };
  cycle.list.push(cycle);
  const variable = new TerraformVariable(newStack(), 'v', {});

  test.each([
    [cycle, "x.list[0]' refers to an object that holds it"],
    [{ 'a.b': NaN }, 'x["a.b"]\' is NaN'],
    [[1, -Infinity], "x[1]' is -Infinity"],
    [() => 1, "x' is a function"],
    [[undefined], "x[0]' is undefined (None in Python, nil in Go)"],
    [new Date(0), "x' is a Date"],
    [new Map(), "x' is a Map"],
    [BigInt(1), "x' is the bigint 1"],
    ['\ud83d', "x' has half of a UTF-16 surrogate pair"],
    [2 ** 53 + 2, "x' is about 9007199254740994, too large for every digit to be kept"],
    [{ '<int Value>': 1 }, "x' is a Go map whose keys are not strings"],
    [variable, "x' is the construct stack/v"],
    [[...variable.listValue, 'more'], "x[0]' has a list or map token in the place of a string"],
  ])('%#', (x, message) => {
    expect(errorsOf(withValues({ x }))).toEqual([
      expect.stringContaining(`[stack/web] 'spec.source.helm.values.${message}`),
    ]);
  });

  test('nesting has a limit', () => {
    expect(errorsOf(withValues(nested(100)))).toEqual([]);
    expect(errorsOf(withValues(nested(5000)))).toEqual([
      expect.stringContaining('is nested more than 100 levels deep'),
    ]);
  });

  test('so has size, also where shared objects make it explode', () => {
    let bomb: object = {};
    for (let level = 0; level < 60; level++) bomb = { a: bomb, b: bomb };
    expect(errorsOf(withValues(bomb))).toEqual([expect.stringContaining('holds more than 1,000,000 values')]);
  });
});

describe('props outside the manifest', () => {
  test.each([
    [{ timeouts: { create: '10' } }, '\'timeouts.create\' is not a duration, got "10"'],
    [{ logicalId: '1st' }, '\'logicalId\' must be a Terraform identifier, got "1st"'],
    [{ movedFrom: 'module.old' }, '\'movedFrom\' is not the address of a resource, got "module.old"'],
    [{ skipChecks: ['invalid-nmae'] }, 'names no rule, got "invalid-nmae"; did you mean "invalid-name"?'],
    [{ skipChecks: ['unwritable-value'] }, 'names a rule that cannot be skipped'],
    [{ ignoreChanges: ['spec.project'] }, "'ignoreChanges' must hold JSON pointers"],
    [{ ignoreChanges: ['/spec/source/targetRevison'] }, 'did you mean "targetRevision"?'],
    [{ ignoreChanges: ['/spec/sources/*/path'] }, 'has no index after the list /spec/sources'],
    [{ ignoreChanges: ['/spec/source/helm/values/a'] }, '/spec/source/helm/values has no field "a"'],
    [
      { ignoreChanges: ['/spec/source/kustomize/commonLabels/a'] },
      'point at the whole map, /spec/source/kustomize/commonLabels',
    ],
    [{ ignoreChanges: ['/metadata/name'] }, 'points outside what others can change'],
  ])('%j is refused', (props, message) => {
    expect(errorsOf(withApp(props).stack)).toEqual([expect.stringContaining(message)]);
  });

  test.each(['latest', '2.9', '3'])('the version %s is refused', (version) => {
    const stack = newStack();
    new ArgoCd(stack, 'argo', { version });
    expect(errorsOf(stack)).toEqual([
      expect.stringContaining(
        `[stack/argo] 'version' must be a version of Argo CD from 2.10 on, known at synth, got "${version}"`,
      ),
    ]);
  });
});

describe('addOverride', () => {
  const overridden = (...overrides: [string, unknown][]) => {
    const { stack, app } = withApp({ info: [{ name: 'a', value: '1' }], revisionHistoryLimit: 3 });
    for (const [pointer, value] of overrides) app.addOverride(pointer, value);
    return stack;
  };

  test('sets, appends and removes, in order, and is pruned and escaped like the rest', () => {
    const { metadata, spec } = resourceOf(
      overridden(
        ['/metadata/annotations/example.com~1a.b', '${X}'],
        ['/spec/info/-', { name: 'b', value: Fn.upper('x') }],
        ['/spec/info/0', null],
        ['/spec/revisionHistoryLimit', null],
        ['/spec/syncPolicy', { automated: null, syncOptions: [] }],
      ),
    ).manifest;
    expect(metadata.annotations).toEqual({ 'example.com/a.b': '$${X}' });
    expect(spec.info).toEqual([{ name: 'b', value: '${upper("x")}' }]);
    expect(Object.keys(spec).sort()).toEqual(['destination', 'info', 'project', 'source']);
  });

  test('writes a field that the library does not know, with a warning', () => {
    const stack = overridden(['/spec/source/future', { on: false }]);
    expect(resourceOf(stack).manifest.spec.source.future).toEqual({ on: false });
    expect(warningsOf(stack)).toEqual([expect.stringMatching(/'spec.source.future'.*\[override-unknown-field\]/)]);
  });

  test('a valuesObject with a null becomes text', () => {
    expect(resourceOf(overridden(['/spec/source/helm/valuesObject', { a: null }])).manifest.spec.source.helm).toEqual({
      values: 'a: null\n',
    });
  });

  test.each([
    ['/kind', 'may not change /kind'],
    ['/metadata/name', 'may not change /metadata/name'],
    ['/metadata', 'may not change /metadata/name'],
    ['/metadata/namespace', 'may not change /metadata/namespace'],
    ['spec.project', 'needs a JSON pointer'],
    ['/spec/info/5', '/spec/info is a list of 1, which has no item "5"'],
    ['/spec/project/a', '/spec/project is a string, not an object'],
  ])('refuses %s', (pointer, message) => {
    expect(errorsOf(overridden([pointer, 'x']))).toEqual([expect.stringContaining(message)]);
  });

  test('keeps __proto__ as data', () => {
    const { app } = withApp();
    app.addOverride('/spec/source/helm/valuesObject/__proto__/polluted', true);
    expect(JSON.stringify(app.toManifest().spec.source.helm)).toBe('{"valuesObject":{"__proto__":{"polluted":true}}}');
    expect({}).not.toHaveProperty('polluted');
  });
});

describe('reporting', () => {
  const faulty = (config = {}) => {
    const stack = newStack(config);
    new ArgoApplication(stack, 'a', { ...WEB, name: 'A' });
    new ArgoApplication(stack, 'b', { destination: WEB.destination });
    return stack;
  };

  test('Testing.synth, which runs no validation, still throws all errors', () => {
    expect(() => Testing.synth(faulty())).toThrow(/2 errors:\n.*\[stack\/a\].*\n.*\[stack\/b\]/);
  });

  test('skipValidation lets through all but what cannot be written', () => {
    const stack = faulty({ skipValidation: true });
    expect(errorsOf(stack)).toEqual([]);
    withApp({ revisionHistoryLimit: NaN }, stack);
    expect(errorsOf(stack)).toEqual([expect.stringContaining('is NaN')]);
  });

  test('a warning is given once, however often the stack is written', () => {
    const { stack } = withApp({ wait: true });
    Testing.synth(stack);
    expect(warningsOf(stack)).toHaveLength(1);
  });

  test('no message shows a value of a sensitive object, or a password in a URL', () => {
    const errors = (props: object) => errorsOf(withApp(props).stack).join();
    expect(errors({ revisionHistoryLimit: 'hunter2' })).toContain('hunter2');
    expect(errors({ revisionHistoryLimit: 'hunter2', sensitive: true })).toMatch(
      /^(?!.*hunter2).*revisionHistoryLimit/,
    );
    expect(errors({ revisionHistoryLimit: 'https://me:hunter2@example.com' })).toMatch(
      /^(?!.*hunter2).*revisionHistoryLimit/,
    );
    expect(errors({ revisionHistoryLimit: 'https://me:hunter2@example.com', sensitive: false })).toContain(
      'https://***@example.com',
    );
  });
});
