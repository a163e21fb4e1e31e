import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { describeDeploy } from './support/deploy';
import { expectExamples, expectFirstExample } from './support/examples';
import { BIN, built, PACMAK, PROGRAMS, snippets, useProject } from './support/project';
import { expectTeamResult } from './support/team';
import { convertDicts } from '../../scripts/package-python';
import { ROOT } from '../support/programs';

const project = useProject();
const python = project.path('.venv/bin/python');

beforeAll(async () => {
  project.copy('examples/python');
  project.copy(PROGRAMS);
  await project.tool('python3', '-m', 'venv', '.venv');
  await project.tool(python, '-m', 'pip', 'install', '--no-compile', built('python', '.whl'));
});

test('the example asks for the wheel that is built', () => {
  const [wheel] = fs
    .readFileSync(project.path('requirements.txt'), 'utf8')
    .split('\n')
    .filter((line) => !line.startsWith('#'));
  expect(path.resolve(ROOT, 'examples/python', wheel)).toBe(built('python', '.whl'));
});

test('the sdist installs the same code as the wheel', async () => {
  await project.tool(
    python,
    '-m',
    'pip',
    'install',
    '--no-compile',
    '--no-deps',
    '--target',
    '.sdist',
    built('python', '.tar.gz'),
  );
  const packages = (
    await project.tool(python, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))')
  ).stdout.trim();
  const { output } = await project.attempt(
    'diff',
    '-r',
    '-q',
    '-x',
    '__pycache__',
    '.sdist/cdktf_argocd',
    path.join(packages, 'cdktf_argocd'),
  );
  expect(output).toBe('');
});

test('the example synthesizes what the TypeScript examples do', async () => {
  await expectExamples(project, await project.synth(python, 'main.py'));
});

test('the programs in the docs synthesize the first example', async () => {
  const documented = snippets('python').filter(({ code }) => code.includes('app.synth()'));
  expect(documented).not.toEqual([]);
  for (const code of new Set(documented.map((snippet) => snippet.code))) {
    expectFirstExample(await project.synth(python, '-c', code));
  }
});

test('every construct synthesizes what it does in TypeScript', async () => {
  const expected = (await project.synthTypeScript(path.join(PROGRAMS, 'everything/main.ts'))).stack('everything');
  expect(Object.keys(expected.resource.kubernetes_manifest)).toHaveLength(5);
  expect((await project.synth(python, 'everything/main.py')).stack('everything')).toEqual(expected);
});

test("a team's rule, defaults, layers and folder work", async () => {
  const thrown = [
    'team/argo/other',
    'acme/no-latest-tag',
    'ERROR',
    expect.stringContaining('the rule has thrown on this object: no projects'),
  ];
  expectTeamResult(project, (await project.synth(python, 'team/main.py')).stdout, thrown);
});

