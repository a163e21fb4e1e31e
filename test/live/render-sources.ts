// Sources of every shape.
import { BAD_FILES, Places } from './render-repositories';
import { which } from '../support/programs';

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
  'helm-zero-values': helm({ valuesObject: { a: false, b: 0, c: '', nested: { x: null } } }),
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
  'kustomize-empty-annotation': kustomize({ commonAnnotations: { reviewed: '' } }),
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
  'annotation-type': [inGit('annotated'), /annotation "scrape" of ConfigMap shop\/a is not text/],
  'bad-yaml': [inGit('broken'), /broken\/a\.yaml:3/],
};
