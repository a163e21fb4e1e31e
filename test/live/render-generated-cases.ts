// Random Git patterns, version ranges, generators, templates and directories.
import * as fc from 'fast-check';
import { application, applicationSet, configMap, documents } from '../support/preview';
import { Files } from '../support/repository-server';

/** An Application or a set without its name, and the files that it needs in the folder `own` of the repository. */
export type Case = (repoURL: string, own: string) => { manifest: any; files?: Files };

const oneOf = fc.constantFrom;
const some = <T>(item: fc.Arbitrary<T>, maxLength: number) => fc.array(item, { minLength: 1, maxLength });
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(''));
const sometimes = <T>(item: fc.Arbitrary<T>) => fc.option(item, { nil: undefined, freq: 2 });
/** Four times in five it is `usual`. */
const mostly = <T>(usual: fc.Arbitrary<T>, rare: fc.Arbitrary<T>) =>
  fc.oneof({ arbitrary: usual, weight: 4 }, { arbitrary: rare, weight: 1 });
const rarely = <T>(item: fc.Arbitrary<T>) => mostly<T | undefined>(oneOf(undefined), item);

export const TAGS =
  '0.0.1 0.1.0 v0.1.2 0.2 1.0.0-rc.1 1.0.0 v1.1.0 1.1.2+b 1.2.0-0 1.2.1 2 2.1.0-rc.2 2.1.0-rc.10 new'.split(' ');

const bound = joined(
  oneOf('', '=', '!=', '>', '>=', '>= ', '<', '<=', '=<', '~', '~>', '^'),
  oneOf('', '', 'v'),
  some(mostly(oneOf('0', '1', '1', '2'), oneOf('x', '*', '01')), 3).map((numbers) => numbers.join('.')),
  mostly(oneOf(''), oneOf('-0', '-rc.2', '+b')),
);

const range = fc
  .oneof(
    bound,
    joined(bound, oneOf(' ', ', ', ',', ' || ', '||'), bound),
    joined(oneOf('0', '0.1', '1.x'), oneOf(' - '), oneOf('1', '1.1', '2.1.0-rc.2')),
  )
  .map((targetRevision): Case => (repoURL) => ({
    manifest: application('', { repoURL, path: 'tagged', targetRevision }),
  }));

/** What a file may hold, given a name for its resource. */
const yamlContent = mostly(
  oneOf<((name: string) => string)[]>(
    (name) => documents(configMap(name)),
    (name) => `${documents(configMap(name), configMap(`${name}-2`))}---\n# The end.\n`,
    (name) => `\ufeff${documents(configMap(name))}`.replaceAll('\n', '\r\n'),
    (name) => JSON.stringify(configMap(name)),
    (name) => documents({ apiVersion: 'v1', kind: 'List', items: [configMap(name)] }),
    (name) => `${documents(configMap(name))}spec: { a: yes, b: 010, c: 1e3, d: ~, e: 2001-01-01, f: 1_0, g: 1:30 }\n`,
    (name) => `${documents(configMap(name))}spec: { a: &a { b: 1 }, c: { <<: *a, d: 2 }, 1: x, on: y }\n`,
    () => '',
    () => 'replicas: 3\n',
  ),
  oneOf<((name: string) => string)[]>(
    (name) => documents(configMap(name), { replicas: 3 }),
    (name) => documents({ replicas: 3 }, configMap(name)),
    (name) => documents([configMap(name)]),
    (name) => documents({ kind: 'ConfigMap', metadata: { name } }),
    (name) => documents(configMap(name, {}, { labels: { a: 1 } })),
    (name) => documents(configMap(name, {}, { annotations: { a: true } })),
    (name) => documents(configMap(name, {}, { annotations: { a: null } })),
    (name) => documents(configMap(name, {}, { annotations: null, labels: null })),
    (name) => `${documents(configMap(name))}data: { again: b }\n`,
    (name) => `${documents(configMap(name))}---\nnull\n---\n{}\n`,
    (name) => `${documents(configMap(name))}...\n`,
    (name) => `# +argocd:skip-file-rendering\n${documents(configMap(name))}a: {{ b }\n`,
    () => documents({ apiVersion: 'v1', kind: 'List', items: [] }),
    () => 'a: [\n',
    () => 'Some text.\n',
  ),
);

