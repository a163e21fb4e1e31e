// Which keys are reported, and which key is offered in their place. One run of `check` judges all the cases.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { deadValues, printing, WEB } from './support';
import { application, chart, describePreview } from '../../../support/preview';
import { Files } from '../../../support/repository-server';
import { run } from '../../../support/run';

/** A chart that knows the switch `active`, which is off, and a sub-chart's defaults. */
const app = (actions: string, values: object = {}, metadata: object = {}) =>
  chart('web', printing(actions), { active: false, ...values }, metadata);
const whenOn = (actions: string) => `{{ if .Values.active }}${actions}{{ end }}`;
const DB = chart('web/charts/db', printing('{{ .Values.auth.user }}'), { auth: { user: 'a' }, port: 1 });
const withDb = (dependency: object) => ({
  ...app('', {}, { dependencies: [{ name: 'db', version: '1.0.0', ...dependency }] }),
  ...DB,
});
const withHelpers = (helpers: string, actions: string) => ({
  ...app(whenOn(actions)),
  'web/templates/_a.tpl': helpers,
});
const withSchema = (schema: object) => ({ ...app(''), 'web/values.schema.json': JSON.stringify(schema) });
const RANDOM = '{{ randAlphaNum 20 }} {{ now.UnixNano }} {{ (genCA "ca" 1).Cert | sha256sum }}';
/** Makes the output depend on `name`, in a way that only rendering shows. */
const hidden = (name: string) => `{{ (toJson . | fromJson | values | toJson | contains "${name}") }}`;

/** What it is, the values, the key that is reported, the end of the message, and the chart. */
const REPORTED: [string, string, string, string, Files?][] = [
  ['a misspelled key', 'replicaCuont: 3', 'replicaCuont', 'did you mean replicaCount?'],
  ['a misspelled key in a map', 'image: { tga: "2" }', 'image.tga', 'did you mean image.tag?'],
  ['a key in the wrong case', 'podlabels: { a: b }', 'podlabels', 'did you mean podLabels?'],
  ['a misspelled map, once', 'imaeg: { repository: a, tag: b }', 'imaeg', 'did you mean image?'],
  ['another name for a key', 'replicas: 3', 'replicas', 'did you mean replicaCount?'],
  ['a key one level too high', 'tag: "2"', 'tag', 'did you mean image.tag?'],
  [
    'a block one level too high',
    'database: { persistence: { size: 8Gi, storageClass: ssd } }',
    'database.persistence',
    'did you mean database.primary.persistence?',
  ],
  ['a key one level too low', 'image: { replicaCount: 3 }', 'image.replicaCount', 'did you mean replicaCount?'],
  ["values below the chart's name", 'web: { replicaCount: 3, image: { tag: a } }', 'web', 'did you mean replicaCount?'],
  ['a path as one key', 'image.tag: "2"', '["image.tag"]', 'did you mean image.tag, as nested keys?'],
  ['a key with a longer name', 'labels: { a: b }', 'labels', 'did you mean podLabels?'],
  ['a key beside the one like it', 'image: { tag: a, oldTag: b }', 'image.oldTag', 'reads there: repository, tag'],
  [
    'a list one level too high',
    'env: [{ name: a }]',
    'env',
    'did you mean pod.env?',
    app('{{ range .Values.pod.env }}{{ .name }}{{ end }}', { pod: { env: [] } }),
  ],
  ['a renamed map', 'container: { repository: a, tag: b }', 'container', 'did you mean image?'],
  [
    'a map that would fit only where any does',
    'loki: { isDefault: true }',
    'loki',
    'reads there: active, jobs',
    app(whenOn('{{ range .Values.jobs }}{{ .name }}{{ end }}')),
  ],
  [
    'a key of one sub-chart that is given to another',
    'cache: { user: b }',
    'cache.user',
    'reads there: size',
    { ...withDb({}), ...chart('web/charts/cache', printing('{{ .Values.size }}')) },
  ],
  ['a key like no other', 'image: { digest: a }', 'image.digest', 'reads there: repository, tag'],
  ['a misspelled key behind a switch', 'ingress: { clasName: a }', 'ingress.clasName', 'mean ingress.className?'],
  ['a misspelled key of a sub-chart', 'db: { auth: { usr: b } }', 'db.auth.usr', 'mean db.auth.user?', withDb({})],
  ["a sub-chart's key at the top", 'auth: { user: b }', 'auth', 'did you mean db.auth?', withDb({})],
  ["a sub-chart's name in place of its alias", 'db: { auth: { user: b } }', 'db', 'mean pg?', withDb({ alias: 'pg' })],
];

