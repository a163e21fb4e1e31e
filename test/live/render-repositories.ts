// The repositories that the sources of render-sources.ts name.
import { OciRegistry } from '../support/oci-registry';
import { chart, configMap, deployment, documents } from '../support/preview';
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
  {{ replace "/" "_" . }}: "true"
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
export const BAD_FILES: Record<string, [file: string, text: string]> = {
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

/** What the sources need to know of the repositories. */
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
    'annotated/a.yaml': configMap('a', {}, { annotations: { scrape: true } }),
    'annotated/b.yaml': configMap('a'),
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
