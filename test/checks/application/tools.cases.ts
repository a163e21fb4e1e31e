import { app, Case, CHART, chart, git, on } from '../support';

const helm = (options: object) => chart({ helm: options });
const values = (text: string) => helm({ values: text });
const files = (...valueFiles: string[]) => git({ helm: { valueFiles } });
const parameter = (name: string, value = 'a') => helm({ parameters: [{ name, value }] });
const kustomize = (options: object) => git({ kustomize: options });
const image = (text: string) => kustomize({ images: [text] });
const patch = (fields: object) => kustomize({ patches: [fields] });
const directory = (options: object) => git({ directory: options });
const plugin = (options: object) => git({ plugin: options });
const pairs = (...names: string[]) => names.map((name) => ({ name, value: 'a' }));
const named = (length: number, source: object) => app({ source }, { name: 'a'.repeat(length) });
const bulk = (kib: number) => helm({ valuesObject: { a: 'a'.repeat(kib * 1024) } });
const REPLACE = '# a comment\n- op: replace\n  path: /a\n  value: 1\n';

/** What Helm decides alone, so that a test can ask the real one. */
export const HELM_CASES: Case[] = [
  ['invalid-release-name', 'got "My_App"', helm({ releaseName: 'My_App' }), helm({ releaseName: 'my.app' })],
  ['invalid-release-name', 'at most 53', helm({ releaseName: 'a'.repeat(54) }), helm({ releaseName: 'a'.repeat(53) })],
  ['invalid-helm-values', 'must be a YAML map', values('replicas:3'), values('# nothing\n')],
  ['invalid-helm-values', 'must be a YAML map', values('- a\n'), values('null')],
  ['invalid-helm-values', 'is not valid YAML in its line 3', values('a:\n  b: 1\n c: 2\n'), values('a: 1\na: 2\n')],
  ['invalid-helm-values', 'in its line 2', values('  a: 1\n  b: c: d\n'), values('  a: 1\n  b: c:d\n')],
  [
    'invalid-helm-values',
    'in its line 4',
    values('a:\n- b\n- c: 1\n d: 2\n'),
    values('a:\n- b\n- c: 1\n  d: 2\ne:\n# note\n  f\ng: 1\n'),
  ],
  ['invalid-helm-values', 'indent with spaces', values('a:\n\tb: 1\n'), values('a:\t1\n')],
  ['invalid-helm-values', ']', values('a: [1, 2\n'), values('a:\n  b: [\n1,\n2]\n')],
  ['invalid-helm-values', 'closing "', values('a: "b\n'), values('a:\n  b: "c\nd"#e\n')],
  ['invalid-helm-values', '}', values('{"a": 1'), values('{"a": 1}')],
  ['invalid-helm-values', 'a key is a list or a map', values('a: {{ .b }}\n'), values('a: "{{ .b }}"\n')],
  [
    'invalid-helm-values',
    'an alias has no anchor',
    values('a: *.example.com\n'),
    values('a: &x { b: 1 }\nc:\n  <<: *x\n'),
  ],
  ['invalid-helm-values', 'reserved character', values('a: @daily\n'), values('a: !secret b\n')],
  ['invalid-helm-values', 'double the backslash', values('a: "\\d"\n'), values("a: '\\d'\nb: \"\\'\"\n")],
  ['invalid-helm-parameter', 'has a comma', parameter('a,b'), parameter('a\\,b', 'c,d')],
  ['invalid-helm-parameter', 'not the index of a list', parameter('a[b]'), parameter('a[0][1].b')],
  ['invalid-helm-parameter', 'starts with "{"', parameter('a', '{b'), parameter('a', '{b,c}')],
  ['invalid-helm-parameter', 'starts with "{"', parameter('a', '{{ .b }}'), parameter('a', '\\{{ .b }}')],
  ['invalid-kube-version', 'got "latest"', helm({ kubeVersion: 'latest' }), helm({ kubeVersion: 'v1.30.2-eks.1' })],
];

