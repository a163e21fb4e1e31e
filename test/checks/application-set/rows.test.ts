// Rows that are known at synth are filled in, and the result is checked as an application.
import { GO_CASES, GO_ROW, YAML_CASES } from './rows.cases';
import {
  APP,
  DEV,
  findings,
  found,
  gen,
  git,
  list,
  matrix,
  merge,
  messages,
  note,
  PROD,
  repoURL,
  setOf,
  template,
  TOKEN,
} from './support';
import { TemplateFiller } from '../../../src/argocd/application-set/fill';
import { templatesWithRows } from '../../../src/argocd/application-set/known-rows';
import { Manifest } from '../../../src/values/value';

const object = (kind: string, name: string, spec: object, namespace = 'argocd') =>
  ({ apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name, namespace }, spec }) as Manifest;
const withSource = (fields: object) => template({}, { source: { ...APP.source, ...fields } });
const rowsOf = (spec: object) => templatesWithRows(setOf(spec).spec).flatMap(({ rows }) => rows);
const numbered = (key: string, count: number) =>
  list(...Array.from({ length: count }, (_, index) => ({ [key]: `${key}${index}` })));

test('a finding names the row, and is a warning even if its rule is an error', () => {
  const spec = {
    ...gen(matrix(list({ path: 'a' }, { path: '/b' }), list(DEV, PROD))),
    ...withSource({ path: '{{ .path }}' }),
  };
  spec.template.metadata.name = '{{ .env }}-{{ normalize .path }}';
  expect(messages(spec)).toEqual([
    "'spec.template.spec.source.path' for the row at spec.generators[0].matrix.generators[0].list.elements[1] with " +
      'spec.generators[0].matrix.generators[1].list.elements[0], and for 1 more, must not start with "/", got "/b"; ' +
      'drop the slash; the root is "." [invalid-generated-application]',
  ]);
  expect(findings(spec)[0].rule.level).toBe('warning');
});

test('what is wrong with the template itself is not repeated for each row', () => {
  expect(found({ ...gen(list(DEV, PROD)), ...withSource({ path: '/a' }) })).toEqual([
    'path-outside-repository template.spec.source.path',
  ]);
});

test('a filled-in application is checked against its project', () => {
  const project = object('AppProject', 'team', {
    sourceRepos: [repoURL],
    destinations: [{ name: 'in-cluster', namespace: 'dev' }],
  });
  const spec = {
    ...gen(list(DEV, PROD)),
    ...template({}, { project: 'team', destination: { name: 'in-cluster', namespace: '{{ .env }}' } }),
  };
  expect(messages(spec, undefined, [project])).toEqual([
    expect.stringMatching(/elements\[1\] is not permitted.*"prod".*destination-not-permitted/),
  ]);
});

test('a patch is applied before the application is checked', () => {
  const templatePatch = 'spec:\n  source:\n    path: {{ .path }}';
  expect(messages({ ...gen(list({ ...DEV, path: 'a' }, { ...PROD, path: '/b' })), templatePatch })).toEqual([
    expect.stringContaining('elements[1] sets spec.source.path, which must not start with "/"'),
  ]);
});

test('with missingkey=error, a parameter is missed also as the argument of a function', () => {
  const spec = (text: string) => ({ ...gen(list(DEV)), ...note(text), goTemplateOptions: ['missingkey=error'] });
  const field = 'template.metadata.annotations.note';
  expect(found(spec('{{ .evn | upper }}'))).toEqual([`unknown-parameter ${field}`]);
  expect(found(spec('{{ if .evn }}a{{ end }}'))).toEqual([`unknown-parameter ${field}`]);
  expect(found(spec('{{ .e-nv }}'))).toEqual([`template-syntax ${field}`]);
  expect(found(spec('{{ and (hasKey . "a") .a }}{{ if hasKey . "a" }}{{ .a }}{{ end }}'))).toEqual([]);
});

