import { ArgoApplication, DeletionGuard, PrunePropagationPolicy, Source } from '../../../src';
import { renderedPaths, tablePaths } from '../../support/coverage';
import { newStack } from '../../support/synth';

const common = {
  repoUrl: 'https://git.example.com/apps.git',
  targetRevision: '1.x',
  tagPrefix: 'web/',
  name: 'web',
  ref: 'web',
  path: 'web',
};
const capabilities = { kubeVersion: '1.30', apiVersions: ['apps/v1/Deployment'] };
const variable = { name: 'a', value: '1', code: true };
const map = { a: 'b' };

const TOOLS = [
  Source.helm({
    ...common,
    ...capabilities,
    releaseName: 'web',
    values: map,
    valueFiles: ['a.yaml'],
    ignoreMissingValueFiles: true,
    parameters: { b: '1' },
    stringParameters: { a: '2' },
    fileParameters: { c: 'c.txt' },
    templateNamespace: 'other',
    helmVersion: 'v3',
    passCredentials: true,
    skipCrds: true,
    skipSchemaValidation: true,
    skipTests: true,
  }),
  Source.kustomize({
    ...common,
    ...capabilities,
    namePrefix: 'a-',
    nameSuffix: '-b',
    namespace: 'other',
    images: ['web:1'],
    replicas: { web: 2 },
    patches: [
      { path: 'patch.yaml', options: { allowNameChange: true } },
      {
        patch: '[]',
        target: {
          group: 'apps',
          version: 'v1',
          kind: 'Deployment',
          name: 'a',
          namespace: 'b',
          labelSelector: 'c',
          annotationSelector: 'd',
        },
      },
    ],
    components: ['../extra'],
    ignoreMissingComponents: true,
    commonLabels: map,
    forceCommonLabels: true,
    labelWithoutSelector: true,
    labelIncludeTemplates: true,
    commonAnnotations: map,
    forceCommonAnnotations: true,
    commonAnnotationsEnvsubst: true,
    kustomizeVersion: 'v5',
  }),
  Source.directory({
    ...common,
    recurse: true,
    include: ['a'],
    exclude: ['b'],
    disableExtensionFilter: true,
    jsonnet: { extVars: [variable], tlas: [variable], libs: ['lib'] },
  }),
  Source.plugin({
    ...common,
    pluginName: 'tanka',
    env: map,
    parameters: [{ name: 'a', string: 'b', array: ['c'], map }],
  }),
];
const SOURCES = [...TOOLS, Source.helm({ repoUrl: common.repoUrl, chart: 'web' })];

const REST = {
  project: 'team',
  destination: { server: 'https://prod.example.com', name: 'prod', namespace: 'web' },
  syncPolicy: {
    automated: { enabled: true, prune: true, selfHeal: true, allowEmpty: true },
    retry: { limit: 1, refresh: true, backoff: { duration: '1s', factor: 2, maxDuration: '1m' } },
    managedNamespaceMetadata: { labels: map, annotations: map },
    syncOptions: {
      createNamespace: true,
      validate: false,
      serverSideApply: true,
      clientSideApplyMigration: false,
      replace: true,
      applyOutOfSyncOnly: true,
      failOnSharedResource: true,
      respectIgnoreDifferences: true,
      skipDryRunOnMissingResource: true,
      pruneLast: true,
      prunePropagationPolicy: PrunePropagationPolicy.BACKGROUND,
      prune: DeletionGuard.CONFIRM,
      delete: DeletionGuard.NEVER,
      extra: ['Future=true'],
    },
  },
  ignoreDifferences: [
    {
      group: 'a',
      kind: 'B',
      name: 'c',
      namespace: 'd',
      jsonPointers: ['/e'],
      jqPathExpressions: ['.f'],
      managedFieldsManagers: ['g'],
    },
  ],
  info: [{ name: 'a', value: 'b' }],
  revisionHistoryLimit: 3,
};

const hydrator = (drySource: Source) => ({
  drySource,
  syncSource: { targetBranch: 'env', path: 'web', repoUrl: common.repoUrl },
  hydrateTo: { targetBranch: 'next' },
});

const specs = [
  ...SOURCES.map((source) => ({ source })),
  { sources: SOURCES },
  ...TOOLS.map((source) => ({ sourceHydrator: hydrator(source) })),
].map((sources) => new ArgoApplication(newStack(), 'web', { ...REST, ...sources }).toManifest().spec);

test('every field of the Application spec has a prop', () => {
  const rendered = new Set(specs.flatMap((spec) => renderedPaths('Application', spec)));
  // `values` stands for `valuesObject`, and is written as text.
  expect(tablePaths('Application').filter((path) => !rendered.has(path))).toEqual(
    ['source', 'sourceHydrator.drySource', 'sources[]'].map((source) => `${source}.helm.valuesObject`),
  );
  expect(tablePaths('Application').filter((path) => !/^(sources|sourceHydrator)/.test(path))).toHaveLength(97);
});

test("props that are named otherwise than Argo CD's fields land in the right ones", () => {
  const [helm, kustomize, , plugin] = specs.map(({ source }) => source);
  expect(helm.helm).toMatchObject({
    namespace: 'other',
    version: 'v3',
    values: 'a: b\n',
    parameters: [
      { name: 'a', value: '2', forceString: true },
      { name: 'b', value: '1' },
    ],
    fileParameters: [{ name: 'c', path: 'c.txt' }],
  });
  expect(kustomize.kustomize).toMatchObject({ version: 'v5', replicas: [{ name: 'web', count: 2 }] });
  expect(plugin).toMatchObject({ name: 'web', plugin: { name: 'tanka', env: [{ name: 'a', value: 'b' }] } });
});

test('every sync option is written as Argo CD spells it', () => {
  expect(specs[0].syncPolicy.syncOptions).toEqual([
    'CreateNamespace=true',
    'Validate=false',
    'ServerSideApply=true',
    'ClientSideApplyMigration=false',
    'Replace=true',
    'ApplyOutOfSyncOnly=true',
    'FailOnSharedResource=true',
    'RespectIgnoreDifferences=true',
    'SkipDryRunOnMissingResource=true',
    'PruneLast=true',
    'PrunePropagationPolicy=background',
    'Prune=confirm',
    'Delete=false',
    'Future=true',
  ]);
});