export const TOOL_CASES: Case[] = [
  ...HELM_CASES,
  [
    'invalid-release-name',
    "defaults to the application's name",
    named(54, CHART),
    named(54, { ...CHART, helm: { releaseName: 'web' } }),
  ],
  ['invalid-release-name', "defaults to the application's name", named(54, CHART), named(54, { ...CHART, plugin: {} })],
  [
    'invalid-helm-version',
    "a chart's version is the targetRevision",
    helm({ version: '1.2.3' }),
    helm({ version: 'v3' }),
  ],
  ['needs-newer-argocd', 'needs Argo CD 3.5', on('3.4', helm({ version: 'v4' })), helm({ version: 'v4' })],
  [
    'values-and-values-object',
    'is ignored whole',
    helm({ values: 'not a map', valuesObject: {} }),
    helm({ values: '', valuesObject: { a: 1 } }),
  ],
  ['empty-value-file', 'is empty', files(''), files('a')],
  ['stray-whitespace', "valueFiles[0]' has a space", files('a.yaml '), files('a b.yaml')],
  ['object-too-large', 'holds 2049 KiB, and Kubernetes by default refuses more than 1536 KiB', bulk(2048), bulk(100)],
  [
    'object-too-large',
    'up to 13 copies of it',
    bulk(200),
    app({ ...bulk(200).manifest.spec, revisionHistoryLimit: 2 }),
  ],
  [
    'value-file-scheme',
    'helm.valuesFileSchemes',
    files('secrets://a.yaml'),
    files('HTTPS://example.com/../../../a.yaml?b'),
  ],
  [
    'path-outside-repository',
    'leaves the repository',
    files('../../a.yaml'),
    files('../a.yaml', '/a.yaml', '$ARGOCD_APP_SOURCE_PATH/../../../a'),
  ],
  [
    'path-outside-repository',
    'leaves the chart',
    helm({ valueFiles: ['../a.yaml'] }),
    helm({ valueFiles: ['ci/../a.yaml'] }),
  ],
  ['needs-newer-argocd', 'list each file', on('3.3', files('*.yaml')), on('3.4', files('*.yaml'))],
  ['misread-helm-parameter', 'has "="', parameter('a=b'), parameter('a', 'b=c')],
  ['misread-helm-parameter', 'is missing', parameter(''), parameter('a', '')],
  ['misread-helm-parameter', 'an empty or unfinished part', parameter('.image.tag'), parameter('image.tag')],
  [
    'misread-helm-parameter',
    'dots inside a key',
    parameter('ingress.annotations.kubernetes.io/class'),
    parameter('ingress.annotations.kubernetes\\.io/class'),
  ],
  ['misread-helm-parameter', 'looks like JSON', parameter('a', '{"b": 1}'), parameter('a', '{${ARGOCD_APP_NAME},b}')],
  ['misread-helm-parameter', 'a backslash that Helm drops', parameter('a', '^\\d+'), parameter('a', 'b\\,c\\\\d')],
  ['repeated-name', 'parameters[1].name', helm({ parameters: pairs('a', 'a') }), helm({ parameters: pairs('a', 'A') })],
  [
    'unknown-variable',
    'got "pa$word"; write "$$"',
    parameter('greeting', 'pa$word'),
    parameter('greeting', 'pa$$word $ ^a$'),
  ],
  [
    'unknown-variable',
    'did you mean "$ARGOCD_APP_NAME"?',
    parameter('a', '${ARGO_APP_NAME}'),
    parameter('a', '${ARGOCD_APP_NAME}_$ARGOCD_APP_REVISION'),
  ],
  [
    'unknown-variable',
    'use Argo CD 3.0',
    on('2.14', files('$ARGOCD_APP_PROJECT_NAME.yaml')),
    files('$ARGOCD_APP_PROJECT_NAME.yaml'),
  ],
  [
    'unknown-variable',
    'parameters[0].value',
    parameter('a', '$KUBE_VERSION'),
    plugin({ env: [{ name: 'a', value: '$KUBE_VERSION' }] }),
  ],
  ['unknown-variable', 'plugin.env[0].value', plugin({ env: [{ name: 'a', value: '$1' }] }), values('a: $1 ${B}')],
  [
    'unknown-variable',
    'commonAnnotations.a',
    kustomize({ commonAnnotations: { a: '$B' }, commonAnnotationsEnvsubst: true }),
    kustomize({ commonAnnotations: { a: '$B' } }),
  ],
  ['unknown-variable', 'images[0]', image('web:$TAG'), image('web:$ARGOCD_APP_REVISION')],
  [
    'unknown-variable',
    'tlas[0].value',
    directory({ jsonnet: { tlas: [{ name: 'a', value: '$B' }] } }),
    directory({ jsonnet: { tlas: [{ name: 'a', value: '$.b' }] } }),
  ],

  ['invalid-image', 'got "nginx"', image('nginx'), image('nginx=mirror/nginx')],
  [
    'invalid-image',
    'write "name:tag"',
    image('host:5000/app'),
    kustomize({ images: ['host:5000/app:1', 'app@sha256:1a'] }),
  ],
  [
    'invalid-replicas',
    'got "two"',
    kustomize({ replicas: [{ name: 'a', count: 'two' }] }),
    kustomize({ replicas: [{ name: 'a', count: '2' }] }),
  ],
  [
    'invalid-replicas',
    'got -1',
    kustomize({ replicas: [{ name: 'a', count: -1 }] }),
    kustomize({ replicas: [{ name: 'a', count: 0 }] }),
  ],
  ['invalid-patch', 'has neither', patch({ target: { kind: 'Job' } }), patch({ path: 'a.yaml' })],
  [
    'invalid-patch',
    'has both',
    patch({ patch: 'kind: Job', path: 'a.yaml' }),
    patch({ patch: '---\nkind: Job\nlist:\n- op: a' }),
  ],
  ['invalid-patch', 'with no target', patch({ patch: REPLACE }), patch({ patch: REPLACE, target: {} })],
  [
    'label-templates-with-selector',
    'without labelWithoutSelector',
    kustomize({ commonLabels: { a: 'b' }, labelIncludeTemplates: true }),
    kustomize({ commonLabels: { a: 'b' }, labelIncludeTemplates: true, labelWithoutSelector: true }),
  ],
  [
    'option-without-effect',
    'does nothing without commonLabels',
    git({ helm: { skipCrds: true }, kustomize: { forceCommonLabels: true } }),
    kustomize({ forceCommonLabels: false }),
  ],
  [
    'option-without-effect',
    'without components',
    kustomize({ ignoreMissingComponents: true }),
    kustomize({ ignoreMissingComponents: true, components: ['a'] }),
  ],
  [
    'invalid-label',
    'commonLabels["a b"]',
    kustomize({ commonLabels: { 'a b': 'c' } }),
    kustomize({ commonLabels: { a: '$ARGOCD_APP_NAME' } }),
  ],
  [
    'invalid-kube-version',
    'kustomize.kubeVersion',
    kustomize({ kubeVersion: '30' }),
    on('3.0', kustomize({ kubeVersion: '30' })),
  ],

  [
    'glob-never-matches',
    'a comma is part of the name',
    directory({ include: 'a.yaml,b.yaml' }),
    directory({ include: '{a.yaml,b.yaml}' }),
  ],
  [
    'glob-never-matches',
    'remove the space',
    directory({ exclude: '{a.yaml, b.yaml}' }),
    directory({ exclude: 'a b.yaml' }),
  ],
  ['glob-never-matches', 'starts with "./"', directory({ exclude: './a.yaml' }), directory({ exclude: '.git/*' })],
  ['glob-never-matches', 'is not closed', directory({ include: '[a.yaml' }), directory({ include: '[a,b].y*ml' })],
  [
    'glob-never-matches',
    'set recurse',
    directory({ include: '**/*.yaml' }),
    directory({ include: '**/*.yaml', recurse: true }),
  ],
  ['glob-never-matches', 'no other is read', directory({ include: 'config' }), directory({ include: 'config*' })],
  [
    'glob-never-matches',
    'no other is read',
    directory({ include: '*.sealed' }),
    directory({ include: '*.sealed', disableExtensionFilter: true }),
  ],
  [
    'path-outside-repository',
    'libs[0]',
    directory({ jsonnet: { libs: ['../lib'] } }),
    directory({ jsonnet: { libs: ['vendor', '.'] } }),
  ],
  [
    'repeated-name',
    'extVars[1].name',
    directory({ jsonnet: { extVars: pairs('a', 'a') } }),
    directory({ jsonnet: { extVars: pairs('a'), tlas: pairs('a') } }),
  ],

  [
    'unknown-field',
    'did you mean "string"?',
    plugin({ parameters: pairs('a') }),
    plugin({ parameters: [{ name: 'a', string: 'a' }] }),
  ],
  ['plugin-env-prefix', 'drop the prefix', plugin({ env: pairs('ARGOCD_ENV_A') }), plugin({ env: pairs('ARGOCD_A') })],
  [
    'repeated-name',
    'the same PARAM_ variable',
    plugin({ parameters: [{ name: 'a-b' }, { name: 'A.b' }] }),
    plugin({ parameters: [{ name: 'a-b' }, { name: 'ab' }] }),
  ],
];
