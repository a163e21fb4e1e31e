import { SET_CASES } from './set.cases';
import { DEV, found, gen, git, list, matrix, messages, note, repoURL, template, TOKEN } from './support';
import { prune } from '../../../src/argocd/zero-values';
import { check } from '../../../src/checks';
import { APPLICATION_SET } from '../../../src/checks/application-set';
import { Catalog } from '../../../src/checks/catalog';
import { withValue } from '../../../src/values/pointer';
import { Manifest, Path } from '../../../src/values/value';
import { addSet, everything } from '../../constructs/application-set/fixtures';
import { newStack } from '../../support/synth';

test.each(SET_CASES)('%# %s', (expected, bad, good) => {
  expect(found(bad)).toEqual([expected]);
  expect(found(good)).toEqual([]);
});

test('every rule that needs no other object has a case', () => {
  const aloneInStack = APPLICATION_SET.rules.map(({ id }) => id).filter((id) => id !== 'generated-name-taken');
  expect(SET_CASES.map(([expected]) => expected.split(' ')[0])).toEqual(expect.arrayContaining(aloneInStack));
});

test('a selector two levels deep needs applyNestedSelectors before Argo CD 3.0', () => {
  const spec = gen(matrix(git(), matrix(git(), { ...git(), selector: { matchLabels: DEV } })));
  expect(found(spec, '2.14')).toEqual([
    'ignored-set-field generators[0].matrix.generators[1].matrix.generators[1].selector',
  ]);
  expect([...found(spec, '3.0'), ...found({ ...spec, applyNestedSelectors: true }, '2.14')]).toEqual([]);
});

test('the template is checked against its project, unless a placeholder decides', () => {
  const project = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'AppProject',
    metadata: { name: 'team', namespace: 'argocd' },
    spec: { sourceRepos: [repoURL], destinations: [{ name: 'in-cluster', namespace: 'team-*' }] },
  };
  const to = (namespace: string) =>
    found(template({}, { project: 'team', destination: { name: 'in-cluster', namespace } }), undefined, [project]);
  expect(to('web')).toEqual([expect.stringContaining(' template.spec.destination')]);
  expect(to('{{.env}}')).toEqual([]);
});

test.each([
  [note('{{env}}'), 'calls env, which is not a function, got "{{env}}"; write .env for a parameter'],
  [note('a {{ .env | lowr }} b'), 'got "{{ .env | lowr }}"; did you mean lower?'],
  [gen(list({ envs: 'dev' })), 'names a parameter that no generator gives, got "{{.env}}"; did you mean "envs"?'],
  [gen(list(DEV, DEV)), 'is the same for two rows, got "dev"'],
])('the message says what to do: %#', (spec, message) =>
  expect(messages(spec)).toEqual([expect.stringContaining(message)]),
);

test.each(['password: a{{"hunter2', 'password: a{{ 1\nother: "hunter2" }}'])(
  'a placeholder that runs on is not shown: %j',
  (text) => {
    expect(messages(note(text))).toEqual([expect.not.stringContaining('hunter2')]);
  },
);

test('no value of a wrong type makes a check throw', () => {
  const full = everything();
  const generators = [
    ...full.generators.slice(0, 8),
    ...full.generators.slice(15, 16),
    ...full.generators.slice(-3, -1),
  ];
  const whole = addSet(newStack(), { ...full, generators }).toManifest() as Manifest;
  const pathsIn = (value: any, path: Path): Path[] => [
    path,
    ...(typeof value === 'object' ? Object.keys(value) : []).flatMap((key) => pathsIn(value[key], [...path, key])),
  ];
  const wrong = [7, '{{', [null], { a: [] }, TOKEN, true, null];
  pathsIn(whole.spec, ['spec']).forEach((path, index) => {
    for (const value of [wrong[index % 7], wrong[(index + 3) % 7]]) {
      const manifest = prune(withValue(whole, path, value));
      expect(() => check({ manifest, catalog: new Catalog([manifest]) })).not.toThrow();
    }
  });
});
