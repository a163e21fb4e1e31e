// Sources of every shape, and the repositories that they name.
import { OciRegistry } from '../support/oci-registry';
import { chart, configMap, deployment, documents } from '../support/preview';
import { which } from '../support/programs';
import { RepositoryServer } from '../support/repository-server';

/** Shows all that a chart is told. */
const ECHO = `apiVersion: v1
kind: ConfigMap
metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
data:
  values: {{ toJson .Values | quote }}
  release: "{{ .Release.Namespace }} {{ .Chart.Version }} {{ .Capabilities.APIVersions.Has "example.com/v1" }}"
  {{- if .Values.showVersion }}
  kubernetes: {{ .Capabilities.KubeVersion.Version }}
  {{- end }}
`;

/** Shows the built-in kinds that a chart is told of. */
const KINDS = `apiVersion: v1
kind: ConfigMap
metadata: { name: kinds }
data:
  {{- range .Capabilities.APIVersions }}
  {{- if and (regexMatch "/[A-Z]" .) (not (contains "argoproj.io" .)) }}
  {{ replace "/" "_" . }}: served
  {{- end }}
  {{- end }}
`;

const DEFAULTS = { a: 'chart', b: 'chart', c: 'chart', d: 'chart', nested: { x: 1, y: 2 } };

const CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'things.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Cluster',
    names: { kind: 'Thing', plural: 'things' },
    versions: [{ name: 'v1', served: true }],
  },
};

const kustomization = (fields: object) => ({
  apiVersion: 'kustomize.config.k8s.io/v1beta1',
  kind: 'Kustomization',
  ...fields,
});

/** Files that make Argo CD refuse their folder. */
const BAD_FILES: Record<string, [file: string, text: string]> = {
  'json-empty': ['a.json', ''],
  'json-array': ['a.json', JSON.stringify([configMap('a')])],
  'json-without-kind': ['a.json', '{"name": "a"}'],
  'json-two-objects': ['a.json', JSON.stringify(configMap('a')).repeat(2)],
  'json-as-yaml': ['a.json', documents(configMap('a'))],
  'source-file-empty': ['.argocd-source.yaml', '# Nothing yet.\n'],
  'source-file-list': ['.argocd-source.yaml', '- helm\n'],
  'source-file-text': ['.argocd-source.yaml', 'helm\n'],
  'source-file-wrong-type': ['.argocd-source.yaml', 'directory: { recurse: "true" }\n'],
};

/** What the sources below need to know of the repositories. */
export interface Places {
  git: string;
  other: string;
  helm: string;
  registry: string;
  commit: string;
  digest: string;
}

