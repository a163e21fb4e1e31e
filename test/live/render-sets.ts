// ApplicationSets of every shape that needs no service.
import { application } from '../support/preview';
import { Files } from '../support/repository-server';

export const SET_FILES: Files = {
  'apps/Web_App/config.json': JSON.stringify({
    env: 'prod',
    size: 3,
    big: 2500000,
    on: true,
    tags: ['a', 'b'],
    owner: { team: 'shop' },
  }),
  'apps/api/config.json': JSON.stringify({
    env: 'dev',
    size: 1.5,
    big: 1,
    on: false,
    tags: [],
    owner: { team: 'core' },
  }),
  'apps/api/deep/config.json': JSON.stringify({ env: 'deep', owner: { team: 'core' } }),
  'apps/.hidden/x.txt': '',
  'apps/old/x.txt': '',
  'envs/prod.yaml': [{ region: 'eu' }, { region: 'us' }],
  'envs/dev.yaml': { region: 'local' },
  ...Object.fromEntries(['a1', 'b2', '!c', 'd-', 'e*', '{f}'].map((name) => [`odd/${name}/row.yaml`, { none: null }])),
};

export const CLUSTERS = [
  ['prod_EU', 'prod', 2],
  ['dev', 'dev', 3],
  ['unread', 'other', 4, 'default'],
].map(([name, env, port, namespace = 'argocd']) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {
    name: `cluster-${env}`,
    namespace,
    labels: { 'argocd.argoproj.io/secret-type': 'cluster', env },
    annotations: { zone: `z${port}` },
  },
  stringData: { name, server: `https://127.0.0.1:${port}`, config: '{}' },
}));

const list = (...elements: object[]) => ({ list: { elements } });
const matrix = (...generators: object[]) => ({ matrix: { generators } });
const merge = (key: string, ...generators: object[]) => ({ merge: { mergeKeys: [key], generators } });
const withValues = (valuesObject: object) => application('', { path: 'web', helm: { valuesObject } }).spec;
const PROD_ONLY = { selector: { matchLabels: { env: 'prod' } } };

/** `shown` are templates whose results go into the application's annotations. */
function set(generators: object[], name: string, shown: string[] = [], spec: object = {}, metadata: object = {}) {
  const annotations = Object.fromEntries(shown.map((template, index) => [`shown-${index}`, template]));
  return {
    generators,
    template: { metadata: { name, annotations, ...metadata }, spec: application('', { path: 'web' }).spec },
    ...spec,
  };
}

const GO = { goTemplate: true };
const STRICT = { goTemplate: true, goTemplateOptions: ['missingkey=error'] };

