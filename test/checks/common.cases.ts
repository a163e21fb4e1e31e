import { annotated, app, Case, chart, GIT, git, meta, object, on } from './support';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const SUBSCRIBE = 'notifications.argoproj.io/subscribe';

const project = (spec: object, metadata?: object) => object('AppProject', { spec }, metadata);
const secret = (fields: object, metadata?: object) => object('Secret', fields, metadata);
const set = (spec: object) =>
  object('ApplicationSet', {
    spec: {
      generators: [{ clusters: {} }],
      template: { metadata: { name: 'web' }, spec: app().manifest.spec },
      ...spec,
    },
  });
const policy = (syncPolicy: object) => app({ syncPolicy });
const finalizers = (...names: string[]) => meta({ finalizers: names });
const top = (fields: object) => ({ manifest: { ...app().manifest, ...fields } });
const owner = { apiVersion: 'v1', kind: 'ConfigMap', name: 'a' };

/** What the API server decides alone, so that a test can ask a real one. */
export const API_SERVER_CASES: Case[] = [
  [
    'unknown-field',
    '\'spec.source.helm.valuesFiles\' is not a known field; did you mean "valueFiles"?',
    chart({ helm: { valuesFiles: ['a'] } }),
    chart({ helm: { valueFiles: ['a'] } }),
  ],
  ['unknown-field', 'did you mean "targetRevision"?', git({ branch: 'main' }), git({ targetRevision: 'main' })],
  ['unknown-field', 'did you mean "repoURL" (repoUrl in props)?', git({ repoUrl: 'x' }), git({})],
  [
    'unknown-field',
    'move it to spec.source.helm.values',
    chart({ values: 'a: 1' }),
    chart({ helm: { values: 'a: 1' } }),
  ],
  [
    'unknown-field',
    'move it to spec.syncPolicy.automated.prune',
    policy({ prune: true }),
    policy({ automated: { prune: true } }),
  ],
  ['unknown-field', 'move it to spec.syncPolicy', git({ syncPolicy: { automated: {} } }), policy({ automated: {} })],
  ['unknown-field', 'move it to spec.destination.namespace', app({ namespace: 'web' }), app()],
  [
    'unknown-field',
    'move it to spec.sources[0].helm',
    app({ source: null, sources: [GIT], helm: { skipCrds: true } }),
    app({ source: null, sources: [GIT] }),
  ],
  ['unknown-field', 'move it to metadata.finalizers', app({ finalizers: [FINALIZER] }), finalizers(FINALIZER)],
  ['unknown-field', 'move it to spec.project', meta({ project: 'a' }), meta({ generateName: 'a' })],
  [
    'unknown-field',
    'as the option CreateNamespace',
    policy({ createNamespace: true }),
    policy({ syncOptions: ['CreateNamespace=true'] }),
  ],
  [
    'unknown-field',
    'remove it; the fields here are allowEmpty, enabled, prune, selfHeal',
    policy({ automated: { colour: 1 } }),
    chart({ helm: { valuesObject: { colour: 1 } } }),
  ],
  ['unknown-field', '\'specs\' is not a known field; did you mean "spec"?', top({ specs: {} }), top({})],
  ['unknown-field', "'spec.constructor' is not", app({ constructor: 1 }), meta({ labels: { constructor: 'a' } })],
  ['unknown-field', 'did you mean "sourceRepos"?', project({ sourceRepo: ['*'] }), project({ sourceRepos: ['*'] })],
  [
    'unknown-field',
    'did you mean "selector"?',
    set({ generators: [{ clusters: { selecter: {} } }] }),
    set({ generators: [{ list: { elements: [{ selecter: 'a' }] } }] }),
  ],
  [
    'unknown-field',
    'did you mean "stringData"?',
    secret({ stringdata: { a: 'b' } }),
    secret({ stringData: { a: 'b' } }),
  ],
  ['missing-field', "'spec.project' is required; name a project", app({ project: null }), app({ project: 'a' })],
  ['missing-field', "'spec.destination' is required", app({ destination: null }), app()],
  ['missing-field', "'spec.source.repoURL' is required", git({ repoURL: null }), git({ targetRevision: null })],
  [
    'missing-field',
    "'spec.info[0].value' is required",
    app({ info: [{ name: 'a' }] }),
    app({ info: [{ name: 'a', value: '' }] }),
  ],
  ['missing-field', "'spec' is required", object('AppProject', {}), project({})],
  [
    'missing-field',
    "'spec.generators[0].git.revision' is required",
    set({ generators: [{ git: { repoURL: 'a' } }] }),
    set({ generators: [{ git: { repoURL: 'a', revision: '' } }] }),
  ],
  [
    'missing-field',
    'ownerReferences[0].uid',
    meta({ ownerReferences: [owner] }),
    meta({ ownerReferences: [{ ...owner, uid: '1' }] }),
  ],
  [
    'wrong-type',
    'must be text, got 1.1; quote it, with every digit as you wrote it',
    chart({ targetRevision: 1.1 }),
    chart({ targetRevision: '1.10' }),
  ],
  ['wrong-type', 'must be text, got true; quote it', meta({ labels: { a: true } }), meta({ labels: { a: 'true' } })],
  [
    'wrong-type',
    'must be true or false, got "true"; remove the quotes',
    policy({ automated: { prune: 'true' } }),
    policy({ automated: { prune: true } }),
  ],
  [
    'wrong-type',
    'must be a map, got true; write {} to turn it on',
    policy({ automated: true }),
    policy({ automated: {} }),
  ],
  [
    'wrong-type',
    'must be a whole number, got 1.5',
    app({ revisionHistoryLimit: 1.5 }),
    app({ revisionHistoryLimit: 0 }),
  ],
  [
    'wrong-type',
    'must be text, not a map; write "values: |"',
    chart({ helm: { values: { a: 1 } } }),
    chart({ helm: { valuesObject: { a: 1 } } }),
  ],
  [
    'wrong-type',
    'put YAML text in values',
    chart({ helm: { valuesObject: 'a: 1' } }),
    chart({ helm: { values: 'a: 1' } }),
  ],
  [
    'wrong-type',
    'make it a list of one item',
    chart({ helm: { valueFiles: 'a.yaml' } }),
    chart({ helm: { valueFiles: ['a.yaml'] } }),
  ],
  ['wrong-type', 'put a list under sources', app({ source: [GIT] }), app({ source: null, sources: [GIT] })],
  [
    'wrong-type',
    'join the globs',
    git({ directory: { include: ['a.yaml'] } }),
    git({ directory: { include: 'a.yaml' } }),
  ],
  ['wrong-type', 'got null; remove the empty item', policy({ syncOptions: [null] }), policy({ syncOptions: null })],
  [
    'invalid-choice',
    'did you mean "create-only"?',
    set({ syncPolicy: { applicationsSync: 'createOnly' } }),
    set({ syncPolicy: { applicationsSync: 'create-only' } }),
  ],
  [
    'too-long',
    'at most 255 characters',
    project({ description: 'a'.repeat(256) }),
    project({ description: '🙂'.repeat(255) }),
  ],
  ['invalid-name', 'got "My_App"', meta({ name: 'My_App' }), meta({ name: 'my.app-1' })],
  ['invalid-name', '1 to 253', meta({ name: 'a'.repeat(254) }), meta({ name: 'a'.repeat(253) })],
  ['invalid-namespace', 'got "argo.cd"', meta({ namespace: 'argo.cd' }), meta({ namespace: 'argocd' })],
  [
    'invalid-label',
    'got "a b"; change it, or make it an annotation',
    meta({ labels: { team: 'a b' } }),
    meta({ labels: { team: '', b: 'A_b.c' } }),
  ],
  ['invalid-label', 'at most 63', meta({ labels: { a: 'a'.repeat(64) } }), meta({ labels: { a: 'a'.repeat(63) } })],
  [
    'invalid-label',
    'a lowercase DNS name before',
    meta({ labels: { 'Example.com/a': 'a' } }),
    annotated('Example.com/A'),
  ],
  ['invalid-annotation', 'is not a valid key', annotated('a/b/c'), annotated('a/b.c')],
  [
    'invalid-annotation',
    'after its "/", 1 to 63',
    annotated(`a.io/${'a'.repeat(64)}`),
    annotated(`a.io/${'a'.repeat(63)}`),
  ],
  ['invalid-annotation', 'hold 262145 bytes', annotated('a', 'é'.repeat(131072)), annotated('ab', 'é'.repeat(131071))],
  ['invalid-finalizer', `did you mean "${FINALIZER}"?`, finalizers(`${FINALIZER} `), finalizers('example.com/keep')],
  [
    'invalid-finalizer',
    'together with foregroundDeletion',
    finalizers('orphan', 'foregroundDeletion'),
    finalizers('orphan'),
  ],
  ['invalid-finalizer', 'on a Secret', secret({}, { finalizers: ['keep'] }), finalizers('keep')],
];