/** What it is, the values, and the chart. */
const QUIET: [string, string, Files][] = [
  ['the keys of the defaults', 'replicaCount: 1\nimage: { tag: "1" }', WEB],
  ['a default that no template reads', 'unused: 2', app('', { unused: 1 })],
  ['a free-form map', 'podLabels: { a: b }\nresources: { requests: { memory: 1Gi } }', WEB],
  [
    'a free-form map behind a switch',
    'labels: { b: c }',
    app(whenOn('{{ toYaml .Values.labels }}'), { labels: { a: 1 } }),
  ],
  [
    'a map that a loop reads',
    'jobs: { mine: { cron: a } }',
    app(whenOn('{{ range $name, $job := .Values.jobs }}{{ $job.cron }}{{ end }}'), { jobs: { one: { cron: '' } } }),
  ],
  ['global', 'global: { team: { name: a } }\ndb: { global: { a: b } }', withDb({})],
  ['a sub-chart', 'db: { auth: { user: a }, port: 2 }', withDb({})],
  ['a sub-chart that is not declared', 'db: { port: 2 }', { ...app(''), ...DB }],
  ['an alias', 'pg: { port: 2 }', withDb({ alias: 'pg' })],
  ['a condition', 'db: { enabled: true }\nuse: { db: true }', withDb({ condition: 'db.enabled, use.db' })],
  ['a sub-chart that is off', 'db: { enabled: false, auth: { user: b } }', withDb({ condition: 'db.enabled' })],
  ['a tag', 'tags: { storage: true }', withDb({ tags: ['storage'] })],
  ['imported values', 'login: { user: b }', withDb({ 'import-values': [{ child: 'auth', parent: 'login' }] })],
  ['a key that holds an anchor', 'labels: &labels { a: b }\npodLabels: *labels', WEB],
  ['a key with anchors in it', 'shared: { tag: &tag "2" }\nimage: { tag: *tag }', WEB],
  ['an anchor that is merged', 'base: &base { tag: "2" }\nimage: { <<: *base }', WEB],
  ['a known key behind a switch that is off', 'ingress: { host: a }', WEB],
  ['a key that only a template knows, behind a switch', 'ingress: { className: a }', WEB],
  ['a key of the schema', 'a: { b: 1 }', withSchema({ properties: { a: { properties: { b: {} } } } })],
  [
    'a key of a part of the schema',
    'a: { b: 1 }',
    withSchema({ allOf: [{ properties: { a: { $ref: '#/$defs/a' } } }], $defs: { a: { properties: { b: {} } } } }),
  ],
  [
    'a key that a named template reads',
    'a: { b: 1, c: 2 }',
    withHelpers(
      '{{ define "x" }}{{ .given.b }}{{ .root.Values.a.c }}{{ end }}',
      '{{ include "x" (dict "given" .Values.a "root" $) }}',
    ),
  ],
  [
    'keys that functions look up',
    'a: { b-c: 1, d: 2, e: { f: 3 } }',
    app(whenOn('{{ $a := .Values.a }}{{ index $a "b-c" }}{{ hasKey $a "d" }}{{ dig "e" "f" "" $a }}')),
  ],
  [
    'a key that a template in the values reads',
    'text: "{{ .Values.mine }}"\nmine: a',
    app(whenOn('{{ tpl .Values.text . }}')),
  ],
  [
    'a key that a file of the chart reads',
    'mine: a',
    { ...app(whenOn('{{ tpl (.Files.Get "a.conf") . }}')), 'web/a.conf': '{{ .Values.mine }}' },
  ],
  ['a key whose effect only rendering shows', 'mine: 1', app(hidden('mine'))],
  [
    'a key without which the chart fails',
    'mine: 1',
    app('{{ if not (toJson . | contains "mine") }}{{ fail "no" }}{{ end }}'),
  ],
  ['a chart with random output', 'mine: 1', app(`${RANDOM} ${hidden('mine')}`)],
  ['a key that only goes into a random value', 'mine: 1', app('{{ toJson . | contains "mine" | toString | bcrypt }}')],
];

describePreview('value-has-no-effect', (preview) => {
  let result: Awaited<ReturnType<typeof deadValues>>;
  const nameOf = (title: string) => `app-${[...REPORTED, ...QUIET].findIndex(([other]) => other === title)}`;

  beforeAll(async () => {
    const cases: [name: string, values: string, files: Files][] = [
      ...REPORTED.map(([title, values, , , files = WEB]): [string, string, Files] => [nameOf(title), values, files]),
      // The key that is reported shows that the application was judged.
      ...QUIET.map(([title, values, files]): [string, string, Files] => [nameOf(title), `${values}\ndead: 1`, files]),
      [
        'packed',
        'db: { port: 2, auth: { usr: b } }',
        { ...withDb({}), 'web/charts/db/templates/random.yaml': printing(RANDOM).replace('-{{', '-random-{{') },
      ],
    ];
    const repository = preview.write(
      Object.fromEntries(
        cases.flatMap(([name, , files]) => Object.entries(files).map(([file, text]) => [`${name}/${file}`, text])),
      ),
    );
    const cwd = path.join(repository, 'packed/web/charts');
    await run('helm', ['package', 'db'], { cwd, env: preview.env });
    fs.rmSync(path.join(cwd, 'db'), { recursive: true });

    const apps = cases.map(([name, values]) => application(name, { path: `${name}/web`, helm: { values } }));
    result = await deadValues(preview, ['check', preview.objects(...apps)], repository);
  }, 240_000);

  test('is a warning', () => {
    expect(result.json()).toMatchObject({ summary: { errors: 0 }, problems: [] });
    expect(result.code).toBe(0);
  });

  test.each(REPORTED.map((row) => row.slice(0, 4) as string[]))('reports %s', (title, _, key, fix) => {
    expect(result.keysOf(nameOf(title))).toEqual([key]);
    expect(result.of(nameOf(title))[0].message.slice(-fix.length)).toBe(fix);
  });

  test.each(QUIET.map(([title]) => title))('does not report %s', (title) => {
    expect(result.keysOf(nameOf(title))).toEqual(['dead']);
  });

  test('reads a packed sub-chart, also one with random output', () => {
    expect(result.keysOf('packed')).toEqual(['db.auth.usr']);
  });
});