describe('a value from Python', () => {
  const selected = [{ path: 'p', target: { kind: 'Deployment', labelSelector: 'x' } }];
  const ARRIVES: [string, unknown][] = [
    ['patches({"path": "p", "target": {"kind": "Deployment", "label_selector": "x"}})', selected],
    ['patches({"path": "p", "target": {"kind": "Deployment", "labelSelector": "x"}})', selected],
    ['patches({"path": "p", "target": KustomizePatchTarget(kind="Deployment", label_selector="x")})', selected],
    ['patches(KustomizePatch(path="p", target={"kind": "Deployment", "labelSelector": "x"}))', selected],
    [
      'patches({"path": "p", "options": {"allowNameChange": True}, "patch": None})',
      [{ path: 'p', options: { allowNameChange: true } }],
    ],
    [
      'spec(ignore_differences=[{"kind": "Service", "jsonPointers": ["/a"], "jq_path_expressions": [".b"]}])["ignoreDifferences"]',
      [{ kind: 'Service', jsonPointers: ['/a'], jqPathExpressions: ['.b'] }],
    ],
    ['spec(sync_policy={"automated": {"selfHeal": True}})["syncPolicy"]', { automated: { selfHeal: true } }],
  ];
  const HELM: [string, unknown][] = [
    ['helm(values={"a": Token.null_value(), "b": [Token.null_value()]})', { a: null, b: [null] }],
    ['helm(values_yaml="a: null")', { a: null }],
    [
      'helm(values={"tcp": {8080: "web:80"}, "most": 2**53 - 1})',
      { tcp: { 8080: 'web:80' }, most: Number.MAX_SAFE_INTEGER },
    ],
  ];
  const REFUSED: [string, string | RegExp][] = [
    [
      'patches({"path": "a"}, {"path": "b", "target": {"label_selektor": "x"}})',
      "TypeError: patches[1]: target: KustomizePatchTarget has no field 'label_selektor'; did you mean 'label_selector'?",
    ],
    [
      'spec(info=[{"name": "a", "value": "b", 7: "c"}])',
      'TypeError: info[0]: InfoItem has no field 7; use one of name, value',
    ],
    [
      'spec(ignore_differences=[{"kind": "Service", "json_pointers": ["/a"], "jsonPointers": ["/b"]}])',
      "TypeError: ignore_differences[0]: 'json_pointers' and 'jsonPointers' are the same field; give only one",
    ],
    ['spec(ignore_differences=[{"json_pointers": ["/a"]}])', /^TypeError: ignore_differences\[0\]: .*required.*'kind'/],
    [
      'spec(ignore_differences=[{"kind": "Service", "json_pointers": 1}])',
      /^TypeError: ignore_differences\[0\]: .*json_pointers/,
    ],
    ['spec(ignore_differences={"kind": "Service"})', /^TypeError: .*ignore_differences/],
    ['spec(ignore_differences=[{"kind": "Service"}])', /has nothing to ignore/],
    [
      'helm(values={"resources": None, "z": 1})',
      "TypeError: values['resources'] is None, which jsii would drop; write Token.null_value() for a null, or leave the key out",
    ],
    ['helm(value_layers=[{}, {"a": [{"b": None}]}])', "TypeError: value_layers[1]['a'][0]['b'] is None"],
    ['helm(values_object={"a": {"b": None}})', "TypeError: values_object['a']['b'] is None"],
    ['helm(parameters={"a": "1", "b": None})', /Key 'parameters'[^]*Key 'b'/],
    ['Generator.list(elements=[{"a": None}])', "TypeError: elements[0]['a'] is None"],
    ['application().add_helm_values({"a": None})', "TypeError: values['a'] is None"],
    ['application().add_override("/spec/source/helm", {"a": None})', "TypeError: value['a'] is None"],
    ['helm(values={"a": [1, None]})', /values\.a\[1\]' is undefined .*Token\.nullValue/],
    ['helm(values={"a": 2**53 + 1})', /values\.a' .*pass it as a string/],
    ['helm(values={"a": (1, 2)})', /Error: .*tuple/],
    ['helm(values={"a": datetime.date(2030, 1, 1)})', /Error: .*date/],
  ];

  const results = new Map<string, any>();
  beforeAll(async () => {
    const expressions = [...ARRIVES, ...HELM, ...REFUSED].map(([expression]) => expression);
    const { stdout } = await project.synth(python, 'values/main.py', JSON.stringify(expressions));
    JSON.parse(stdout).forEach((result: unknown, index: number) => results.set(expressions[index], result));
  });

  test.each(ARRIVES)('arrives: %s', (expression, expected) => expect(results.get(expression)).toEqual(expected));
  test.each(HELM)('is written as the docs say: %s', (expression, expected) =>
    expect(parse(results.get(expression))).toEqual(expected),
  );
  test.each(REFUSED)('is refused: %s', (expression, message) => expect(results.get(expression)).toMatch(message));
});

describe('the conversion of dicts, in a library with a struct in every place', () => {
  const MODULE = 'library/dist/python/src/shapes';
  const read = (name: string) => fs.readFileSync(project.path(name), 'utf8');
  let generated: string;
  let assembly: any;

  beforeAll(async () => {
    project.copy(path.join(PROGRAMS, 'shapes/index.ts'), 'library/index.ts');
    project.write(
      'library/package.json',
      JSON.stringify({
        name: 'shapes',
        version: '1.0.0',
        license: 'Apache-2.0',
        author: { name: 'test' },
        repository: { url: 'https://git.example.com/shapes.git' },
        main: 'index.js',
        types: 'index.d.ts',
        jsii: { outdir: 'dist', targets: { python: { distName: 'shapes', module: 'shapes' } } },
      }),
    );
    await project.tool(path.join(BIN, 'jsii'), 'library');
    await project.tool(PACMAK, '--code-only', project.path('library'));
    generated = read(`${MODULE}/__init__.py`);
    assembly = JSON.parse(read('library/.jsii'));
  });

  test('keeps the keys that jsii alone loses', async () => {
    const program = `import json, sys
sys.path.insert(0, "library/dist/python/src")
from shapes import Echo
item = {"first_name": "a"}
print(json.dumps([json.loads(text) for text in [
    Echo([item]).text, Echo.fields(inherited_list=[item], by_name={"my_key": item}, nested_lists=[[item]]), Echo.first(item, "b"),
    Echo([]).each([item], [item]),
]]))`;
    const evaluate = async (...flags: string[]) =>
      JSON.parse((await project.synth(python, '-B', ...flags, '-c', program)).stdout);
    const expected = (item: object) => [
      [item],
      { inheritedList: [item], byName: { my_key: item }, nestedLists: [[item]] },
      [item, 'b'],
      [[item], [item]],
    ];
    // Without jsii's type checks, which catch the dicts of a variadic parameter and no others.
    expect(await evaluate('-O')).toEqual(expected({}));

    project.write(`${MODULE}/__init__.py`, convertDicts(generated, assembly));
    project.copy('scripts/package-structs.py', `${MODULE}/_structs.py`);
    expect(await evaluate()).toEqual(expected({ firstName: 'a' }));
  });

  test.each([
    ['from ._jsii import *', 'its imports'],
    ['jsii_type="shapes.Fields"', 'Fields.__init__'],
    ['def first(', 'Echo.first'],
    ['nested_lists: ', 'the parameter nested_lists of Fields.__init__'],
    ["'''", 'the docstring of'],
  ])('fails the build if the generated code has no %s', (text, missing) => {
    expect(() => convertDicts(generated.replaceAll(text, '#'), assembly)).toThrow(
      `the generated Python does not have ${missing}`,
    );
  });

  test('fails the build for a property that can be set to a struct', () => {
    const changed = JSON.parse(JSON.stringify(assembly));
    changed.types['shapes.Echo'].properties.push({ name: 'item', type: { fqn: 'shapes.Item' } });
    expect(() => convertDicts(generated, changed)).toThrow('Echo.item can be set to a struct');
  });
});

describeDeploy(project);
