import * as path from 'node:path';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { sourcesOf } from '../../src/argocd/application';
import { undoWorkarounds } from '../../src/terraform/workarounds';
import { blankTemplates } from '../../src/terraform/workarounds/blank-templates';
import { emptyBlockFillers } from '../../src/terraform/workarounds/empty-blocks';
import { freeFormData } from '../../src/terraform/workarounds/free-form';
import { paddingGenerator } from '../../src/terraform/workarounds/padding-generator';
import { retryHash } from '../../src/terraform/workarounds/retry-hash';
import { emptyRoleTokens } from '../../src/terraform/workarounds/role-tokens';
import { encodedSecretData } from '../../src/terraform/workarounds/secret-data';
import { awaitedHash, metadataHash, sourceNameHash } from '../../src/terraform/workarounds/wait-hashes';
import { Workaround } from '../../src/terraform/workarounds/workaround';
import { Expression, Manifest, mapChildren, Value } from '../../src/values/value';

const RUNS = { seed: Number(process.env.TEST_SEED ?? 1), numRuns: 200 };

const word = fc.stringMatching(/^[a-z]{1,6}$/);
const some = (fields: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) =>
  fc.record(fields, { requiredKeys });
const emptyOr = (block: object) => fc.constantFrom({}, block);
const upTo = <T>(maxLength: number, item: fc.Arbitrary<T>) => fc.array(item, { minLength: 1, maxLength });

const source = some({ repoURL: word, plugin: emptyOr({ name: 'cmp' }), helm: fc.constant({ values: 'a: 1' }) });
const applicationSpec = fc
  .tuple(
    fc.oneof(fc.record({ source }), fc.record({ sources: upTo(3, source) })),
    some({
      destination: emptyOr({ namespace: 'shop' }),
      syncPolicy: some({
        automated: emptyOr({ prune: true }),
        retry: emptyOr({ limit: 3, backoff: { factor: 2 } }),
        managedNamespaceMetadata: emptyOr({ labels: { a: 'b' } }),
      }),
    }),
  )
  .map(([sources, rest]) => ({ ...sources, ...rest }));
const template = fc.record({ metadata: emptyOr({ name: '{{.name}}' }), spec: applicationSpec });
const element = fc.dictionary(word, fc.oneof(word, fc.constantFrom(null, 1, '{{.a}}', { a: [null] })), { maxKeys: 2 });
const leaf = fc.oneof(
  fc.record({ list: some({ elements: upTo(3, element), template }, 'elements') }),
  fc.constantFrom({ clusters: {} }, { git: { repoURL: 'a' } }, { list: { elements: [], elementsYaml: '- a: b' } }),
);
const combined = (inner: fc.Arbitrary<unknown>) => fc.record({ matrix: fc.record({ generators: upTo(2, inner) }) });
const generator = fc.oneof(leaf, combined(fc.oneof(leaf, combined(leaf))));

const ofKind = (kind: string, content: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({
    apiVersion: fc.constant('v1'),
    kind: fc.constant(kind),
    metadata: some({ name: word, annotations: fc.dictionary(word, word, { minKeys: 1, maxKeys: 2 }) }, 'name'),
    ...content,
  }) as fc.Arbitrary<Manifest>;

const application = ofKind('Application', { spec: applicationSpec });
const set = ofKind('ApplicationSet', {
  spec: fc.record({ goTemplate: fc.boolean(), generators: upTo(2, generator), template }),
});
const project = ofKind('AppProject', {
  spec: some({
    orphanedResources: emptyOr({ warn: true }),
    roles: upTo(3, some({ name: word, jwtTokens: fc.constant([{ iat: 1 }]) }, 'name')),
  }),
});
const secret = ofKind('Secret', { stringData: fc.dictionary(word, fc.string({ unit: 'grapheme' }), { maxKeys: 3 }) });
const anyKind = fc.oneof(application, set, project, secret);

/** What Terraform makes of the one expression that a workaround writes into a manifest without tokens. */
function evaluated(value: Value): Value {
  return value instanceof Expression && /^slice\(.*, 0, 0\)$/.test(value.hcl) ? [] : mapChildren(value, evaluated);
}

const inLastSource = (manifest: Manifest): Manifest =>
  manifest.kind === 'Application' ? sourceNameHash.apply(manifest, sourcesOf(manifest.spec).at(-1)!.path) : manifest;

const CASES: [string, Workaround, fc.Arbitrary<Manifest>][] = [
  ["the hash in a source's name", { ...sourceNameHash, apply: inLastSource }, application],
  ['free-form data', freeFormData, set],
  ['the padding generator', paddingGenerator, set],
  ['blank templates', blankTemplates, set],
  ['the hash in the metadata', metadataHash, application],
  ['the hash that retries an update', retryHash, anyKind],
  ['empty role tokens', emptyRoleTokens, project],
  ['fillers of empty blocks', { ...emptyBlockFillers, apply: (it) => emptyBlockFillers.apply(it, []) }, anyKind],
  ["a Secret's encoded data", encodedSecretData, secret],
  ['the hash of what is awaited', { ...awaitedHash, apply: (it) => awaitedHash.apply(it, ['a']) }, application],
];

test.each(CASES)('undoing %s gives the manifest back', (_, workaround, manifests) => {
  let changed = 0;
  fc.assert(
    fc.property(manifests, (manifest) => {
      const before = JSON.stringify(manifest);
      const applied = evaluated(workaround.apply(manifest)) as Manifest;
      if (JSON.stringify(applied) !== before) changed++;
      expect(workaround.undo(applied)).toEqual(manifest);
      expect(JSON.stringify(manifest)).toBe(before);
    }),
    RUNS,
  );
  expect(changed).toBeGreaterThan(10);
});

test('undoWorkarounds takes out any combination of them', () => {
  fc.assert(
    fc.property(anyKind, fc.subarray(CASES), (manifest, cases) => {
      const applied = cases.reduce((result, [, workaround]) => workaround.apply(result), manifest);
      expect(undoWorkarounds(evaluated(applied) as Manifest)).toEqual(manifest);
    }),
    { ...RUNS, numRuns: 500 },
  );
});

test("a Secret's binary and unknown data stay as they are", () => {
  const data = { binary: '/w==', unknown: '(known after apply)' };
  expect(undoWorkarounds({ kind: 'Secret', data: { ...data, text: 'YQ==' } })).toEqual({
    kind: 'Secret',
    data,
    stringData: { text: 'a' },
  });
});

test('undoWorkarounds loads no cdktf', () => {
  const entryPoints = [path.join(__dirname, '../../src/terraform/workarounds/index.ts')];
  const { outputFiles } = buildSync({
    entryPoints,
    bundle: true,
    write: false,
    platform: 'node',
    packages: 'external',
  });
  expect(outputFiles[0].text).toContain('undoWorkarounds');
  expect(outputFiles[0].text).not.toMatch(/require\("(cdktf|@cdktf\/.*|constructs)"\)/);
});