export async function fillRepositories(server: RepositoryServer, registry: OciRegistry): Promise<Places> {
  let digest = '';
  for (const version of ['1.0.0', '1.2.0', '2.0.0', '2.1.0-rc.1']) {
    await server.publish('echo', version, {
      'templates/all.yaml': ECHO,
      'values.yaml': DEFAULTS,
      'values-prod.yaml': { a: 'packaged' },
    });
    const archive = await (await fetch(`${server.helmUrl()}/echo-${version}.tgz`)).arrayBuffer();
    digest = registry.publish('charts/echo', version, Buffer.from(archive));
  }
  let commit = '';
  for (const tag of ['v1.0.0', 'v1.1.0', 'web/v1.0.5', 'v2.0.0']) {
    commit = await server.commit({ 'tagged/map.yaml': configMap('tagged', { tag }) });
    await server.git(['tag', ...(tag === 'v1.1.0' ? ['--annotate', '--message', tag] : []), tag]);
    if (tag === 'v1.0.0') await server.git(['branch', 'release']);
  }
  for (const [repository, tags] of Object.entries({
    dated: ['2025.9.30', '2025.10.01', '2025.11.0-rc.1'],
    malformed: ['1.0.0', '1.1.0-rc.01'],
  })) {
    for (const tag of tags) {
      await server.commit({ 'tagged/map.yaml': configMap('tagged', { tag }) }, repository);
      await server.git(['tag', tag], repository);
    }
  }
  const dependency = { name: 'echo', repository: server.helmUrl() };
  await server.commit(
    { 'env/prod.yaml': { a: 'other repository' }, 'env/more/x.yaml': { b: 'glob' }, 'note.txt': 'from, a "file"\n' },
    'other',
  );
  await server.commit({
    ...chart('echo', ECHO, DEFAULTS),
    'echo/one.yaml': { a: 'one', b: 'one', c: 'one' },
    'echo/two.yaml': { b: 'two', c: 'two' },
    'echo/with, comma.yaml': { a: 'comma' },
    'echo/values-shop.yaml': { a: 'by variable' },
    'echo/envs/b.yaml': { a: 'b', b: 'b' },
    'echo/envs/a.yaml': { a: 'a', c: 'a' },
    'echo/envs/a/deep.yaml': { a: 'deep' },
    'echo/envs/z.yaml': { a: 'z', d: 'z' },
    'shared/values.yaml': { d: 'shared' },
    ...chart('with-crd', ECHO),
    'with-crd/crds/things.yaml': CRD,
    ...chart('with-schema', ECHO, { replicas: 1 }),
    'with-schema/values.schema.json': JSON.stringify({ properties: { replicas: { type: 'integer' } } }),
    ...chart('umbrella', ECHO, { echo: { a: 'parent' } }, { dependencies: [{ ...dependency, version: '^1.0.0' }] }),
    ...chart(
      'aliased',
      ECHO,
      { off: { enabled: false } },
      {
        dependencies: [
          { ...dependency, version: '2.0.0', alias: 'one' },
          { ...dependency, version: '2.0.0', alias: 'off', condition: 'off.enabled' },
        ],
      },
    ),
    ...chart('sibling', ECHO, {}, { dependencies: [{ name: 'echo', version: '1.0.0', repository: 'file://../echo' }] }),
    ...chart('kinds', KINDS),
    ...chart(
      'ignoring',
      ECHO,
      {},
      { dependencies: [{ name: 'ignored', version: '1.x', repository: 'file://../ignored' }] },
    ),
    'ignoring/.helmignore': 'kept.yaml\n',
    ...chart('ignored', ECHO),
    'ignored/.helmignore': 'dropped.yaml\n',
    'ignored/templates/kept.yaml': configMap('kept'),
    'ignored/templates/dropped.yaml': configMap('dropped'),
    ...chart('mismatch', ECHO, {}, { dependencies: [{ name: 'echo', version: '2.x', repository: 'file://../echo' }] }),
    ...chart('stale', ECHO, {}, { dependencies: [{ ...dependency, version: '1.x' }] }),
    'stale/Chart.lock': { dependencies: [{ ...dependency, version: '1.0.0' }], digest: `sha256:${'0'.repeat(64)}` },
    ...Object.fromEntries(
      Object.entries(BAD_FILES).flatMap(([name, [file, text]]) => [
        [`${name}/${file}`, text],
        [`${name}/good.yaml`, configMap('good')],
      ]),
    ),
    ...chart('vendored', ECHO, {}, { dependencies: [{ ...dependency, version: '1.0.0' }] }),
    ...chart('vendored/charts/echo', ECHO, { vendored: true }),
    ...chart('overridden', ECHO, DEFAULTS),
    'overridden/.argocd-source.yaml': {
      path: 'ignored',
      helm: { parameters: [{ name: 'a', value: 'for all' }], releaseName: 'renamed' },
    },
    'overridden/.argocd-source-helm-own-source-file.yaml': { helm: { parameters: [{ name: 'b', value: 'for one' }] } },

    'base/kustomization.yaml': kustomization({
      resources: ['web.yaml'],
      configMapGenerator: [{ name: 'settings', literals: ['a=b', 'ROOT=../..'] }],
    }),
    'base/web.yaml': documents(deployment('web', 'registry.example.com:5000/web:1'), deployment('worker', 'worker:1')),
    'overlay/kustomization.yaml': kustomization({
      resources: ['../base'],
      namePrefix: 'own-',
      images: [{ name: 'worker', newName: 'mirror/worker', newTag: '2' }],
      replicas: [{ name: 'web', count: 2 }],
      commonLabels: { team: 'own' },
      commonAnnotations: { owner: 'own' },
      labels: [{ pairs: { tier: 'own' } }],
      patches: [{ target: { name: 'web' }, patch: '- { op: add, path: /spec/paused, value: true }' }],
    }),
    'overlay/patch.yaml': { ...deployment('worker'), spec: { minReadySeconds: 7 } },
    'component/kustomization.yaml': {
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      resources: ['extra.yaml'],
    },
    'component/extra.yaml': configMap('extra'),
    'updated/Kustomization': kustomization({ resources: ['../base'] }),
    'updated/.argocd-source.yaml': { kustomize: { images: ['worker:9'] } },
    ...chart('both', ECHO),
    'both/kustomization.yml': kustomization({ resources: ['../base'] }),

    'plain/a.yaml': `# A comment\n${documents(configMap('a'), configMap('elsewhere', {}, { namespace: 'other' }))}---\n`,
    'plain/b.json': JSON.stringify(configMap('b')),
    'plain/list.yml': {
      apiVersion: 'v1',
      kind: 'List',
      items: [configMap('listed'), { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'made' } }],
    },
    'plain/values.yaml': { replicas: 3 },
    'plain/skipped.yaml': `# +argocd:skip-file-rendering\n${documents(configMap('skipped'))}`,
    'plain/notes.txt': 'no manifest',
    'plain/windows.yaml': `\ufeff${documents(configMap('windows', { a: 'b' }))}`.replaceAll('\n', '\r\n'),
    'plain/sub/c.yaml': configMap('c'),
    'plain/sub/deep/d.yaml': configMap('d'),
    'repeated/a.yaml': configMap('same', { from: 'a' }),
    'repeated/b.yaml': configMap('same', { from: 'b' }),
    'broken/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: [}\n',
    'jsonnet/main.jsonnet':
      "function(name) [(import 'map.libsonnet')(name, { ext: std.extVar('ext'), sum: '' + std.extVar('sum') })]",
    'jsonnet-lib/map.libsonnet':
      "function(name, data) { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: name }, data: data }",
  });
  return {
    git: server.gitUrl(),
    other: server.gitUrl('other'),
    helm: server.helmUrl(),
    registry: registry.host,
    commit,
    digest,
  };
}

