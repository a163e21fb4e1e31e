import { annotated, app, Case, GIT, Input, LOCAL, meta, object, on } from '../support';

const ARGO = 'argocd.argoproj.io';
const UPDATER = 'argocd-image-updater.argoproj.io';
const CREATE = { syncOptions: ['CreateNamespace=true'] };

const to = (destination: object, syncPolicy: object = {}) => app({ destination, syncPolicy });
const policy = (syncPolicy: object) => app({ syncPolicy });
const options = (...syncOptions: string[]) => policy({ syncOptions });
const backoff = (fields: object) => policy({ retry: { limit: 3, backoff: fields } });
const ignoring = (entry: object) =>
  app({ ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'], ...entry }] });
const pointer = (text: string) => ignoring({ jsonPointers: [text] });
const jq = (text: string) => ignoring({ jqPathExpressions: [text] });
const home = (input: Input, ...before: Input[]) => ({ ...input, controlPlaneNamespace: 'argocd', before });
const wave = (value: string): Input => ({ ...annotated(`${ARGO}/sync-wave`, value), ignoreChanges: [] });
const updated = (annotations: object, ...ignoreChanges: string[][]) => ({
  ...app(
    { source: { ...GIT, kustomize: { images: ['a:1'] } } },
    { annotations: { [`${UPDATER}/image-list`]: 'a', ...annotations } },
  ),
  ignoreChanges,
});
const teamProject = object('AppProject', { spec: {} }, { name: 'default' });

export const POLICY_CASES: Case[] = [
  [
    'tracking-label-too-long',
    'over the 63 characters',
    on('2.14', meta({ name: 'a'.repeat(64) })),
    on('3.0', meta({ name: 'a'.repeat(64) })),
  ],
  [
    'tracking-label-too-long',
    'with its namespace',
    on('2.14', home(meta({ name: 'a'.repeat(59), namespace: 'team' }), teamProject)),
    on('2.14', home(meta({ name: 'a'.repeat(63) }))),
  ],
  [
    'outside-argocd-namespace',
    'is not Argo CD\'s own ("argocd")',
    home(meta({ namespace: 'team' })),
    meta({ namespace: 'team' }),
  ],
  [
    'outside-argocd-namespace',
    'never processed',
    home(meta({ namespace: 'team' })),
    home(meta({ namespace: 'team' }), teamProject),
  ],
  ['empty-project', 'write "default"', app({ project: '' }), app({ project: 'default' })],
  ['impossible-project', 'got "My Team"', app({ project: 'My Team' }), app({ project: 'my.team' })],
  ['negative-history-limit', 'acts as 0', app({ revisionHistoryLimit: -1 }), app({ revisionHistoryLimit: 0 })],

  [
    'invalid-destination',
    'has both server and name',
    to({ server: LOCAL, name: 'in-cluster' }),
    to({ server: '', name: 'in-cluster' }),
  ],
  ['invalid-destination', 'names no cluster', to({ namespace: 'web' }), to({ server: `${LOCAL}/` })],
  ['doubtful-destination', 'is not a URL', to({ server: 'in-cluster' }), to({ server: '10.0.0.1' })],
  [
    'doubtful-destination',
    `did you mean "${LOCAL}"?`,
    to({ server: 'kubernetes.default.svc' }),
    to({ server: 'https://kubernetes.example.com' }),
  ],
  [
    'doubtful-destination',
    'give it as server',
    to({ name: LOCAL }),
    to({ name: 'arn:aws:eks:us-west-2:111122223333:cluster/prod' }),
  ],
  ['doubtful-destination', 'did you mean "in-cluster"?', to({ name: 'in_cluster' }), to({ name: 'my-cluster' })],
  [
    'stray-whitespace',
    'destination.server',
    to({ server: `${LOCAL}\n` }),
    to({ server: 'arn:aws:eks:us-west-2:111122223333:cluster/prod' }),
  ],
  [
    'doubtful-destination',
    'got "Team_A"',
    to({ name: 'a', namespace: 'Team_A' }),
    to({ name: 'a', namespace: 'team-a' }),
  ],
  [
    'invalid-namespace',
    'spec.destination.namespace',
    to({ name: 'a', namespace: 'Team_A' }, CREATE),
    to({ name: 'a', namespace: 'a'.repeat(63) }, CREATE),
  ],
  ['no-namespace-to-create', 'has nothing to create', to({ name: 'a' }, CREATE), to({ name: 'a' })],

  [
    'option-without-effect',
    'does nothing without prune',
    policy({ automated: { allowEmpty: true } }),
    policy({ automated: { allowEmpty: true, prune: true } }),
  ],
  ['invalid-backoff', 'got "1d"', backoff({ maxDuration: '1d' }), backoff({ duration: '1.5s', maxDuration: '1h30m' })],
  ['invalid-backoff', 'got "5 s"', backoff({ duration: '5 s' }), backoff({ duration: '5' })],
  ['backoff-factor', 'got 0', backoff({ factor: 0 }), backoff({ factor: 1 })],
  [
    'retry-without-limit',
    'never tried again',
    policy({ retry: { backoff: { duration: '5s' } } }),
    policy({ retry: { limit: 0 } }),
  ],
  [
    'retry-without-limit',
    'never tried again',
    policy({ retry: { refresh: true } }),
    policy({ retry: { limit: -1, refresh: true } }),
  ],
  [
    'unmanaged-namespace-metadata',
    'is never applied',
    policy({ managedNamespaceMetadata: { labels: { a: 'b c' } } }),
    policy({ ...CREATE, managedNamespaceMetadata: {} }),
  ],
  [
    'invalid-label',
    'managedNamespaceMetadata.labels.a',
    policy({ ...CREATE, managedNamespaceMetadata: { labels: { a: 'b c' } } }),
    policy({ ...CREATE, managedNamespaceMetadata: { annotations: { a: 'b c' } } }),
  ],

  [
    'unknown-sync-option',
    'did you mean "CreateNamespace=true"?',
    options('CreateNamespaces=true'),
    options('CreateNamespace=true', 'CreateNamespace=true'),
  ],
  [
    'unknown-sync-option',
    'did you mean "CreateNamespace=true"?',
    options('CreateNamespace = True'),
    options('CreateNamespace=false'),
  ],
  [
    'unknown-sync-option',
    'did you mean "ServerSideApply=true"?',
    options('ServerSideApply'),
    options('Replace=false', 'Validate=true', 'Force=false'),
  ],
  [
    'unknown-sync-option',
    'write "PrunePropagationPolicy=foreground" or',
    options('PrunePropagationPolicy=cascade'),
    options('PrunePropagationPolicy=orphan'),
  ],
  [
    'unknown-sync-option',
    'an item of its own',
    options('Validate=false,PruneLast=true'),
    options('Validate=false', 'PruneLast=true'),
  ],
  ['unknown-sync-option', 'sync-options of a resource', options('Force=true'), options('Replace=true')],
  [
    'unknown-sync-option',
    'compare-options',
    options('ServerSideDiff=true'),
    annotated(`${ARGO}/compare-options`, 'ServerSideDiff=true'),
  ],
  [
    'unknown-sync-option',
    'remove it; the options are CreateNamespace,',
    options('Timeout=60'),
    options('Delete=confirm'),
  ],
  [
    'unknown-sync-option',
    'does not turn pruning on',
    options('Prune=true'),
    policy({ syncOptions: ['Prune=true'], automated: { prune: true } }),
  ],
  [
    'conflicting-sync-options',
    'is overridden by "Replace=true"',
    options('ServerSideApply=true', 'Replace=true'),
    options('ServerSideApply=true', 'Replace=false'),
  ],
  [
    'conflicting-sync-options',
    'contradicts "Prune=false"',
    options('Prune=false', 'Prune=confirm'),
    options('Prune=false', 'Delete=confirm'),
  ],
  [
    'option-without-effect',
    'without server-side apply',
    options('ClientSideApplyMigration=false'),
    options('ClientSideApplyMigration=false', 'ServerSideApply=true'),
  ],
  [
    'needs-newer-argocd',
    'needs Argo CD 3.4 or later, but the version is 3.3, got "Delete=false"',
    on('3.3', options('Delete=false')),
    on('3.3', options('Delete=true')),
  ],
  [
    'needs-newer-argocd',
    'needs Argo CD 3.1',
    on('2.14', options('SkipDryRunOnMissingResource=true')),
    on('3.1', options('SkipDryRunOnMissingResource=true')),
  ],

  [
    'ignore-matches-nothing',
    'has no Deployment; give the group "apps"',
    ignoring({ group: '' }),
    ignoring({ group: '', kind: 'Secret' }),
  ],
  [
    'ignore-matches-nothing',
    'has no Rollout',
    ignoring({ group: '', kind: 'Rollout' }),
    ignoring({ group: '', kind: '*' }),
  ],
  [
    'ignore-matches-nothing',
    'got "apps/v1"; give the group "apps"',
    ignoring({ group: 'apps/v1' }),
    ignoring({ group: '*' }),
  ],
  [
    'ignore-matches-nothing',
    'got "core"; leave the group out',
    ignoring({ group: 'core', kind: 'Secret' }),
    ignoring({ group: 'serving.knative.dev', kind: 'Service' }),
  ],
  [
    'ignore-matches-nothing',
    'give the group "batch"',
    ignoring({ kind: 'Job' }),
    ignoring({ kind: 'ControllerRevision' }),
  ],
  ['ignore-matches-nothing', 'such as "StatefulSet"', ignoring({ kind: 'statefulset' }), ignoring({ kind: '*Set' })],
  ['ignore-matches-nothing', 'not as a glob', ignoring({ name: 'web-*' }), ignoring({ name: 'web' })],
  [
    'ignore-without-fields',
    'ignores nothing',
    ignoring({ jsonPointers: [] }),
    ignoring({ jsonPointers: [], managedFieldsManagers: ['a'] }),
  ],
  ['invalid-json-pointer', 'is not a JSON pointer', pointer('.spec.replicas'), pointer('/data/tls.crt')],
  ['invalid-json-pointer', 'no wildcard', pointer('/webhooks/*/clientConfig'), pointer('/webhooks/0/clientConfig')],
  [
    'invalid-json-pointer',
    'write "~1"',
    pointer('/metadata/annotations/example.com/a'),
    pointer('/metadata/annotations/example.com~1a'),
  ],
  ['invalid-jq-path', 'a JSON pointer goes in jsonPointers', jq('/spec/replicas'), jq('.spec.replicas')],
  [
    'invalid-jq-path',
    'start a path with "."',
    jq('spec.replicas'),
    jq('.. | .a? | select(type == "object" and length > 1e3)'),
  ],
  ['invalid-jq-path', 'quote a key', jq('.metadata.labels.cost-center'), jq('.metadata.labels."cost-center"')],
  ['invalid-jq-path', 'single quotes', jq(".data['a']"), jq('.data["it\'s \\" (["]')],
  ['invalid-jq-path', 'JSONPath', jq('.webhooks[*].clientConfig'), jq('.webhooks[]?.clientConfig')],
  ['invalid-jq-path', 'JSONPath', jq('.a[?(@.b == 1)]'), jq('.a[] | select(. == {b: 1})')],
  ['invalid-jq-path', 'not a jq path', jq('$.data'), jq('def f: .a; f')],
  ['invalid-jq-path', 'write an index as [0]', jq('.webhooks.0.clientConfig'), jq('.a as $b | .c[$b]')],

  [
    'misspelled-annotation',
    `did you mean "${ARGO}/sync-wave"?`,
    annotated(`${ARGO}/syncwave`),
    annotated(`link.${ARGO}/runbook`),
  ],
  [
    'misspelled-annotation',
    `did you mean "${UPDATER}/web.update-strategy"?`,
    annotated(`${UPDATER}/web.update-stategy`),
    annotated(`${UPDATER}/web.helm.image-tag`),
  ],
  ...['refresh-timestamp', 'hydrate-timestamp', 'ignore-restart-policy'].map((name): Case => [
    'misspelled-annotation',
    `did you mean "${ARGO}/${name}"?`,
    annotated(`${ARGO}/${name}s`),
    annotated(`${ARGO}/${name}`),
  ]),
  [
    'ignored-annotation',
    'did you mean "ServerSideDiff=true"?',
    annotated(`${ARGO}/compare-options`, 'ServerSideDif=true'),
    annotated(`${ARGO}/compare-options`, 'IgnoreExtraneous, IncludeMutationWebhook=true'),
  ],
  [
    'ignored-annotation',
    'give it in syncPolicy.syncOptions',
    annotated(`${ARGO}/sync-options`, 'CreateNamespace=true'),
    annotated(`${ARGO}/sync-options`, 'Prune=false'),
  ],
  [
    'ignored-annotation',
    'separate paths with ";"',
    annotated(`${ARGO}/manifest-generate-paths`, '.,/lib'),
    annotated(`${ARGO}/manifest-generate-paths`, '.;/lib'),
  ],
  [
    'ignored-annotation',
    'is not an HTTP URL',
    annotated(`${ARGO}/managed-by-url`, 'argocd.example.com'),
    annotated(`${ARGO}/managed-by-url`, 'https://a.example.com'),
  ],
  [
    'controller-annotation',
    'is changed by Argo CD',
    annotated(`${ARGO}/refresh`, 'hard'),
    annotated('example.com/refresh', 'hard'),
  ],
  [
    'skip-reconcile',
    'never ends',
    annotated(`${ARGO}/skip-reconcile`, 'true'),
    annotated(`${ARGO}/skip-reconcile`, 'false'),
  ],
  [
    'sync-wave-between-applications',
    'order them with dependsOn',
    { ...wave('1'), after: [wave('2')] },
    { ...wave('1'), after: [wave('1')] },
  ],
  [
    'sync-wave-between-applications',
    'on the others that have it',
    { ...wave('1'), after: [wave('2')] },
    { ...wave('2'), before: [wave('1')] },
  ],
  // An application that gets no resource is deployed by a parent.
  [
    'sync-wave-between-applications',
    'only when a parent application deploys them',
    { ...wave('1'), after: [wave('2')] },
    { ...wave('1'), ignoreChanges: undefined, after: [wave('2')] },
  ],
  [
    'image-updater-conflict',
    'add "/spec/source/kustomize/images" to ignoreChanges',
    updated({}),
    updated({}, ['spec', 'source', 'kustomize']),
  ],
  [
    'image-updater-conflict',
    'each deploy puts back',
    updated({ [`${UPDATER}/write-back-method`]: 'argocd' }),
    updated({ [`${UPDATER}/write-back-method`]: 'git' }),
  ],
];
