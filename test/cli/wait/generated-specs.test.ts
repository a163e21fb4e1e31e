import { GeneratedSpecs } from '../../../src/cli/wait/generated-specs';

const LIST = {
  list: {
    elements: [
      { env: 'dev', tag: 'v2' },
      { env: 'prod', tag: 'v1' },
    ],
  },
};
const GIT = { git: { repoURL: 'https://git.example.com/apps.git', revision: 'main', files: [{ path: '*.yaml' }] } };
const source = (values: string, more = {}) => ({ chart: 'web', helm: { values, ...more } });
const TEMPLATE = {
  metadata: { name: 'web-{{ .env }}' },
  spec: { project: '', source: source('tag: {{ .tag }}\nport: 80') },
};

function reasonFor(set: object, live: object) {
  const spec = { goTemplate: true, generators: [LIST], template: TEMPLATE, ...set };
  const application = { metadata: { name: 'web-dev' }, spec: { project: 'default', source: live } };
  return new GeneratedSpecs({ metadata: {}, spec } as any).judge(application as any, false)?.reason;
}

const OLD = source('tag: v2\nport: 8080');

test.each<[string, object, object]>([
  ['its row', {}, source('tag: v2\nport: 80')],
  ['any row from Git', { generators: [GIT] }, source('tag: any\nport: 80')],
  [
    "a generator's own template",
    { generators: [{ list: { ...LIST.list, template: { spec: { source: OLD } } } }] },
    OLD,
  ],
  ['what a patch may set', { templatePatch: 'spec:\n  source:\n    chart: {{ .env }}' }, OLD],
  ['an ignored field', { ignoreApplicationDifferences: [{ jsonPointers: ['/spec/source/helm'] }] }, OLD],
  ['what jq may ignore', { ignoreApplicationDifferences: [{ jqPathExpressions: ['.spec.source | .helm'] }] }, OLD],
])('an application is up to date with %s', (_, set, live) => {
  expect(reasonFor(set, live)).toBeUndefined();
});

test.each<[string, object, object, string]>([
  ['the template has changed', {}, OLD, 'values'],
  ['its row has changed', {}, source('tag: v1\nport: 80'), 'values'],
  ['the text beside a placeholder has changed', { generators: [GIT] }, OLD, 'values'],
  ['the template has lost a field', {}, source('tag: v2\nport: 80', { skipCrds: true }), 'skipCrds'],
  [
    'only another is ignored',
    { ignoreApplicationDifferences: [{ name: 'b', jsonPointers: ['/spec'] }] },
    OLD,
    'values',
  ],
])('an application is out of date if %s', (_, set, live, field) => {
  expect(reasonFor(set, live)).toBe(
    `it was not updated: it differs from the set's template in spec.source.helm.${field}`,
  );
});