type Shapes = Record<string, (places: Places) => object | object[]>;

const inGit =
  (path: string, fields: object = {}) =>
  ({ git }: Places) => ({ repoURL: git, path, ...fields });
const tagged =
  (repository: string, targetRevision: string) =>
  ({ git }: Places) => ({ repoURL: git.replace('/apps.git', `/${repository}.git`), path: 'tagged', targetRevision });
const helm = (options: object, path = 'echo') => inGit(path, { helm: options });
const kustomize = (options: object, path = 'overlay') => inGit(path, { kustomize: options });
const packaged =
  (targetRevision: string, fields: object = {}) =>
  (places: Places) => ({ repoURL: places.helm, chart: 'echo', targetRevision, ...fields });
const parameters = (pairs: object, fields: object = {}) =>
  Object.entries(pairs).map(([name, value]) => ({ name, value, ...fields }));
const VARIABLES = [
  'NAME',
  'NAMESPACE',
  'PROJECT_NAME',
  'REVISION',
  'REVISION_SHORT',
  'REVISION_SHORT_8',
  'SOURCE_PATH',
  'SOURCE_REPO_URL',
  'SOURCE_TARGET_REVISION',
]
  .map((name) => `\${ARGOCD_APP_${name}}`)
  .join(' ');

/** Sources that Argo CD renders, by the name of their application. */
export const RENDERED: Shapes = {
  chart: packaged('1.0.0'),
  'chart-range': packaged('>=1.0.0, <2.0.0'),
  'chart-any-version': packaged('*'),
  'chart-prerelease': packaged('>=2.0.0-0'),
  'chart-own-values-file': packaged('1.x', {
    helm: { valueFiles: ['values-prod.yaml'], parameters: parameters({ b: VARIABLES }) },
  }),
  'chart-ref': (places) => [
    packaged('1.0.0', {
      helm: {
        valueFiles: ['$other/env/prod.yaml', '$other/env/more/*.yaml'],
        fileParameters: [{ name: 'c', path: '$other/note.txt' }],
      },
    })(places),
    { repoURL: places.other, ref: 'other' },
  ],
  'oci-chart': ({ registry }) => ({ repoURL: `${registry}/charts`, chart: 'echo', targetRevision: '1.2.0' }),
  'oci-chart-range': ({ registry }) => ({ repoURL: `${registry}/charts`, chart: 'echo', targetRevision: '^1.0.0' }),
  'oci-artifact': ({ registry }) => ({
    repoURL: `oci://${registry}/charts/echo`,
    path: '.',
    targetRevision: '2.0.0',
    helm: { parameters: parameters({ a: VARIABLES }) },
  }),
  'oci-digest': ({ registry, digest }) => ({
    repoURL: `oci://${registry}/charts/echo`,
    path: '.',
    targetRevision: digest,
  }),

  'helm-detected': inGit('echo'),
  'helm-precedence': helm({
    valueFiles: ['one.yaml', 'two.yaml'],
    values: 'c: inline\nd: inline\n',
    parameters: parameters({ d: 'parameter' }),
  }),
  'helm-values-object': helm({
    values: 'a: lost',
    valuesObject: { b: 'yes', nested: { x: null }, big: 12345678, list: [1.5, '010'] },
  }),
  'helm-parameters': helm({
    parameters: [
      ...parameters({ a: '1', b: 'x,y', c: '{p,q}', d: 'null', 'e\\.f[1].g': 'x\\,y' }),
      ...parameters({ h: '1' }, { forceString: true }),
    ],
  }),
  'helm-variables': helm({
    valueFiles: ['values-$ARGOCD_APP_NAMESPACE.yaml'],
    parameters: parameters({ b: VARIABLES, c: '$HOME-$$HOME-$-$1x-${}-$', d: '$ARGOCD_APP_NAME.x' }),
  }),
  'helm-file-paths': helm({ valueFiles: ['/shared/values.yaml', '../echo/one.yaml', 'two.yaml', 'one.yaml'] }),
  'helm-missing-file': helm({ valueFiles: ['none.yaml', 'none/*.yaml', 'one.yaml'], ignoreMissingValueFiles: true }),
  'helm-glob': helm({ valueFiles: ['envs/z.yaml', 'envs/*.yaml'] }),
  'helm-deep-glob': helm({ valueFiles: ['envs/**/*.yaml'] }),
  'helm-values-url': (places) => helm({ valueFiles: [`${places.helm}/index.yaml`] })(places),
  'helm-file-parameter': helm({ fileParameters: [{ name: 'a', path: 'with, comma.yaml' }] }),
  'helm-release': helm({
    releaseName: 'other',
    namespace: 'told',
    kubeVersion: '1.29.3',
    apiVersions: ['example.com/v1'],
    values: 'showVersion: true',
  }),
  'helm-version-suffix': helm({ kubeVersion: 'v1.30.2-eks-1552ad0', values: 'showVersion: true' }),
  'helm-built-in-kinds': inGit('kinds'),
  'helm-ignored-files': inGit('ignoring'),
  'helm-crds': inGit('with-crd'),
  'helm-skip-crds': helm({ skipCrds: true, skipTests: true, passCredentials: true, version: 'v3' }, 'with-crd'),
  'helm-skip-schema': helm({ skipSchemaValidation: true, values: 'replicas: many' }, 'with-schema'),
  'helm-dependency': inGit('umbrella'),
  'helm-aliased-dependency': inGit('aliased'),
  'helm-local-dependency': inGit('sibling'),
  'helm-vendored-dependency': inGit('vendored'),
  'helm-source-file': helm({ values: 'c: kept', parameters: parameters({ d: 'replaced' }) }, 'overridden'),
  'helm-own-source-file': inGit('overridden'),
  'helm-chosen': helm({ releaseName: 'chosen' }, 'both'),

  'kustomize-detected': inGit('overlay'),
  'kustomize-before-helm': inGit('both', { helm: {} }),
  'kustomize-names': kustomize({ namePrefix: 'a-', nameSuffix: '-z', namespace: 'edited' }),
  'kustomize-images': kustomize({
    images: ['registry.example.com:5000/web:$ARGOCD_APP_REVISION_SHORT', `worker=*@sha256:${'a'.repeat(64)}`],
  }),
  'kustomize-image-names': kustomize({ images: ['registry.example.com:5000/web=other/web', 'worker:3'] }),
  // With replicas alone, Argo CD edits the working copy while other applications render from it. The suffix makes it
  // take a lock.
  'kustomize-replicas': kustomize({
    nameSuffix: '-z',
    replicas: [
      { name: 'web', count: 5 },
      { name: 'worker', count: '3' },
    ],
  }),
  'kustomize-labels': kustomize({
    commonLabels: { team: 'forced', name: '$ARGOCD_APP_NAME' },
    forceCommonLabels: true,
  }),
  'kustomize-plain-labels': kustomize({ commonLabels: { added: 'yes' }, labelWithoutSelector: true }),
  'kustomize-template-labels': kustomize({
    commonLabels: { tier: 'added' },
    labelWithoutSelector: true,
    labelIncludeTemplates: true,
  }),
  'kustomize-annotations': kustomize({
    commonAnnotations: { owner: '"quoted"', url: 'http://a/$ARGOCD_APP_NAME' },
    forceCommonAnnotations: true,
  }),
  'kustomize-filled-annotations': kustomize({ commonAnnotations: { all: VARIABLES }, commonAnnotationsEnvsubst: true }),
  'kustomize-patches': kustomize({
    patches: [
      { path: 'patch.yaml' },
      { target: { kind: 'Deployment', name: 'web' }, patch: '- { op: replace, path: /spec/paused, value: false }' },
    ],
  }),
  'kustomize-components': kustomize({ components: ['../component', '../none'], ignoreMissingComponents: true }),
  'kustomize-source-file': inGit('updated'),

  directory: inGit('plain'),
  'directory-recurse': inGit('plain', { directory: { recurse: true } }),
  'directory-include': inGit('plain', {
    directory: { recurse: true, include: '{*.yaml,b.json}', exclude: 'sub/deep/*' },
  }),
  'directory-chosen': inGit('base', { directory: { exclude: 'kustomization.yaml' } }),
  'directory-repeated': inGit('repeated'),
  'several-sources': (places) => [
    inGit('repeated')(places),
    inGit('plain', { ref: 'too' })(places),
    inGit('overlay')(places),
  ],
  ...(which('jsonnet') && {
    jsonnet: inGit('jsonnet', {
      directory: {
        jsonnet: {
          libs: ['jsonnet-lib'],
          tlas: parameters({ name: '$ARGOCD_APP_NAME' }),
          extVars: [...parameters({ ext: 'a=b' }), ...parameters({ sum: '1 + 1' }, { code: true })],
        },
      },
    }),
  }),

  'git-branch': inGit('tagged', { targetRevision: 'release' }),
  'git-tag': inGit('tagged', { targetRevision: 'v1.0.0' }),
  'git-full-ref': inGit('tagged', { targetRevision: 'refs/tags/web/v1.0.5' }),
  'git-range': inGit('tagged', { targetRevision: '1.*' }),
  'git-excluding-range': inGit('tagged', { targetRevision: '<2.0.0, !=1.1.0' }),
  'git-leading-zeros': tagged('dated', '=>2025.1'),
  'git-prerelease-range': tagged('dated', '>=2025.1.0-0'),
  'git-tag-prefix': inGit('tagged', { targetRevision: '1.x', tagPrefix: 'web/' }),
  'git-commit': (places) => inGit('tagged', { targetRevision: places.commit })(places),
  'git-short-commit': (places) => inGit('tagged', { targetRevision: places.commit.slice(0, 8) })(places),
};

