import * as path from 'node:path';
import { parse } from 'yaml';
import { describeDeploy } from './support/deploy';
import { expectExamples, expectFirstExample } from './support/examples';
import { PROVIDER_MODULE, providerModule } from './support/go-modules';
import { built, PROGRAMS, snippets, useProject } from './support/project';
import { expectTeamResult } from './support/team';

const project = useProject();
const documented = snippets('go').filter(({ code }) => code.includes('func main()'));

beforeAll(async () => {
  project.copy('examples/go');
  for (const program of ['everything', 'team', 'values']) project.copy(path.join(PROGRAMS, program), program);
  documented.forEach(({ code }, index) => project.write(`snippet${index}/main.go`, code));
  project.copy(built('go', 'cdktfargocd'), '.library');
  const replacements = [
    'github.com/cdktf-argocd/cdktf-argocd-go/cdktfargocd=./.library',
    `${PROVIDER_MODULE}=${await providerModule(project)}`,
  ];
  await project.tool('go', 'mod', 'edit', ...replacements.flatMap((replacement) => ['-replace', replacement]));
  await project.tool('go', 'mod', 'tidy');
  await project.tool('go', 'build', '-o', 'bin/', './...');
});

test('the example synthesizes what the TypeScript examples do', async () => {
  await expectExamples(project, await project.synth('bin/deploy'));
});

test('the example and the programs in the docs are formatted', async () => {
  expect(
    (await project.tool('gofmt', '-l', 'main.go', ...documented.map((_, index) => `snippet${index}`))).output,
  ).toBe('');
});

test('the programs in the docs synthesize the first example', async () => {
  expect(documented).not.toEqual([]);
  for (const index of documented.keys()) expectFirstExample(await project.synth(`bin/snippet${index}`));
});

test('every construct synthesizes what it does in TypeScript', async () => {
  const expected = await project.synthTypeScript(path.join(PROGRAMS, 'everything/main.ts'));
  expect((await project.synth('bin/everything')).stack('everything')).toEqual(expected.stack('everything'));
});

test("a team's rule, defaults, layers and folder work", async () => {
  expectTeamResult(project, (await project.synth('bin/team')).stdout);
});

describe('in Helm values', () => {
  let results: Record<string, string>;
  beforeAll(async () => {
    results = JSON.parse((await project.synth('bin/values')).stdout);
  });

  test.each([
    ['null token', { a: null }],
    ['typed map', { a: { b: [1] } }],
    ['struct pointer', { a: { tag: '1' } }],
    ['struct without tags', { a: { Tag: '1' } }],
    ['struct with some tags', { a: { tag: '1', Digest: 'a' } }],
    ['struct with omitempty', { a: { tag: '1' } }],
  ])('a %s arrives', (name, values) => {
    expect(parse(results[name])).toEqual({ ...values, z: 1 });
  });

  test.each([
    ['nil', /options\.Values\["a"\] is nil.*Token_NullValue\(\) for a null, or leave the key out/],
    ['nil deep inside', /options\.Values\["a"\]\[0\]\["b"\] is nil/],
    ['nil in a struct', /options\.Values\["a"\]\.Extra\["b"\] is nil/],
    ['nil pointer', /options\.Values\["a"\]\["b"\] is nil.*give a value/],
    ['nil in a list', /values\.a\[1\]' is undefined .*Token\.nullValue/],
    ['integer key', /values\.a' .*keys are not strings/],
    ['any key', /values\.a' .*keys are not strings/],
    ['large integer', /values\.a' .*pass it as a string/],
    ['time', /values\.a' is a Date/],
    ['struct', /^error: /],
  ])('%s: it is refused', (name, message) => {
    expect(results[name]).toMatch(message);
  });
});

describeDeploy(project);
