import { app, Case, CHART, chart, GIT, git, Input, on } from '../support';

const OCI = { repoURL: 'oci://registry.example.com/charts/web', path: '.', targetRevision: '1.0.0' };
const REF = { repoURL: 'https://git.example.com/config.git', ref: 'values' };
const DRY = { ...GIT, targetRevision: 'main' };

const sources = (...list: object[]) => app({ source: null, sources: list });
const using = (...valueFiles: string[]) => ({ ...CHART, helm: { valueFiles } });
const fileParameter = (path: string) => sources({ ...CHART, helm: { fileParameters: [{ name: 'a', path }] } }, REF);
const hydrator = (syncSource: object, rest: object = {}) =>
  app({
    source: null,
    sourceHydrator: { drySource: DRY, syncSource: { targetBranch: 'env', path: 'web', ...syncSource }, ...rest },
  });
const after = (first: Input, input: Input) => ({ ...input, before: [first] });
const address = chart({ repoURL: '10.0.0.1:5000/charts' });

export const SOURCE_CASES: Case[] = [
  ['no-source', 'has no source', app({ source: null, sources: [] }), sources(GIT)],
  [
    'ignored-source',
    "'spec.source' is ignored beside sources",
    app({ source: { repoURL: '' }, sources: [GIT] }),
    app({ sources: [] }),
  ],
  [
    'duplicate-source-name',
    'sources[1].name',
    sources({ ...GIT, name: 'a' }, { ...CHART, name: 'a' }),
    sources({ ...GIT, name: 'a' }, CHART, GIT),
  ],
  [
    'several-tools',
    'has options for helm and plugin',
    git({ helm: { skipCrds: true }, plugin: {} }),
    git({ helm: { skipCrds: true }, directory: { recurse: false } }),
  ],
  [
    'several-tools',
    'helm and directory',
    sources({ ...GIT, helm: { skipCrds: true }, directory: {} }),
    sources({ ...GIT, directory: {} }),
  ],
  [
    'chart-with-other-tool',
    'keeps Helm from rendering',
    chart({ directory: { recurse: true } }),
    chart({ plugin: {} }),
  ],
  [
    'tool-without-path',
    'is never used',
    sources(CHART, { ...REF, helm: { version: 'v2' } }),
    sources(CHART, { ...REF, path: 'a', helm: { version: 'v3' } }),
  ],
  ['empty-repo-url', 'is empty', git({ repoURL: '' }), git({ repoURL: 'git@git.example.com:apps.git' })],
  [
    'doubtful-repo-url',
    'is taken for a Git repository',
    git({ repoURL: 'ghcr.io/example/charts' }),
    chart({ repoURL: 'ghcr.io/example/charts' }),
  ],
  [
    'doubtful-repo-url',
    'looks like a Git repository',
    chart({ repoURL: GIT.repoURL }),
    chart({ repoURL: 'https://example.github.io/charts' }),
  ],
  [
    'doubtful-repo-url',
    'an IP address and a port',
    address,
    after({ manifest: { kind: 'Secret', metadata: {} } }, address),
  ],
  [
    'doubtful-repo-url',
    'placeholder',
    git({ repoURL: '${REPO}' }),
    git({ repoURL: 'ssh://git@git.example.com:22/apps' }),
  ],
  ['stray-whitespace', 'has a line break', git({ repoURL: `${GIT.repoURL}\n` }), git({ path: 'my web' })],
  [
    'stray-whitespace',
    'the invisible character U+00A0',
    git({ targetRevision: 'main\u00a0' }),
    chart({ targetRevision: '>=1 <2' }),
  ],
  ['stray-whitespace', 'U+200B', chart({ chart: 'w\u200beb' }), chart({ chart: 'web' })],
  ['stray-whitespace', 'a space at one end', git({ path: 'web ' }), git({ path: 'web' })],
  [
    'credentials-in-url',
    'keep them in a repository Secret',
    git({ repoURL: 'https://u:word@git.example.com/a.git' }),
    git({ repoURL: 'https://team@git.example.com/team/a.git' }),
  ],
  [
    'credentials-in-url',
    'keep them in a Secret',
    chart({ helm: { values: 'db: postgres://u:word@db/a' } }),
    chart({ helm: { values: 'db: postgres://u:$(WORD)@db/a' } }),
  ],
  ['no-path-or-chart', 'has no path or chart', git({ path: '', ref: 'a' }), git({ path: '.' })],
  ['no-path-or-chart', 'has no path, chart or ref', sources({ repoURL: GIT.repoURL }), sources(REF)],
  ['chart-and-path', 'is ignored beside chart', chart({ path: '/a' }), app({ source: { ...OCI, chart: 'web' } })],
  ['missing-revision', 'is required for a chart', chart({ targetRevision: '' }), git({ targetRevision: '' })],
  [
    'missing-revision',
    'or an OCI artifact',
    app({ source: { ...OCI, targetRevision: null } }),
    app({ source: { ...OCI, targetRevision: 'latest' } }),
  ],
  [
    'invalid-chart-version',
    'got "HEAD"',
    chart({ repoURL: 'ghcr.io/a', targetRevision: 'HEAD' }),
    chart({ repoURL: 'ghcr.io/a', targetRevision: 'edge' }),
  ],
  [
    'invalid-chart-version',
    'got "latest"',
    chart({ targetRevision: 'latest' }),
    chart({ targetRevision: '>= v1.2 <2' }),
  ],
  ['invalid-chart-version', 'got "main"', chart({ targetRevision: 'main' }), chart({ targetRevision: '*' })],
  [
    'oci-url-with-chart',
    'is pulled as it stands',
    chart({ repoURL: 'oci://ghcr.io/charts' }),
    chart({ repoURL: 'oci://ghcr.io/charts/web' }),
  ],
  [
    'needs-newer-argocd',
    'needs Argo CD 3.1 or later, but the version is 3.0, got "oci://',
    on('3.0', app({ source: OCI })),
    on('3.1', app({ source: OCI })),
  ],
  [
    'ignored-tag-prefix',
    'counts only in Git',
    git({ tagPrefix: 'web/', targetRevision: 'main' }),
    git({ tagPrefix: 'web/', targetRevision: '1.x' }),
  ],
  ['ignored-tag-prefix', 'counts only in Git', chart({ tagPrefix: 'web/' }), chart({})],
  ['path-outside-repository', 'must not start with "/"', git({ path: '/web' }), git({ path: './web/' })],
  ['path-outside-repository', 'leaves the repository', git({ path: 'a/../../b' }), git({ path: 'a/../..b' })],

  [
    'invalid-ref',
    'without the "$"',
    sources(CHART, { ...REF, ref: '$values' }),
    sources(CHART, { ...REF, ref: 'My_values-1' }),
  ],
  ['invalid-ref', "is another source's too", sources(REF, REF), sources(REF, { ...REF, ref: 'Values' })],
  [
    'unknown-ref',
    'did you mean "$values"?',
    sources(using('$value/a.yaml'), REF),
    sources(using('$values/a.yaml'), { ...REF, path: 'manifests' }),
  ],
  [
    'unknown-ref',
    'start it with "./"',
    sources(using('$ARGOCD_APP_NAME/a.yaml')),
    sources(using('./$ARGOCD_APP_NAME/a.yaml')),
  ],
  ['unknown-ref', 'fileParameters[0].path', fileParameter('$other/a'), fileParameter('$values/a')],
  [
    'needs-newer-argocd',
    'needs Argo CD 2.13',
    on('2.12', fileParameter('$values/a')),
    on('2.13', fileParameter('$values/a')),
  ],
  [
    'needs-newer-argocd',
    'a lone source cannot refer to itself',
    on('3.4', sources({ ...GIT, ref: 'a', helm: { valueFiles: ['$a/b'] } })),
    on('2.11', sources({ ...GIT, ref: 'a', helm: { valueFiles: ['$a/b'] } })),
  ],
  [
    'ref-not-git',
    'a ref must be in Git',
    sources(using('$a/b'), { ...CHART, ref: 'a' }),
    sources(CHART, { ...CHART, ref: 'a' }),
  ],
  [
    'ref-not-git',
    'a ref must be in Git',
    sources(using('$a/b'), { ...OCI, ref: 'a' }),
    sources(using('$a/b'), { ...GIT, ref: 'a' }),
  ],
  [
    'ref-revision-conflict',
    'valueFiles[1]',
    sources(using('$values/a', '$b/a'), REF, {
      repoURL: 'https://GIT.example.com/config',
      ref: 'b',
      targetRevision: 'v2',
    }),
    sources(using('$values/a'), using('$b/a'), REF, { ...REF, ref: 'b', targetRevision: 'v2' }),
  ],
  [
    'ref-other-revision',
    'fails once the commits differ',
    sources({ ...GIT, helm: { valueFiles: ['$a/b'] } }, { repoURL: GIT.repoURL, ref: 'a', targetRevision: 'v2' }),
    sources({ ...GIT, helm: { valueFiles: ['$a/b'] } }, { repoURL: GIT.repoURL, ref: 'a', targetRevision: 'HEAD' }),
  ],
  [
    'ref-without-sources',
    'use sources',
    app({ source: using('$values/a.yaml') }),
    app({ source: using('$ARGOCD_APP_NAME/a.yaml') }),
  ],

  [
    'invalid-hydrator-target',
    "hydrateTo.targetBranch' is empty",
    hydrator({}, { hydrateTo: { targetBranch: '' } }),
    hydrator({}, { hydrateTo: { targetBranch: 'a' } }),
  ],
  ['invalid-hydrator-target', 'is the root', hydrator({ path: './' }), on('3.1', hydrator({ path: './' }))],
  ['path-outside-repository', 'syncSource.path', hydrator({ path: '../a' }), hydrator({ path: 'a' })],
  [
    'path-outside-repository',
    'drySource.path',
    hydrator({}, { drySource: { ...DRY, path: '/a' } }),
    hydrator({}, { drySource: { ...DRY, path: '.' } }),
  ],
  [
    'shared-hydrator-path',
    'where the application "web" is hydrated to',
    after(hydrator({}), hydrator({})),
    after(hydrator({ targetBranch: 'b' }), hydrator({})),
  ],
];