/** Sources that Argo CD refuses, with what we say. */
export const REFUSED: Record<string, [Shapes[string], RegExp]> = {
  'no-version': [packaged('9.9.9'), /9\.9\.9.*not found/],
  'no-revision': [inGit('tagged', { targetRevision: 'none' }), /no revision "none"/],
  'no-path': [inGit('none'), /no folder "none"/],
  'no-values-file': [helm({ valueFiles: ['none.yaml'] }), /"none.yaml" does not exist/],
  'two-revisions': [
    (places) => [
      helm({ valueFiles: ['$old/tagged/map.yaml'] })(places),
      { repoURL: places.git, ref: 'old', targetRevision: 'v1.0.0' },
    ],
    /\$old is a second revision/,
  ],
  'no-match': [helm({ valueFiles: ['none/*.yaml'] }), /matches nothing/],
  outside: [helm({ valueFiles: ['../../outside.yaml'] }), /outside the repository/],
  'bad-values': [helm({ values: 'replicas: many' }, 'with-schema'), /replicas.*want integer/s],
  'label-taken': [kustomize({ commonLabels: { team: 'other' } }), /forceCommonLabels/],
  'templates-alone': [kustomize({ commonLabels: { a: 'b' }, labelIncludeTemplates: true }), /labelWithoutSelector/],
  'no-component': [kustomize({ components: ['../none'] }), /none/],
  'two-tools': [inGit('both', { helm: { releaseName: 'a' }, kustomize: { namePrefix: 'a' } }), /helm and kustomize/],
  'malformed-tag': [tagged('malformed', '1.x'), /"1.1.0-rc.01"/],
  'helm-2': [helm({ version: 'v2' }), /no Helm "v2"/],
  'bad-kube-version': [helm({ kubeVersion: 'v1' }), /no version of Kubernetes/],
  'stale-lock': [inGit('stale'), /Chart.lock is out of sync/],
  'dependency-version': [inGit('mismatch'), /can't get a valid version/],
  ...Object.fromEntries(
    Object.entries(BAD_FILES).map(([name, [file]]) => [name, [inGit(name), new RegExp(`^${name}/${file}`)]]),
  ),
  'bad-yaml': [inGit('broken'), /broken\/a\.yaml:3/],
};
