import {
  APP,
  decision,
  DEV,
  FINALIZER,
  gen,
  git,
  list,
  matrix,
  merge,
  note,
  own,
  plain,
  PROD,
  repoURL,
  rolling,
  scm,
  selecting,
  template,
  TOKEN,
} from './support';

/** A set with this one generator, and a name that does not depend on the generator's parameters being known. */
const only = (generator: object) => ({ ...gen(generator), ...template({ name: '{{ uuidv4 }}' }) });
const folders = (...directories: object[]) => only(git({ directories }));
const files = (...paths: object[]) => only(git({ files: paths }));
const FOLDERS = git({ directories: [{ path: 'apps/*' }] });
const withSource = (fields: object) => template({}, { source: { ...APP.source, ...fields } });
const plainMatrix = (first: object, second: object, name = '{{path.basename}}') => ({
  ...plain({ name }),
  ...gen(matrix(first, second)),
});

/** What is found and where, a spec that has it, and one that is nearly the same and has nothing. */
export type SetCase = [found: string, trips: object, passes: object];

export const SET_CASES: SetCase[] = [
  ['set-without-rows generators', gen(), gen(list(), list(DEV))],
  ['set-without-rows generators', gen(list()), gen({ list: { elementsYaml: '[{env: dev}]' } })],
  ['incomplete-generator generators[0].git', gen(git({})), gen(git({ files: TOKEN }))],
  [
    'incomplete-generator generators[0].git.repoURL',
    gen(git({ repoURL: '', files: [{ path: 'a' }] })),
    gen(git({ revision: '', files: [{ path: 'a' }] })),
  ],
  [
    'incomplete-generator generators[0].scmProvider',
    only({ scmProvider: {} }),
    only({ scmProvider: { awsCodeCommit: {} } }),
  ],
  [
    'incomplete-generator generators[0].pullRequest',
    only({ pullRequest: {} }),
    only({ pullRequest: { gitlab: { project: '7' } } }),
  ],
  [
    'incomplete-generator generators[0].plugin.configMapRef.name',
    gen({ plugin: { configMapRef: { name: '' } } }),
    gen({ plugin: { configMapRef: { name: 'p' } } }),
  ],
  ['incomplete-generator generators[0].clusterDecisionResource', gen(decision({})), gen(decision({ name: 'n' }))],
  [
    'incomplete-generator generators[0].clusterDecisionResource',
    gen(decision({ name: 'n', labelSelector: { matchLabels: DEV } })),
    gen(decision({ labelSelector: { matchLabels: DEV } })),
  ],
  [
    'invalid-nesting generators[0].matrix.generators',
    gen(matrix(git(), git(), git())),
    gen(matrix(git(), matrix(git(), git()))),
  ],
  ['invalid-nesting generators[0].merge.generators', gen(merge(['a'], git())), gen(merge(['a'], git(), git(), git()))],
  [
    'invalid-nesting generators[0].matrix.generators[1]',
    gen(matrix(git(), { ...git(), clusters: {} })),
    gen({ ...git(), clusters: {} }),
  ],
  [
    'invalid-nesting generators[0].matrix.generators[1].matrix.generators[1].merge',
    gen(matrix(git(), matrix(git(), merge(['a'], git(), git())))),
    gen(matrix(git(), merge(['a'], git(), git()))),
  ],
  [
    'ignored-set-field generators[0].matrix.generators[1].matrix.generators[0].git.branch',
    gen(matrix(git(), matrix(git({ branch: 'a', files: [{ path: 'a' }] }), git()))),
    gen(matrix(git(), matrix({ git: { repoURL, files: [{ path: 'a' }] } }, git()))),
  ],
  ['invalid-element generators[0].list.elements[0]', gen(list('dev')), gen(list(TOKEN))],
  [
    'invalid-element generators[0].list.elements[0].size',
    { ...plain(), ...gen(list({ ...DEV, size: 1 })) },
    gen(list({ ...DEV, size: 1 })),
  ],
  [
    'invalid-element generators[0].list.elements[0].values.size',
    { ...plain(), ...gen(list({ ...DEV, values: { size: 1 } })) },
    { ...plain(), ...gen(list({ ...DEV, values: { size: '1' } })) },
  ],
  [
    'invalid-element generators[0].list.elements[0].values',
    { ...plain(), ...gen(list({ ...DEV, values: 'a' })) },
    gen(list({ ...DEV, values: 'a' })),
  ],
  ['invalid-merge-keys generators[0].merge.mergeKeys', gen(merge([], git(), git())), gen(merge(['a'], git(), git()))],
  [
    'invalid-merge-keys generators[0].merge.generators[1].list.elements[1]',
    gen(merge(['env'], git(), list({ ...DEV, a: 1 }, { ...DEV, a: 2 }))),
    gen(merge(['env', 'a'], git(), list({ ...DEV, a: 1 }, { ...DEV, a: 2 }))),
  ],
  [
    'dotted-merge-key generators[0].merge.mergeKeys[0]',
    gen(merge(['values.a'], git(), git())),
    { ...plain(), ...gen(merge(['values.a'], git(), list({ values: { a: '1' } }, { values: { a: '2' } }))) },
  ],
  [
    'matrix-key-clash generators[0].matrix',
    { ...plain(), ...gen(matrix(list(DEV), list(PROD))) },
    gen(matrix(list(DEV), list(PROD))),
  ],
  [
    'invalid-selector generators[0].selector.matchExpressions[0].operator',
    selecting({ operator: 'in', values: ['a'] }),
    selecting({ operator: 'In', values: ['a'] }),
  ],
  [
    'invalid-selector generators[0].selector.matchExpressions[0].values',
    selecting({ operator: 'In', values: [] }),
    selecting({ operator: 'Exists', values: [] }),
  ],
  [
    'invalid-selector generators[0].selector.matchExpressions[0].values',
    selecting({ operator: 'Exists', values: ['a'] }),
    selecting({ operator: 'In', values: TOKEN }),
  ],
  [
    'invalid-selector generators[0].selector.matchExpressions[0].key',
    selecting({ key: 'path[0]', operator: 'Exists' }),
    selecting({ key: 'path.basename', operator: 'Exists' }),
  ],
  [
    'invalid-selector generators[0].matrix.generators[1].clusters.selector.matchLabels.env',
    gen(matrix(git(), { clusters: { selector: { matchLabels: { env: 'prod-*' } } } })),
    gen(
      matrix(git(), {
        clusters: { selector: { matchLabels: { env: '{{.env}}' } } },
        selector: { matchLabels: { server: 'https://a' } },
      }),
    ),
  ],
  ...[
    ['*-web', '.*-web'],
    ['^(?!old)', '^(?i)old[(?!]'],
    ['(a|b', '\\(a|[[:alpha:]*(]'],
  ].map((patterns): SetCase => {
    const [bad, good] = patterns.map((repositoryMatch) => only(scm({ filters: [{ repositoryMatch }] })));
    return ['invalid-filter generators[0].scmProvider.filters[0].repositoryMatch', bad, good];
  }),
  [
    'invalid-set-option generators[0].scmProvider.cloneProtocol',
    only(scm({ cloneProtocol: 'https-fips' })),
    only({ scmProvider: { awsCodeCommit: {}, cloneProtocol: 'https-fips' } }),
  ],
  [
    'invalid-set-option goTemplateOptions[0]',
    { goTemplateOptions: ['missingKey=error'] },
    { goTemplateOptions: ['missingkey=zero'] },
  ],
  ...[
    ['{{env}}', '{{ .env | lower | trunc 5 }}'],
    ['{{ .env', '.env }}'],
    ['{{ .env | lowr }}', '{{ "lowr }}" }}{{/* lowr }} */}}'],
    ['{{ env "HOME" }}', '{{ .env }}'],
    ['{{ .path[0] }}', '{{ index .path.segments 0 }}'],
    ['{{ .metadata.labels.my-key }}', '{{- add .size -1 1e-3 -}}'],
    ['{{ index . \\"a\\" }}', '{{ index . "a\\"b" `\\` }}'],
    ['{{ $labels.pod }}', '{{`{{ $labels.pod }}`}}{{ range $i, $v := .all }}{{ $v.a }}{{ $.b }}{{ end }}'],
    ['{{ if .a }}b', '{{ if .a }}b{{ else if .c }}d{{ end }}'],
    ['{{ end }}', '{{ with .a }}{{ . }}{{- end }}'],
    ['{{ }}', '{ { } }'],
  ].map(([bad, good]): SetCase => ['template-syntax template.metadata.annotations.note', note(bad), note(good)]),
  [
    'template-syntax template.metadata.labels["{{env}}"]',
    template({ labels: { '{{env}}': 'a' } }),
    template({ labels: { '{{.env}}': 'a' } }),
  ],
  ['template-syntax template.metadata.name', plain({ name: '{{env}}-{{a' }), plain({ annotations: { note: '{{a' } })],
  [
    'template-syntax templatePatch',
    { templatePatch: 'spec:\n{{ if .a }}\n  info: []' },
    { templatePatch: 'spec:\n{{ if .a }}\n  info: []\n{{ end }}' },
  ],
  [
    'template-syntax generators[0].git.values.a',
    gen(git({ files: TOKEN, values: { a: '{{b}}' } })),
    gen(decision({ name: 'n', values: { a: '{{b}}' } })),
  ],
  [
    'template-syntax generators[0].matrix.generators[1].list.elements[0].a',
    gen(matrix(git(), list({ a: '{{b}}' }))),
    gen(matrix(list({ a: '{{b}}' }), git())),
  ],
  ['go-template-off template.metadata.name', plain({ name: '{{ .env }}' }), plain()],
  [
    'go-template-off template.spec.source.helm.values',
    { ...gen(list(DEV)), ...plain({}, { source: { ...APP.source, helm: { values: 'a: "{{ .env }}"' } } }) },
    {
      ...gen(list(DEV)),
      ...plain({}, { source: { ...APP.source, helm: { values: 'a: "{{ .Release.Name }} {{ pod }}"' } } }),
    },
  ],
  [
    'unknown-parameter template.metadata.name',
    gen(list({ environment: 'dev' })),
    gen(matrix(list({ environment: 'dev' }), git())),
  ],
  ['unknown-parameter template.metadata.name', gen({ clusters: {} }), gen(matrix({ clusters: {} }, list(DEV)))],
  [
    'unknown-parameter template.metadata.name',
    { ...gen(git({ directories: [{ path: '*' }], pathParamPrefix: 'app' })), ...plain({ name: '{{path[0]}}' }) },
    { ...gen(git({ directories: [{ path: '*' }] })), ...plain({ name: '{{path[0]}}' }) },
  ],
  [
    'unknown-parameter template.metadata.annotations.note',
    { ...gen(list(DEV)), ...note('{{ .Values.a }}') },
    { ...gen(list(DEV)), ...note('{{ .size | default "s" }}{{ with .env }}{{ .a }}{{ end }}') },
  ],
  [
    'incomplete-template template.metadata.name',
    template({ name: '' }),
    { ...template({ name: '' }), ...gen(git({ files: TOKEN, ...own({ name: '{{.a}}' }) })) },
  ],
  [
    'incomplete-template template.metadata.name',
    { ...template({ name: '' }), templatePatch: 'spec:\n  info:\n  - name: a\n    value: "{{.a}}"' },
    { ...template({ name: '' }), templatePatch: 'metadata:\n  name: {{.a}}' },
  ],
  ['incomplete-template template.spec.project', template({}, { project: '' }), template({}, { project: '{{.team}}' })],
  [
    'duplicate-generated-name template.metadata.name',
    { ...gen(list(DEV, PROD)), ...template({ name: 'web' }) },
    { ...gen(list(DEV)), ...template({ name: 'web' }) },
  ],
  [
    'duplicate-generated-name template.metadata.name',
    gen(list(DEV), list(DEV)),
    gen(list(DEV), { ...list(DEV), selector: { matchLabels: PROD } }),
  ],
  [
    'duplicate-generated-name template.metadata.name',
    gen(matrix(list(DEV), list({ a: '1' }, { a: '2' }))),
    { ...gen(matrix(list(DEV), list({ a: '1' }, { a: '2' }))), ...template({ name: '{{.env}}-{{ .a }}' }) },
  ],
  [
    'invalid-name template.metadata.name',
    gen(list({ env: 'Dev' })),
    { ...gen(list({ env: 'Dev' })), ...template({ name: '{{ .env | lower }}' }) },
  ],
  [
    'constant-generated-name template.metadata.name',
    template({ name: 'web' }),
    { ...gen({ clusters: { flatList: true } }), ...template({ name: 'web' }) },
  ],
  [
    'preserve-defeated template.metadata.finalizers[0]',
    { syncPolicy: { preserveResourcesOnDeletion: true }, ...template({ finalizers: [FINALIZER] }) },
    template({ finalizers: [FINALIZER] }),
  ],
  [
    'preserve-defeated generators[0].git.template.metadata.finalizers[0]',
    {
      syncPolicy: { preserveResourcesOnDeletion: true },
      ...gen(git({ files: TOKEN, ...own({ finalizers: [`${FINALIZER}/background`] }) })),
    },
    {
      syncPolicy: { preserveResourcesOnDeletion: true },
      ...gen(git({ files: TOKEN, ...own({ finalizers: ['example.com/a'] }) })),
    },
  ],
  [
    'preserve-defeated templatePatch',
    { syncPolicy: { preserveResourcesOnDeletion: true }, templatePatch: `metadata: {finalizers: [${FINALIZER}]}` },
    { templatePatch: `metadata: {finalizers: [${FINALIZER}]}` },
  ],
  ['invalid-template-patch templatePatch', { templatePatch: 'spec: [' }, { templatePatch: '# nothing' }],
  ['invalid-template-patch templatePatch', { templatePatch: '- spec' }, { templatePatch: '{"spec": {"info": null}}' }],
  [
    'invalid-template-patch templatePatch',
    { templatePatch: 'spec: {revisionHistoryLimit: "3"}' },
    { templatePatch: 'spec: {syncPolicy: {automated: {prune: yes}}}' },
  ],
  [
    'ignored-set-field templatePatch',
    { templatePatch: 'spec: {syncpolicy: {}}' },
    { templatePatch: 'spec: {syncPolicy: {$patch: delete}}' },
  ],
  [
    'ignored-set-field templatePatch',
    { templatePatch: 'spec:\n  project: {{.a}}' },
    { templatePatch: 'metadata:\n  labels:\n    project: {{.a}}\nspec:\n  source:\n    project: a' },
  ],
  [
    'ignored-set-field generators[0].git.files',
    only(git({ directories: [{ path: 'a' }], files: [{ path: 'b' }] })),
    gen(git({ directories: [], files: [{ path: 'b' }] })),
  ],
  ['ignored-set-field generators[0].scmProvider.gitlab', only(scm({ gitlab: { group: '7' } })), only(scm({}))],
  [
    'ignored-set-field generators[0].scmProvider.filters[0]',
    only(scm({ filters: [{ pathsExist: [] }] })),
    only(scm({ filters: [] })),
  ],
  [
    'ignored-set-field generators[1]',
    gen(git(), { selector: { matchLabels: DEV } }),
    gen({ ...git(), selector: { matchLabels: DEV } }),
  ],
  [
    'ignored-set-field generators[0].matrix.generators[0].clusters.template',
    gen(matrix({ clusters: own({ name: 'a' }) }, git())),
    gen(matrix({ clusters: own({}) }, git())),
  ],
  [
    'ignored-set-field goTemplateOptions',
    { ...plain(), goTemplateOptions: ['missingkey=error'] },
    { goTemplateOptions: ['missingkey=error'] },
  ],
  ['ignored-set-field template.metadata.namespace', template({ namespace: 'web' }), template({ namespace: 'argocd' })],
  [
    'ignored-set-field ignoreApplicationDifferences[0]',
    { ignoreApplicationDifferences: [{ name: 'a' }] },
    { ignoreApplicationDifferences: [{ jqPathExpressions: ['.a'] }] },
  ],
  [
    'ignored-set-field ignoreApplicationDifferences[0].jsonPointers[0]',
    { ignoreApplicationDifferences: [{ jsonPointers: ['spec.source'] }] },
    { ignoreApplicationDifferences: [{ jsonPointers: ['/spec/source'] }] },
  ],
  ['ineffective-rollout strategy', { strategy: { type: 'RollingSync' } }, { strategy: { type: 'AllAtOnce' } }],
  ['ineffective-rollout strategy.type', rolling({}, { type: 'Rolling' }), rolling({})],
  ['ineffective-rollout strategy.type', rolling({}, { type: '' }), rolling({}, { type: TOKEN })],
  [
    'ineffective-rollout strategy.deletionOrder',
    { strategy: { deletionOrder: 'Reverse' } },
    rolling({}, { deletionOrder: 'reverse' }),
  ],
  [
    'ineffective-rollout strategy.deletionOrder',
    rolling({}, { deletionOrder: 'Reversed' }),
    { strategy: { deletionOrder: 'AllAtOnce' } },
  ],
  [
    'ineffective-rollout strategy.rollingSync.steps[0].maxUpdate',
    rolling({ maxUpdate: '2.5%' }),
    rolling({ maxUpdate: 0 }),
  ],
  [
    'ineffective-rollout strategy.rollingSync.steps[0].matchExpressions[0].operator',
    rolling({ matchExpressions: [{ key: 'env', operator: 'Exists' }] }),
    rolling({ matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['a'] }] }),
  ],
  [
    'ineffective-rollout strategy.rollingSync.steps[0].matchExpressions[0].key',
    rolling({ matchExpressions: [{ key: 'tier', operator: 'In', values: ['a'] }] }),
    {
      ...rolling({ matchExpressions: [{ key: 'tier', operator: 'In', values: ['a'] }] }),
      templatePatch: 'metadata:\n  labels: {{ toJson .l }}',
    },
  ],

  // Paths in Git.
  ...[
    ['svc/*/', 'svc/*'],
    ['/svc/*', '*'],
    ['./svc/*', 'svc/**'],
    ['.', 'svc'],
    ['svc//*', 'svc/a.b'],
    ['svc/../svc/*', 'svc/a..b'],
    ['.config/*', 'config/*'],
    ['svc/{a,b}', 'svc/[ab]'],
    ['svc/*/config.json', 'svc/*/config'],
    ['!svc/a', 'svc/[^a]*'],
    ['svc\\*', 'svc/\\[a'],
    ['svc/[ab', 'svc/?'],
  ].map(([bad, good]): SetCase => [
    'git-path-never-matches generators[0].git.directories[0].path',
    folders({ path: bad }),
    folders({ path: good }),
  ]),
  ...[
    ['svc/a/', 'svc/a'],
    ['a', '*/a'],
    ['svc/a/*', 'svc/a*'],
    ['other/a', 'svc/.*'],
    ['*/*', '*/b'],
  ].map(([bad, good]): SetCase => [
    'git-path-never-matches generators[0].git.directories[1].path',
    folders({ path: 'svc/*' }, { path: bad, exclude: true }),
    folders({ path: 'svc/*' }, { path: good, exclude: true }),
  ]),
  [
    'git-path-never-matches generators[0].git.directories',
    folders({ path: 'svc/a', exclude: true }),
    folders({ path: 'svc/a', exclude: TOKEN }),
  ],
  [
    'git-path-never-matches generators[0].git.files[0].path',
    files({ path: 'svc/*/' }),
    files({ path: './svc/**/config.json' }),
  ],
  [
    'git-path-never-matches generators[0].git.files[0].path',
    files({ path: 'svc/*/config.{json,yaml}' }),
    files({ path: 'svc/' }),
  ],
  [
    'git-path-never-matches generators[0].git.files[1].path',
    files({ path: 'svc/*.json' }, { path: 'a/config.json', exclude: true }),
    files({ path: 'svc/*.json' }, { path: '*/a/config.json', exclude: true }),
  ],
  [
    'stray-whitespace generators[0].git.directories[0].path',
    folders({ path: 'svc/* ' }),
    folders({ path: 'my svc/*' }),
  ],
  [
    'stray-whitespace generators[0].git.revision',
    gen(git({ revision: 'main\n', files: TOKEN })),
    gen(git({ revision: 'main', files: TOKEN })),
  ],

  // What both generators of a matrix give.
  [
    'matrix-parameter-clash generators[0].matrix',
    plainMatrix(FOLDERS, git()),
    plainMatrix(FOLDERS, git({ files: [{ path: '*.yaml' }], pathParamPrefix: 'b' })),
  ],
  [
    'matrix-parameter-clash generators[0].matrix',
    plainMatrix(FOLDERS, git({ files: [{ path: '{{path}}/*/a.json' }] })),
    plainMatrix(FOLDERS, git({ files: [{ path: '{{path}}/a.json' }] })),
  ],
  [
    'matrix-parameter-clash generators[0].matrix',
    plainMatrix(list({ name: 'a' }), { clusters: {} }, '{{server}}'),
    plainMatrix(list({ app: 'a' }), { clusters: {} }, '{{server}}'),
  ],
  [
    'matrix-parameter-clash generators[0].matrix',
    plainMatrix(list({ ...DEV, values: { a: '1' } }), list({ values: { a: '2' } }), '{{env}}'),
    plainMatrix(list(DEV), { ...list(DEV, PROD), selector: { matchLabels: DEV } }, '{{env}}'),
  ],
  [
    'set-without-rows generators',
    gen(matrix(list(DEV), { ...list({ a: 'dev' }), selector: { matchLabels: { a: '{{ .env }}' } } })),
    gen(matrix(list(DEV), { ...list({ a: '{{ .env }}' }), selector: { matchLabels: { a: 'dev' } } })),
  ],

  // Rows that are filled in.
  [
    'set-without-rows generators',
    gen({ ...list(DEV), selector: { matchLabels: PROD } }),
    gen({ ...list(DEV), selector: { matchLabels: DEV } }),
  ],
  [
    'parameter-not-text template.metadata.name',
    { ...gen(FOLDERS), ...template({ name: '{{ .path }}' }) },
    { ...gen(FOLDERS), ...template({ name: '{{ .path.basename }}' }) },
  ],
  [
    'parameter-not-text template.metadata.annotations.note',
    note('{{ .path.segments }}'),
    note('{{ .path.segments | join "-" }}'),
  ],
  [
    'parameter-not-text template.metadata.annotations.note',
    { ...gen(list({ ...DEV, id: 1234567 })), ...note('{{ .id }}') },
    { ...gen(list({ ...DEV, id: 123456 })), ...note('{{ .id }}') },
  ],
  [
    'unknown-parameter template.metadata.annotations.note',
    note('{{ .path.basenam }}'),
    note('{{ .path.filename }} {{ .any.thing }}'),
  ],
  [
    'unknown-parameter template.metadata.name',
    { ...gen({ clusters: {} }), ...template({ name: '{{ .name.normalized }}' }) },
    { ...gen({ clusters: {} }), ...template({ name: '{{ .metadata.labels.env }}' }) },
  ],
  [
    'unknown-parameter template.metadata.name',
    { ...gen({ clusters: { values: DEV } }), ...plain({ name: '{{values.envs}}' }) },
    { ...gen({ clusters: { values: DEV } }), ...plain({ name: '{{values.env}}-{{metadata.labels.a}}' }) },
  ],
  [
    'parameter-missing-in-row template.metadata.name',
    gen(list(DEV, { other: 'a' })),
    gen(merge(['a'], list(DEV), list({ other: 'a' }))),
  ],
  [
    'parameter-missing-in-row template.metadata.name',
    gen(list({ environment: 'dev' }), git()),
    gen({ ...list(DEV, { other: 'a' }), selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } }),
  ],
  [
    'parameter-missing-in-row template.metadata.annotations.note',
    {
      ...gen(list({ ...DEV, a: 'b' }, PROD)),
      ...note('{{ .a | default "c" }}'),
      goTemplateOptions: ['missingkey=error'],
    },
    { ...gen(list({ ...DEV, a: 'b' }, PROD)), ...note('{{ .a | default "c" }}{{ if .a }}{{ .a }}{{ end }}') },
  ],
  [
    'parameter-missing-in-row template.metadata.annotations.note',
    { ...gen(list({ ...DEV, a: 'b' }, PROD)), ...plain({ annotations: { note: '{{a}}' } }) },
    { ...gen(list(DEV), git()), ...plain({ annotations: { note: '{{pod}}' } }) },
  ],
  [
    'invalid-generated-application template.spec.source.path',
    { ...gen(list({ ...DEV, path: '/a' })), ...withSource({ path: '{{ .path }}' }) },
    { ...gen(list({ ...DEV, path: '/a' })), ...withSource({ path: 'b{{ .path }}' }) },
  ],
  [
    'invalid-generated-application template.metadata.name',
    { ...gen(list({ env: { name: 'DEV' } })), ...template({ name: '{{ .env.name }}' }) },
    { ...gen(list({ env: 'a_b' })), ...template({ name: '{{ normalize .env }}' }) },
  ],
  [
    'invalid-generated-application template.metadata.name',
    gen(merge(['a'], list({ ...DEV, a: 1 }), list({ env: 'Dev', a: 1 }))),
    gen(merge(['a'], list({ env: 'Dev', a: 1 }), list({ ...DEV, a: 1 }))),
  ],
  [
    'invalid-generated-application templatePatch',
    { ...gen(list(DEV)), templatePatch: 'spec:\n  revisionHistoryLimit: {{ .env }}' },
    { ...gen(list({ ...DEV, n: 3 })), templatePatch: 'spec:\n  revisionHistoryLimit: {{ .n }}' },
  ],
  [
    'doubtful-destination template.spec.destination.namespace',
    {
      ...gen(matrix(list({ ns: 'A' }), git())),
      ...template({}, { destination: { name: 'a', namespace: '{{ .ns }}' } }),
    },
    {
      ...gen(matrix(git(), list({ ns: 'A' }))),
      ...template({}, { destination: { name: 'a', namespace: '{{ .ns }}' } }),
    },
  ],
  [
    'row-text-changes-yaml template.spec.source.helm.values',
    { ...gen(list({ ...DEV, msg: 'C:\\new' })), ...withSource({ helm: { values: 'a: "{{ .msg }}"' } }) },
    { ...gen(list({ ...DEV, msg: 'C:\\new' })), ...withSource({ helm: { values: 'a: {{ .msg | toJson }}' } }) },
  ],

  // The rules for an application apply to the template.
  [
    'no-source template.spec',
    template({}, { source: null }),
    { ...template({}, { source: null }), templatePatch: 'spec:\n  sources: {{ toJson .sources }}' },
  ],
  [
    'no-source template.spec',
    { ...template({}, { source: null }), templatePatch: 'metadata:\n  {{- if .a }}\n  labels: {}\n  {{- end }}' },
    { ...template({}, { source: null }), templatePatch: 'spec:\n  {{- toYaml .spec | nindent 2 }}' },
  ],
  [
    'no-source template.spec',
    { ...template({}, { source: null }), ...gen(git({ files: TOKEN, ...own({}, { source: APP.source }) }), git()) },
    { ...template({}, { source: null }), ...gen(git({ files: TOKEN, ...own({}, { source: APP.source }) }), list()) },
  ],
  [
    'invalid-label template.metadata.labels.a',
    template({ labels: { a: 'b c' } }),
    template({ labels: { a: '{{ .b }}' } }),
  ],
  [
    'invalid-label generators[1].git.template.metadata.labels.a',
    gen(git(), git({ files: TOKEN, ...own({ labels: { a: 'b c' } }) })),
    { ...template({ labels: { a: 'b c' } }), ...gen(git({ files: TOKEN, ...own({ labels: { a: 'b' } }) })) },
  ],
  [
    'invalid-label template.metadata.labels.a',
    { ...template({ labels: { a: 'b c' } }), ...gen(git(), git({ files: TOKEN, ...own({ labels: { b: 'c' } }) })) },
    template({ labels: TOKEN }),
  ],
];