export const COMMON_CASES: Case[] = [
  ...API_SERVER_CASES,
  [
    'too-long',
    'at most 255',
    on('3.1', project({ description: 'a'.repeat(256) })),
    on('3.0', project({ description: 'a'.repeat(256) })),
  ],
  ['empty-namespace', 'argocdNamespace in props', meta({ namespace: '' }), meta({ namespace: 'argocd' })],
  [
    'object-too-large',
    'more than 1024 KiB',
    secret({ stringData: { a: 'a'.repeat(1_100_000) } }),
    secret({ stringData: { a: 'a'.repeat(1e6) } }),
  ],
  ['server-field', "'status' is written by the cluster", top({ status: { sync: {} } }), top({ status: null })],
  ['server-field', "'metadata.uid' is written", meta({ uid: '1' }), meta({ creationTimestamp: null })],
  [
    'needs-newer-argocd',
    "'spec.syncPolicy.automated.enabled' needs Argo CD 3.1 or later, but the version is 3.0",
    on('3.0', policy({ automated: { enabled: false } })),
    on('3.1', policy({ automated: { enabled: false } })),
  ],
  [
    'needs-newer-argocd',
    'needs Argo CD 2.14',
    on('2.9', chart({ helm: { skipTests: true } })),
    on('2.10', chart({ helm: { skipTests: false } })),
  ],
  [
    'needs-newer-argocd',
    'needs Argo CD 3.0',
    on('2.14', project({ syncWindows: [{ andOperator: true }] })),
    project({ syncWindows: [{ andOperator: true }] }),
  ],
  [
    'unknown-finalizer',
    `did you mean "${FINALIZER}"?`,
    finalizers('resource-finalizer.argocd.argoproj.io'),
    finalizers(`${FINALIZER}/foreground`),
  ],
  [
    'unknown-finalizer',
    `did you mean "${FINALIZER}/background"?`,
    finalizers(`${FINALIZER}/backgroud`),
    finalizers(`${FINALIZER}/background`),
  ],
  [
    'unknown-finalizer',
    `write "${FINALIZER}"`,
    finalizers('resources-finalizer.argoproj.io'),
    finalizers('finalizer.rollouts.argoproj.io'),
  ],
  [
    'unknown-finalizer',
    'from an AppProject',
    project({}, { finalizers: [`${FINALIZER}/background`] }),
    project({}, { finalizers: [FINALIZER] }),
  ],
  [
    'hook-finalizer',
    'is added and removed by Argo CD',
    finalizers('post-delete-finalizer.argocd.argoproj.io/cleanup'),
    finalizers('example.com/post-delete'),
  ],
  [
    'unknown-trigger',
    'did you mean "on-sync-succeeded"?',
    annotated(`${SUBSCRIBE}.on-sync-succeded.slack`),
    annotated(`${SUBSCRIBE}.on-sync-succeeded.slack`),
  ],
  [
    'unknown-trigger',
    'did you mean "on-deployed"?',
    project({}, { annotations: { [`${SUBSCRIBE}.deployed.slack`]: 'a' } }),
    annotated(`${SUBSCRIBE}.on-deployed-qa.slack`),
  ],
  [
    'unknown-trigger',
    'did you mean "on-sync-failed"?',
    annotated(`${SUBSCRIBE}.on-sync-failure.slack`),
    annotated(`${SUBSCRIBE}.on-updated.slack`),
  ],
  ['invalid-subscription', 'no service', annotated(`${SUBSCRIBE}.on-deployed`), annotated(`${SUBSCRIBE}.slack`)],
  [
    'invalid-subscription',
    'subscribes to nothing',
    annotated('notification.argoproj.io/subscribe.on-deployed.slack'),
    annotated('notifications.argoproj.io/subscriptions'),
  ],
  [
    'invalid-subscription',
    'separate recipients with ";"',
    annotated(`${SUBSCRIBE}.slack`, 'a,b'),
    annotated(`${SUBSCRIBE}.slack`, 'a;b'),
  ],
  [
    'text-not-nfc',
    "'spec.info[0].value' has characters that Terraform composes",
    app({ info: [{ name: 'a', value: 'e\u0301' }] }),
    app({ info: [{ name: 'a', value: 'é日本🙂' }] }),
  ],
  [
    'control-character',
    'has the control character U+0085',
    annotated('note', 'a\u0085b'),
    annotated('note', 'a\u00a0\u001b\u2028b'),
  ],
  [
    'text-not-nfc',
    'valuesObject["\u212b"]',
    chart({ helm: { valuesObject: { Å: 1 } } }),
    chart({ helm: { valuesObject: { ﬁ: 1 } } }),
  ],
];