const fileName = joined(
  oneOf('', '', '', 'sub/', 'sub/deep/', '.hidden/', 'x.yaml/'),
  mostly(oneOf('a', 'b'), oneOf('a b', '.c', 'é')),
  mostly(oneOf('.yaml', '.yml'), oneOf('.json', '.YAML', '.yaml.txt')),
);

const fileGlob = joined(
  oneOf('', '', '*', '**/', 'sub/', '*/', '{sub/,}', './'),
  oneOf('*', '*', 'a*', '?.*', '[a-b].*', '[!a]*', '*.{yaml,json}', '{a,b}.yaml', '*.yml'),
);

const directory = fc
  .tuple(
    fc.array(fc.tuple(fileName, yamlContent), { minLength: 3, maxLength: 5 }),
    fc.record({ recurse: mostly(oneOf(true), oneOf(false)), include: rarely(fileGlob), exclude: sometimes(fileGlob) }),
  )
  .map(([files, options]): Case => (repoURL, own) => ({
    manifest: application('', { repoURL, path: own, directory: options }),
    files: Object.fromEntries(files.map(([name, content], index) => [`${own}/${name}`, content(`map-${index}`)])),
  }));

/** The files that the Git generators look at. */
export const TREE: Files = Object.fromEntries(
  ['a', 'a/b', 'a/b/c', 'a-b', 'ab/b', 'B', 'b/.c', '.d/a', 'c d', 'é'].flatMap((folder, index) => [
    [`tree/${folder}/row.yaml`, { n: `n${index}`, size: index, map: { a: [index, true] } }],
    [`tree/${folder}/${index % 2 ? 'a' : 'b'}.json`, JSON.stringify({ n: `j${index}` })],
  ]),
);

function set(generators: object[], name: string, shown: string, spec: object = {}) {
  const manifest: any = applicationSet('', generators, name, { path: 'web' }, spec);
  manifest.spec.template.metadata.annotations = { shown };
  return { manifest };
}

const segments = some(
  mostly(oneOf('*', '*', '**', 'a', 'b', 'a*', '?'), oneOf('[a-b]', '[^a]*', '[!a]', '{a,b}', '.*', '.', 'c d', '\\a')),
  2,
);
const patterns = (...endings: string[]) =>
  fc
    .tuple(oneOf('tree/', 'tree/', 'tree/', 't*e/', './tree/'), segments, oneOf(...endings))
    .map(([start, middle, end]) => start + middle.join('/') + end);
const selection = (pattern: fc.Arbitrary<string>) =>
  fc
    .tuple(some(pattern, 2), sometimes(pattern))
    .map(([included, excluded]) => [
      ...(excluded ? [{ path: excluded, exclude: true }] : []),
      ...included.map((path) => ({ path })),
    ]);

const gitPatterns = fc
  .oneof(
    fc.record({ directories: selection(patterns('', '', '', '/')) }),
    fc.record({ files: selection(patterns('', '/row.yaml', '/*.json', '.json')) }),
  )
  .map(
    (git): Case =>
      (repoURL) =>
        set(
          [{ git: { repoURL, revision: 'HEAD', ...git } }],
          '{{path}} {{path.filename}}',
          '{{path[1]}} {{path.basenameNormalized}} {{n}} {{map.a.1}}',
        ),
  );

const selector = oneOf<object[]>(
  { matchLabels: { env: 'prod' } },
  { matchLabels: { 'values.v': 'x' } },
  { matchExpressions: [{ key: 'env', operator: 'NotIn', values: ['dev'] }] },
  { matchExpressions: [{ key: 'extra', operator: 'DoesNotExist' }] },
  { matchExpressions: [{ key: 'size', operator: 'In', values: ['0', '1'] }] },
);
const element = fc.record({
  env: oneOf('dev', 'prod', 'test'),
  extra: sometimes(oneOf('', 'x', '{{env}}')),
  values: sometimes(fc.record({ v: oneOf('x', 'y'), w: sometimes(oneOf('')) })),
});
const REPOSITORY = 'the repository';
const values = sometimes(fc.record({ v: oneOf('x', '{{name}}', '{{ .name }}', '{{ .path }}') }));
const withSelector = (generator: fc.Arbitrary<object>) =>
  fc.tuple(generator, rarely(selector)).map(([fields, chosen]) => ({ ...fields, selector: chosen }));