/** The specs of sets, by name. */
export function setsFor(repoURL: string): Record<string, object> {
  const git = (fields: object) => ({ git: { repoURL, revision: 'HEAD', ...fields } });
  const folders = git({
    directories: [{ path: 'apps/*' }, { path: 'apps/old', exclude: true }],
    values: { own: '{{path.basename}}!' },
  });
  const configs = git({ files: [{ path: 'apps/*/config.json' }] });
  const envs = list({ env: 'dev' }, { env: 'prod' });
  const ownTemplate = {
    metadata: { labels: { own: '{{n}}' } },
    spec: { project: '', destination: { namespace: 'own' } },
  };
  return {
    list: set(
      [list({ n: 'a', values: { v: 'it\'s "x"' } }, { n: 'b' })],
      '{{n}}',
      ['{{ n }}-{{values.v}}', '{{missing}} {{}}'],
      {},
      { labels: { '{{n}}': 'key' } },
    ),
    'list-yaml': set(
      [{ list: { elements: [], elementsYaml: '- { n: a, list: [1, 2] }' } }],
      '{{ .n }}',
      ['{{ range .list }}{{ . }};{{ end }}'],
      GO,
    ),
    selector: set(
      [
        {
          ...list({ n: 'a', env: 'x' }, { n: 'b', env: 'y' }, { n: 'c' }, { n: 'd', env: 'z' }),
          selector: {
            matchExpressions: [
              { key: 'env', operator: 'NotIn', values: ['y'] },
              { key: 'env', operator: 'Exists' },
            ],
          },
        },
      ],
      '{{n}}',
    ),
    'own-template': set([list({ n: 'a' }), { list: { elements: [{ n: 'b' }], template: ownTemplate } }], '{{n}}', [], {
      syncPolicy: { preserveResourcesOnDeletion: true },
    }),
    functions: set(
      [list({ n: 'Feature/A_very-long.name', map: { a: [1, 'x'] }, size: 2, none: null })],
      '{{ normalize .n }}',
      [
        '{{ .n | slugify }} {{ .n | slugify 12 }} {{ slugify 12 false .n }} {{ slugify 4 .n }} {{ "normalize .x" | upper }}',
        '{{ toYaml .map }}|{{ toJson .map }}|{{ (fromYaml "a: b").a }}|{{ add .size 1 }}|{{ .size }}',
        '{{ .missing }}|{{ .none }}|{{ .missing.deep | default "x" }}|{{ dig "map" "b" "y" . }}|{{ 1.5 }}',
        '{{- with .map }}{{ range $i, $v := .a }}{{ $i }}={{ $v }}{{ $.size }} {{ end }}{{ end -}} {{/* a comment */}}{{ `{{ .kept }}` }}',
      ],
      GO,
    ),
    strict: set(
      [list({ n: 'a', map: { off: false, blank: '' } })],
      '{{ .n }}',
      [
        '{{ .map.off }}|{{ .map.blank | default "d" }}|{{ if hasKey . "x" }}{{ .x }}{{ end }}|{{ $v := semver "1.2.3" }}{{ $v.Minor }}',
      ],
      STRICT,
    ),
    patch: set([list({ n: 'a', auto: true }, { n: 'b', auto: false })], '{{ .n }}', ['x'], {
      ...GO,
      templatePatch:
        'metadata: { finalizers: [example.com/own], annotations: { shown-0: null, n: "{{ .n }}" } }\n' +
        'spec:\n  project: other\n{{- if .auto }}\n  syncPolicy: { automated: { prune: true } }\n{{- end }}\n',
    }),
    directories: set([folders], '{{path.basenameNormalized}}', [
      '{{path}} {{path[0]}} {{path.basename}} {{values.own}}',
    ]),
    'directories-go': set(
      [git({ directories: [{ path: '*/*/*' }], pathParamPrefix: 'p' })],
      '{{ .p.path.basename }}',
      ['{{ toJson . }}'],
      GO,
    ),
    files: set([configs], '{{env}}', [
      '{{size}} {{big}} {{on}} {{tags.1}} {{owner.team}} {{path}} {{path.filename}} {{path.filenameNormalized}}',
    ]),
    'files-go': set(
      [git({ files: [{ path: '**/config.json' }, { path: 'apps/api/deep', exclude: true }] })],
      '{{ .env }}',
      ['{{ toJson . }} {{ .big }}'],
      GO,
    ),
    'file-lists': set([git({ files: [{ path: 'envs/*.yaml' }] })], '{{region}}', ['{{path.filename}}']),
    clusters: set([{ clusters: { values: { v: '{{name}}/{{metadata.labels.env}}' } } }], '{{nameNormalized}}', [
      '{{server}} {{project}} {{metadata.annotations.zone}} {{values.v}}',
    ]),
    'clusters-go': set(
      [{ clusters: { selector: { matchLabels: { env: 'prod' } } } }],
      '{{ .nameNormalized }}',
      ['{{ toJson . }}', '[{{ index .metadata.labels "none" }}] {{ index .metadata.labels "env" }}'],
      STRICT,
    ),
    'clusters-flat': set(
      [{ clusters: { flatList: true, selector: { matchLabels: { env: 'dev' } } } }],
      'all',
      ['{{ range .clusters }}{{ .name }}{{ end }}'],
      GO,
    ),
    matrix: set([{ matrix: { generators: [envs, folders] } }], '{{env}}-{{path.basenameNormalized}}', [
      '{{values.own}}',
    ]),
    'matrix-dependent': set(
      [
        {
          matrix: {
            generators: [
              envs,
              git({ files: [{ path: 'envs/{{ .env }}.yaml' }], values: { a: '{{ .env }}', b: '{{ .region }}' } }),
            ],
          },
        },
      ],
      '{{ .env }}-{{ .region }}',
      ['{{ toJson .values }}'],
      STRICT,
    ),
    'matrix-overlap': set(
      [
        {
          matrix: { generators: [list({ n: 'a', m: { x: 1 }, e: '' }), list({ n: 'b', m: { x: 2, y: 2 }, e: 'set' })] },
        },
      ],
      'one',
      ['{{ toJson . }}'],
      GO,
    ),
    'matrix-elements': set(
      [
        {
          matrix: {
            generators: [
              configs,
              { list: { elements: [], elementsYaml: '[{{ range .tags }}{ tag: {{ . }} },{{ end }}]' } },
            ],
          },
        },
      ],
      '{{ .env }}-{{ .tag }}',
      [],
      GO,
    ),
    'matrix-values': set(
      [
        matrix(
          list({ env: 'dev', on: true }, { env: 'prod', on: false }),
          git({
            files: [{ path: 'envs/dev.yaml' }],
            values: {
              both: '{{ .env }}-{{ .region }}',
              some: '{{ if .on }}{{ .region }}{{ else }}{{ .env }}{{ end }}',
              fallback: '{{ dig "region" "none" . }}',
            },
          }),
        ),
      ],
      '{{ .env }}',
      ['{{ toJson .values }}'],
      GO,
    ),
    'matrix-values-plain': set(
      [matrix(envs, git({ files: [{ path: 'envs/dev.yaml' }], values: { both: '{{env}}-{{region}}' } }))],
      '{{env}}',
      ['{{values.both}}'],
    ),
    'matrix-selectors': set(
      [
        matrix(envs, { ...list({ n: 'dev' }), selector: { matchLabels: { n: '{{ .env }}' } } }),
        matrix(
          envs,
          matrix(list({ a: 'b' }), { ...list({ n: 'prod' }), selector: { matchLabels: { n: '{{ .env }}' } } }),
        ),
      ],
      '{{ .env }}-{{ .n }}',
      [],
      GO,
    ),
    'matrix-text': set(
      [matrix(envs, { list: { elements: [], elementsYaml: '- { n: 1, m: { b: [1, x], a: null } }' } })],
      '{{env}}',
      ['{{n}} {{m}} {{m.a}}'],
    ),
    'folder-patterns': set(
      [
        'odd/[a-b][0-9]',
        'odd/[^a]?',
        'odd/[!a]*',
        'odd/e\\*',
        'odd/{f}',
        'odd/?[\\-]',
        'odd/[a-]*',
        'odd[^x]a1',
        'odd/[[:alpha:]]1',
      ].map((path, index) => git({ directories: [{ path }], values: { n: `${index}` } })),
      '{{values.n}}-{{path.basenameNormalized}}',
    ),
    'file-patterns': set(
      [
        'odd/[a-bd][0-9-]/*',
        'odd/[^a]?/*',
        'odd/[!a]*',
        'odd/e\\*/*',
        'odd/{f}',
        'odd/[[:alpha:]][[:digit:]]*',
        ':(glob)odd/*/*.yaml',
        ':(icase)ODD/A1',
        'envs/../odd//a1/',
      ].map((path, index) => git({ files: [{ path }], values: { n: `${index}` } })),
      '{{values.n}}-{{path.basenameNormalized}}',
      ['{{none}}'],
    ),
    'own-values': set(
      [
        list({ n: 'a' }),
        { list: { elements: [{ n: 'b' }], template: { metadata: {}, spec: withValues({ own: 1, map: { b: 2 } }) } } },
      ],
      '{{n}}',
      [],
      {
        template: {
          metadata: { name: '{{n}}' },
          spec: withValues({ n: '{{n}}', map: { a: 1, none: null }, list: [null] }),
        },
      },
    ),
    nulls: set(
      [
        matrix(list({ n: 'a', first: null, both: null }), list({ second: null, both: 1, m: { none: null } })),
        merge('n', list({ n: 'b', a: 1, m: { a: 1 } }), list({ n: 'b', a: null, m: null })),
      ],
      '{{ .n }}',
      ['{{ toJson . }} {{ .first }} {{ .first | default "d" }} {{ .first | toString }} {{ index . "first" }}'],
      GO,
    ),
    ...Object.fromEntries(
      ['default', 'zero'].map((option) => [
        `string-maps-${option}`,
        set(
          [matrix({ clusters: { ...PROD_ONLY, values: { v: '1' } } }, list({ m: { a: 'b' } }))],
          '{{ .nameNormalized }}',
          [
            '[{{ index .values "none" }}] [{{ index .m "none" }}] [{{ index . "metadata" "labels" "none" }}]',
            '{{ with .metadata.annotations }}[{{ index . "none" }}] [{{ .zone }}] [{{ .none }}]{{ end }} [{{ .values.none }}]',
            '{{ range $k, $v := .metadata.labels }}{{ $k }}={{ $v }} {{ end }}{{ toYaml .values }} {{ .values }} {{ hasKey .m "a" }}',
          ],
          { ...GO, goTemplateOptions: [`missingkey=${option}`] },
        ),
      ]),
    ),
    parsers: set(
      [list({ n: 'a', json: '[1, {"a": 2}]', yaml: 'Error: own' })],
      'one',
      [
        '{{ fromJson .json }} {{ "3" | fromJson | add1 }} {{ fromJson .n }} {{ fromJson "" | default "d" }}',
        '{{ (fromYaml .yaml).Error }} {{ fromYaml "" }} {{ fromYamlArray .json | last }} {{ fromYamlArray "" }}',
      ],
      GO,
    ),
    slugify: set(
      [list({ n: 'Feature/A__very-long.name', size: 9 })],
      'one',
      [
        '{{ $n := 12 }}{{ slugify $n .n }} {{ .n | slugify (int .size) false | upper }} {{ printf "%s!" (slugify 3 (slugify .n)) }}',
        '{{ range until 27 }}{{ slugify . false $.n }},{{ slugify . true $.n }} {{ end }}',
      ],
      GO,
    ),
    merge: set(
      [
        {
          merge: {
            mergeKeys: ['server'],
            generators: [
              { clusters: { values: { size: '1' } } },
              list({ server: 'https://127.0.0.1:2', 'values.size': '5' }, { server: 'x' }),
            ],
          },
        },
      ],
      '{{nameNormalized}}',
      ['{{values.size}}'],
    ),
    'merge-nested': set(
      [
        {
          merge: {
            mergeKeys: ['env'],
            generators: [
              { matrix: { generators: [envs, list({ m: { a: 1, b: 1 } })] } },
              list({ env: 'prod', m: { b: 0 } }),
            ],
          },
        },
      ],
      '{{ .env }}',
      ['{{ toJson .m }}'],
      GO,
    ),
  };
}

