// Random manifests, made from the CRDs' field table, so that they have every field that Argo CD has.
import fc from 'fast-check';
import { generatorType, isCombination } from '../../../src/argocd/application-set/generators';
import { specType, Type } from '../../../src/argocd/field-table';
import { ENUM_MEMBERS } from '../../../src/cli/convert/api';

const CASCADE = 'resources-finalizer.argocd.argoproj.io';

/** Text that would end a string literal or a comment, or that an editor or a compiler would change. */
export const HOSTILE = [
  "it's",
  'say "hi"',
  '`tick`',
  '${x} $${y} %{z}',
  'C:\\new\\',
  '\\u0041 \\U0001F600',
  '*/ // #',
  '"""',
  'a\n"""\n\'\'\'\n""""',
  'a\n`${b}`\\\nc\\',
  '\nfirst\nlast"',
  'a\r\nb\r\n',
  'a \nb\n',
  'a\n\tb\n',
  '\0\x1b\x7f\x85',
  '\u2028\u2029',
  '\ufeff',
  '\u202e\u00a0',
  'é 😀 \u{e0001}',
  '{{ .x }}',
  '__proto__',
  'constructor',
];

const members = (...enums: string[]) => enums.flatMap((name) => Object.keys(ENUM_MEMBERS[name]));
const TEXTS: Record<string, string[]> = {
  applicationsSync: members('ApplicationsSync'),
  cloneProtocol: members('CloneProtocol'),
  deletionOrder: members('DeletionOrder'),
  mode: members('GpgMode'),
  operator: members('SelectorOperator'),
  finalizers: [CASCADE, CASCADE, `${CASCADE}/background`, `${CASCADE}/foreground`],
  include: ['*.yaml', '{a,b/*}', '{a}', '{a,{b,c}}', '{a,}'],
  kind: ['allow', 'deny'],
  maxUpdate: ['10%', '010%'],
  path: ['.', 'web'],
  policies: [
    'p, proj:web:a, applications, get, web/*, allow',
    'p,proj:web:a,logs,*,web/x,deny',
    'p, proj:web:b, projects, get, web, allow',
  ],
  project: ['default'],
  ref: ['config', '1-b'],
  repoURL: ['https://git.example.com/apps.git', 'oci://registry.example.com/apps'],
  revision: ['HEAD'],
  server: ['https://kubernetes.default.svc'],
  syncOptions: [
    'CreateNamespace=true',
    'CreateNamespace=false',
    'Validate=true',
    'Validate=false',
    'Prune=false',
    'Prune=confirm',
    'Replace=True',
  ],
  type: ['RollingSync', 'RollingSync', 'AllAtOnce'],
  valueFiles: ['$config/a.yaml', '$config//a.yaml', '$1-b/b.yaml', '$other/a.yaml'],
  values: ['a: 1\nb: [x, null]\n', '# why\na: 1\n', 'tag: 1.10', '{}', 'a: ['],
};

const hostile = fc.constantFrom(...HOSTILE);
const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom<unknown>(0, -1.5, 1e21, 1e-7, true, false, null),
    hostile,
    fc.array(tie('value'), { maxLength: 2 }),
    tie('map'),
  ),
  map: fc.array(fc.tuple(hostile, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
}));

/** `mistakes` adds unknown fields and values of the wrong type, and leaves out required fields. */
function arbitraryOf(type: Type, name: string, mistakes: boolean, depth: number): fc.Arbitrary<unknown> {
  const often = (usual: fc.Arbitrary<unknown>, rare: fc.Arbitrary<unknown>, weight: number) =>
    fc.oneof({ arbitrary: usual, weight }, rare);
  const inner = (child: Type, key: string) => {
    const right = arbitraryOf(child, key, mistakes, depth);
    return mistakes && child.kind !== 'string'
      ? often(right, fc.constantFrom<unknown>('wrong', [], ['a'], {}), 40)
      : right;
  };
  switch (type.kind) {
    case 'string':
      return often(fc.constantFrom(...(TEXTS[name] ?? ['a', 'b'])), fc.constantFrom('', ...HOSTILE), 4);
    case 'integer':
      return fc.constantFrom(0, 1, 30);
    case 'boolean':
      return fc.boolean();
    case 'int-or-string':
      return fc.constantFrom<unknown>(0, 2, ...(TEXTS[name] ?? ['3']));
    case 'object':
      return json.map;
    case 'any':
      return json.value;
    case 'list':
      return fc.array(inner(type.item, name), { maxLength: 3, size: 'max' });
    case 'map':
      return fc.array(fc.tuple(hostile, inner(type.item, '')), { maxLength: 2 }).map(Object.fromEntries);
  }
  const fields = [...type.fields]
    .filter(([key]) => depth < 2 || !isCombination(key))
    .map(([key, field]) => {
      // Made on demand, since the whole tree of generators and their templates is large.
      const make = () =>
        isCombination(key) ? arbitraryOf(generatorType(key), key, mistakes, depth + 1) : inner(field.type, key);
      let made: fc.Arbitrary<unknown> | undefined;
      const chance = field.required ? (mistakes ? 95 : 100) : key === 'template' ? 15 : name === 'generators' ? 20 : 40;
      return fc
        .noBias(fc.nat(99))
        .chain((roll) =>
          roll < chance ? (made ??= make()).map((value) => [[key, value]]) : fc.constant<unknown[][]>([]),
        );
    });
  // These are the names of props that are no fields.
  const unknown = often(
    fc.constant([]),
    fc.constantFrom('wait', 'repoUrl', 'valuesYaml', 'a/b~').map((key) => [[key, 'x']]),
    20,
  );
  return fc
    .tuple(...fields, ...(mistakes ? [unknown] : []))
    .map((entries) => Object.fromEntries((entries as [string, unknown][][]).flat()));
}

export function arbitraryObject(kind: string, mistakes: boolean) {
  const metadata = fc.record(
    {
      namespace: fc.constantFrom('argocd', 'team'),
      annotations: arbitraryOf({ kind: 'map', item: { kind: 'string' } }, '', false, 0),
      finalizers: arbitraryOf({ kind: 'list', item: { kind: 'string' } }, 'finalizers', false, 0),
    },
    { requiredKeys: [] },
  );
  return fc
    .noBias(fc.tuple(metadata, arbitraryOf(specType(kind)!, 'spec', mistakes, 0)))
    .map(([more, spec]) => ({ apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name: 'web', ...more }, spec }));
}
