// Mistakes that show in the rows of a set, or in the applications that they give.
import {
  APP,
  DEV,
  files,
  folders,
  FOLDERS,
  gen,
  git,
  list,
  matrix,
  merge,
  note,
  own,
  plain,
  plainMatrix,
  PROD,
  SetCase,
  template,
  TOKEN,
  withSource,
} from './support';

export const GENERATED_CASES: SetCase[] = [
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
