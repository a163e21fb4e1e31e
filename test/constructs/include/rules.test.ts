import * as path from 'node:path';
import { app, folderWith, load, withValues } from './support';
import { ArgoIncludeProps } from '../../../src';
import { INCLUDE_RULES } from '../../../src/yaml/rules';

type Input = string | ArgoIncludeProps;

const messagesOf = (input: Input) => {
  const { errors, warnings } = load(input);
  return [...errors, ...warnings];
};
const edited = (before: string, after: string) => app().replace(before, after);
const withMetadata = (lines: string) => edited('metadata:', `metadata:\n  ${lines}`);
const files = (content: Record<string, string | Buffer>) => ({ path: folderWith(content) });
const nested = (levels: number) => withValues(`a: ${'['.repeat(levels)}${']'.repeat(levels)}`);
const laughs = (levels: number) =>
  withValues(
    [
      'a0: &a0 ha',
      ...Array.from({ length: levels }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`),
    ].join('\n'),
  );
const REFRESH = 'annotations: {argocd.argoproj.io/refresh: hard}';
const KUSTOMIZATION = { 'web.yaml': app(), 'kustomization.yaml': 'resources: [web.yaml]\n' };

/** A rule, a part of its message, what trips it and nothing else, and a near miss. */
const CASES: [string, string, Input, Input][] = [
  [
    'unreadable-file',
    'there is no such file or folder',
    { path: path.join(folderWith({}), 'absent') },
    files({ 'web.yaml': app() }),
  ],
  [
    'unreadable-file',
    'has bytes that are not UTF-8',
    files({ 'a.yaml': Buffer.from(withValues('a: é'), 'latin1') }),
    files({ 'a.yaml': withValues('a: é') }),
  ],
  [
    'unreadable-file',
    'yaml:15: the text has the control character U+001B',
    withValues('a: "\x1b"'),
    withValues('a: "\\e"'),
  ],
  [
    'input-limit',
    'more than the limit of 16 MB',
    files({ 'a.yaml': app() + '#'.repeat(2 ** 24) }),
    files({ 'a.yaml': app() + '#'.repeat(2 ** 24 - 1000) }),
  ],
  ['input-limit', 'nested more than 100 levels deep', nested(100_000), nested(90)],
  ['input-limit', 'aliases expand to more than the limit', laughs(30), laughs(3)],
  ['input-limit', 'an alias stands inside its own anchor', withValues('a: &a [*a]'), withValues('a: &a [1]\nb: *a')],
  ['yaml-syntax', 'yaml:12: this is not valid YAML', edited('    path', '\tpath'), edited('path: ', 'path:\t')],
  ['yaml-syntax', 'no-break or other special space', edited('path: ', 'path:\u00a0'), withValues('a: b\u00a0c')],
  ['yaml-syntax', 'the mark of a merge conflict', `<<<<<<< HEAD\n${app()}`, withValues('a: |\n  <<<<<<< HEAD')],
  [
    'unrendered-template',
    'this seems to be a Helm template',
    edited('path: web', 'path: {{ .Values.path }}'),
    withValues('a: "{{ .Values.path }}"'),
  ],
  [
    'unrendered-template',
    'this seems to be a Helm template',
    `{{- if .Values.on }}\n${app()}{{- end }}\n`,
    `# {{- if .Values.on }}\n${app()}`,
  ],
  ['unrendered-template', 'seems to be a Kustomize template', app('$(NAME)'), withValues('a: $(NAME)')],
  [
    'unbuilt-kustomization',
    'run "kustomize build"',
    files(KUSTOMIZATION),
    { ...files(KUSTOMIZATION), skipChecks: ['unbuilt-kustomization'] },
  ],
  [
    'patch-fragment',
    'seems to be a Kustomize patch',
    app().replace(/spec:[^]*/, 'spec: {source: {targetRevision: main}}'),
    app(),
  ],
  [
    'patch-fragment',
    'this is a list of operations',
    '- {op: add, path: /spec/project, value: a}',
    withValues('a: [{op: add, path: /a}]'),
  ],
  ['patch-fragment', 'is a directive for merging', `${app()}$patch: delete\n`, withValues('$patch: delete')],
  [
    'unidentified-document',
    'yaml:2: \'kind\' is not one that Argo CD has, got "Aplication"',
    edited('Application', 'Aplication'),
    edited('Application', '"Application"'),
  ],
  ['unidentified-document', 'generateName', edited('  name:', '  generateName:'), withMetadata('generateName: web-')],
  [
    'duplicate-document',
    'is also that of the Application at yaml:4',
    `${app()}---\n${app()}`,
    `${app()}---\n${app('other')}`,
  ],
  [
    'no-documents',
    'there is no Kubernetes object in it',
    files({ 'notes.txt': app() }),
    files({ 'notes.txt': '', 'a/b.yml': app() }),
  ],
  [
    'empty-file',
    'b.yaml: the file is empty',
    files({ 'a.yaml': app(), 'b.yaml': '' }),
    files({ 'a.yaml': app(), 'b.yaml': '# Retired.\n' }),
  ],
  [
    'unquoted-text',
    'yaml:13: \'spec.source.targetRevision\' must be text, but without quotes YAML reads it as a number, got "1.10"; quote it',
    `${app()}    targetRevision: 1.10\n`,
    `${app()}    targetRevision: 1.10.0\n`,
  ],
  [
    'unquoted-text',
    'reads it as a boolean, got "no"',
    withMetadata('labels: {country: no}'),
    withMetadata('labels: {country: "no"}'),
  ],
  ['inexact-number', 'is an integer past 2^53', withValues('id: 9007199254740993'), withValues('id: 9007199254740991')],
  [
    'unfilled-placeholder',
    'seems to be a template for envsubst',
    `${app()}    targetRevision: \${TAG}\n`,
    withValues('a: ${TAG}'),
  ],
  [
    'possible-placeholder',
    "'spec.source.path' holds a placeholder",
    edited('path: web', 'path: envs/<ENV>'),
    withValues('a: <ENV>'),
  ],
  [
    'repeated-key',
    'replaces the value of line 12',
    `${app()}    path: other\n`,
    withValues('a: &a {b: 1}\nc: {<<: *a, b: 2}'),
  ],
  ['surprising-yaml', 'seems to be a version', withValues('tag: 1.10'), withValues('cpu: 1.0')],
  ['surprising-yaml', 'is what kubectl makes of the key on', withValues('on: push'), withValues('"on": push')],
  [
    'skipped-document',
    'and not ConfigMap settings (line 14)',
    `${app()}---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`,
    `${app()}---\n# none`,
  ],
  ['dropped-field', 'is left out', withMetadata(REFRESH), withMetadata(`uid: u\n  ${REFRESH}`)],
  [
    'owned-object',
    'the ApplicationSet fleet manages this object',
    withMetadata('ownerReferences: [{kind: ApplicationSet, name: fleet}]'),
    withMetadata('ownerReferences: []'),
  ],
];

test.each(CASES.map(([rule, message], index) => [rule, message, index] as const))('%s: %s', (rule, message, index) => {
  const [, , trips, passes] = CASES[index];
  const messages = messagesOf(trips);
  expect(messages).toEqual([expect.stringContaining(message)]);
  expect(messages[0]).toMatch(new RegExp(`^\\[stack/files.*; .* \\[${rule}\\]$`));
  expect(messagesOf(passes)).toEqual([]);
});

test('every rule has a case', () => {
  expect([...new Set(CASES.map(([rule]) => rule))].sort()).toEqual(
    Object.values(INCLUDE_RULES)
      .map(({ id }) => id)
      .sort(),
  );
});

test('the findings of all files come in one run, each with its file and line', () => {
  const folder = folderWith({
    'a.yaml': `${app('a')}---\n${app('b')}    helm:\n      valuesFiles: [a.yaml]\n`,
    'c.yaml': 'a: [\n',
    'd.yaml': `apiVersion: v1\nkind: List\nitems:\n${[app('d'), app('E')].map((item) => `- ${item.trimEnd().replaceAll('\n', '\n  ')}\n`).join('')}`,
  });
  expect(load({ path: folder }).errors.map((error) => error.replace(folder, ''))).toEqual([
    expect.stringMatching(/^\[stack\/files\] \/c.yaml:2: .*\[yaml-syntax\]$/),
    expect.stringMatching(
      /^\[stack\/files\/Application-b\] \/a.yaml:27: 'spec.source.helm.valuesFiles' .*did you mean "valueFiles"\? \[unknown-field\]$/,
    ),
    expect.stringMatching(/^\[stack\/files\/Application-E\] \/d.yaml:19: 'metadata.name' .*\[invalid-name\]$/),
  ]);
});

test.each<[ArgoIncludeProps, string]>([
  [{}, "'path' is missing"],
  [{ path: 'a', yaml: app() }, "'path' is given beside yaml"],
  [{ yaml: app(), recurse: true }, "'recurse' is given beside yaml"],
])('props that contradict each other are an error: %#', (props, message) => {
  expect(load(props).errors).toEqual([expect.stringContaining(message)]);
});
