import { GENERATED_CASES } from './generated.cases';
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
  only,
  own,
  plain,
  PROD,
  repoURL,
  rolling,
  scm,
  selecting,
  SetCase,
  template,
  TOKEN,
} from './support';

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
  ...GENERATED_CASES,
];