const list = fc.record({
  list: fc.record({ elements: fc.uniqueArray(element, { minLength: 1, maxLength: 3, selector: ({ env }) => env }) }),
});
const simple = withSelector(
  fc.oneof(
    list,
    fc.record({ clusters: fc.record({ selector: sometimes(selector), values }) }),
    fc
      .tuple(
        oneOf<object[]>({ directories: [{ path: 'tree/a*' }] }, { files: [{ path: 'tree/a/*row.yaml' }] }),
        values,
        rarely(oneOf('p')),
      )
      .map(([paths, own, pathParamPrefix]) => ({
        git: { repoURL: REPOSITORY, revision: 'HEAD', ...paths, values: own, pathParamPrefix },
      })),
  ),
);
const combined = (child: fc.Arbitrary<object>) =>
  withSelector(
    fc.oneof(
      fc.record({ matrix: fc.record({ generators: fc.tuple(child, simple) }) }),
      fc.record({
        merge: fc.record({
          mergeKeys: mostly<readonly string[]>(oneOf(['env']), oneOf(['env', 'extra'], ['values.v'], ['server'])),
          generators: fc.tuple(mostly<object>(list, child), mostly<object>(list, simple)),
        }),
      }),
    ),
  );

const generators = fc
  .tuple(fc.oneof(simple, combined(simple), combined(combined(simple))), fc.boolean())
  .map(([generator, goTemplate]): Case => (repoURL) => {
    const all = goTemplate
      ? '{{ toJson . }}'
      : '{{env}} {{extra}} {{values.v}} {{values.w}} {{name}} {{server}} {{path}} {{p.path}} {{size}}';
    return set([JSON.parse(JSON.stringify(generator).replaceAll(REPOSITORY, repoURL))], all, 'row', { goTemplate });
  });

const ROW = {
  text: 'Feature/A_b.c',
  empty: '',
  size: 3,
  big: 12345678,
  on: false,
  none: null,
  list: ['b', 1],
  map: { a: 'x', b: { c: 2 } },
};
const operand = mostly(
  oneOf('.text', '.text', '.text', '$.map.a', '.empty', '"a b"'),
  oneOf(
    '.size',
    '.big',
    '.on',
    '.none',
    '.list',
    '.map',
    '.missing',
    '.map.missing',
    '(index .map "z")',
    '(index .list 1)',
    '7',
  ),
);
const call = oneOf(
  ...[
    'upper',
    'quote',
    'squote',
    'toString',
    'toJson',
    'toYaml',
    'normalize',
    'slugify',
    'slugify 9',
    'b64enc',
    'len',
    'int',
    'not',
  ],
  ...[
    'default "d"',
    'trunc 3',
    'replace "/" "-"',
    'printf "%v!"',
    'printf "%s"',
    'splitList "/"',
    'kindOf',
    'empty',
    'eq "x"',
  ],
  ...['fromYaml', 'fromYamlArray', 'fromJson', 'toPrettyJson', 'nindent 2', 'list', 'add1', 'sha1sum', 'typeOf'],
);
const pipeline = fc
  .tuple(operand, fc.array(call, { maxLength: 2 }))
  .map(([first, calls]) => [first, ...calls].join(' | '));
const action = fc
  .tuple(
    pipeline,
    oneOf(
      '{{ @ }}',
      '{{ @ }}',
      'a {{- @ -}} b',
      '{{ if @ }}y{{ else }}n{{ end }}',
      '{{ with @ }}{{ . }}{{ end }}',
      '{{ $v := @ }}"{{ $v }}"\n',
      '{{ range $.list }}{{ . }}{{ end }}<no value>{{ @ }}',
    ),
  )
  .map(([inner, around]) => around.replace('@', () => inner));

const templates = fc.tuple(some(action, 2), oneOf('default', 'zero', 'error')).map(
  ([actions, option]): Case =>
    () =>
      set([{ list: { elements: [ROW] } }], 'one', `[${actions.join('')}]`, {
        goTemplate: true,
        goTemplateOptions: [`missingkey=${option}`],
      }),
);

export const CASES = { range, directory, 'git-patterns': gitPatterns, generators, templates };