/** Sets that Argo CD refuses, with what we say. */
export const REFUSED_SETS: Record<string, [object, RegExp]> = {
  'missing-key': [
    set([list({ n: 'a' })], '{{ .n }}', ['{{ if .other }}x{{ end }}'], STRICT),
    /no entry for key "other"/,
  ],
  'bad-template': [set([list({ n: 'a' })], '{{ .n | nothing }}', [], GO), /"nothing" not defined/],
  environment: [set([list({ n: 'a' })], '{{ env "HOME" }}', [], GO), /"env" not defined/],
  ...Object.fromEntries(
    (
      [
        ['tpl', '{{ tpl "a" . }}', /"tpl" not defined/],
        ['required', '{{ if false }}{{ required "a" .name }}{{ end }}', /"required" not defined/],
        ['to-toml', '{{ toToml . }}', /"toToml" not defined/],
        ['has-label', '{{ hasKey .metadata.labels "env" }}', /map\[string\]string/],
        ['dig-label', '{{ dig "metadata" "labels" "env" "none" . }}', /map\[string\]string/],
        ['no-yaml-map', '{{ fromYaml .name }}', /not YAML of the expected kind/],
        ['no-yaml-list', '{{ .name | fromYamlArray }}', /not YAML of the expected kind/],
        ['float-length', '{{ slugify 1.5 .name }}', /slugify takes an int/],
      ] as const
    ).map(([name, text, reason]) => [name, [set([{ clusters: PROD_ONLY }], 'one', [text], GO), reason]]),
  ),
  'values-over-values': [
    set([matrix(list({ values: { a: 'b' } }), { clusters: { ...PROD_ONLY, values: { v: '1' } } })], 'one', [], GO),
    /fails to merge a map with the key "a"/,
  ],
  'missing-label': [
    set([{ clusters: PROD_ONLY }], 'one', ['{{ .metadata.labels.none }}'], STRICT),
    /no entry for key "none"/,
  ],
  'below-null': [set([list({ a: null })], 'one', ['{{ .a.b }}'], GO), /a is null/],
  number: [set([list({ n: 1 })], '{{n}}'), /"n" in a list generator is not text/],
  clash: [
    set([{ matrix: { generators: [list({ n: 'a' }), list({ n: 'b' })] } }], '{{n}}'),
    /both generators of a matrix give "n"/,
  ],
  'same-key': [
    set([{ merge: { mergeKeys: ['n'], generators: [list({ n: 'a' }, { n: 'a' }), list()] } }], '{{n}}'),
    /the same n/,
  ],
};