test('a value that comes from a secret parameter is not shown', () => {
  const spec = { ...gen(list({ ...DEV, password: 'hunter 2' })), ...template({ labels: { a: '{{ .password }}' } }) };
  expect(messages(spec)).toEqual([expect.not.stringContaining('hunter')]);
});

describe('a name that a row gives', () => {
  const taken = (...others: Manifest[]) => messages(gen(list(DEV, PROD)), undefined, others);

  test('may not be that of an application in the same namespace', () => {
    expect(taken(object('Application', 'prod', APP))).toEqual([
      expect.stringMatching(/elements\[1\] is also an application.*generated-name-taken/),
    ]);
    expect(
      taken(
        object('Application', 'prod', APP, 'team'),
        object('Application', 'web', APP),
        object('AppProject', 'dev', {}),
      ),
    ).toEqual([]);
  });

  test('may not be one that an earlier set gives', () => {
    const first = object('ApplicationSet', 'first', setOf(gen(list(PROD))).spec as object);
    expect(taken(first)).toEqual([expect.stringContaining('is also given by the set "first"')]);
  });
});

test.each(YAML_CASES)('the text %j with the row %j is changed: %s', (values, msg, changed) => {
  const expected = (field: string) => (changed ? [`row-text-changes-yaml ${field}`] : []);
  const rows = gen(list({ ...DEV, msg }));
  expect(found({ ...rows, ...withSource({ helm: { values } }) })).toEqual(expected('template.spec.source.helm.values'));
  expect(found({ ...rows, ...withSource({ kustomize: { patches: [{ patch: values }] } }) })).toEqual(
    expected('template.spec.source.kustomize.patches[0].patch'),
  );
  const templatePatch = `spec:\n  source:\n    helm:\n      valuesObject:\n${values.replace(/^/gm, '        ')}`;
  expect(found({ ...rows, templatePatch })).toEqual(expected('templatePatch'));
});

test('text is checked beside what is not known, and the message names the placeholder but not the text', () => {
  const values = 'a: {{ .path.path }}\n{{ range .all }}x: 1{{ end }}\nb: {{ .fine }}\nc: {{ .msg }}';
  const spec = {
    ...gen(matrix(list({ ...DEV, fine: '1', msg: 'hunter: 2' }), git())),
    ...withSource({ helm: { values } }),
  };
  expect(messages(spec)).toEqual([
    expect.stringContaining('no longer valid YAML once the row\'s text is filled in, got "{{ .msg }}"; give'),
  ]);
});

test.each(GO_CASES)('the Go template %s gives %j', (text, expected) => {
  const spec = gen(list({ ...GO_ROW, token: TOKEN }));
  const { value } = new TemplateFiller(setOf(spec).spec).fill(text, rowsOf(spec)[0]);
  expect(typeof value === 'string' ? value : undefined).toBe(expected);
});

test('a matrix fills its first rows into its second generator, and a merge overrides by key', () => {
  const parameters = (generator: object) => rowsOf(gen(generator)).map((row) => row.parameters);
  expect(parameters(matrix(list({ ...DEV, a: { b: 1 } }), list({ env: 'lost', a: { c: '{{ .env }}' } })))).toEqual([
    { ...DEV, a: { b: 1, c: 'dev' } },
  ]);
  expect(parameters(merge(['env'], list(DEV, PROD), list({ ...PROD, a: 1 }, { env: 'qa' })))).toEqual([
    DEV,
    { ...PROD, a: 1 },
  ]);
});

test('of a matrix of a million rows, a bounded part is checked, with each element in it', () => {
  const [first, second] = [numbered('a', 1000), numbered('b', 1000)];
  second.list.elements[999] = { b: '/last' };
  const spec = {
    ...gen(matrix(first, second)),
    ...template({ name: '{{ .a }}-{{ normalize .b }}' }, { source: { repoURL, path: '{{ .b }}' } }),
  };
  expect(rowsOf(spec).map(({ certain }) => certain)).toEqual([...Array(10_000).fill(true), false]);
  expect(messages(spec)).toEqual([expect.stringMatching(/elements\[999\].* must not start with "\/"/)]);
});
