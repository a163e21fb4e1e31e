import fc from 'fast-check';
import { load, withValues } from '../constructs/include/support';
import { SEED } from '../support/awkward';
import { obstacle, PATH } from '../support/programs';
import { run } from '../support/run';

const WRITTEN = [
  ...'0640 0o17 0x1F 0b11 08 1_000 +1 1e3 1.5e-3 .5 5. -0 0.0 yes No on OFF y n TRUE tRUE . .. 2025-04-01 12:30 1:2:3 1.2.3 0x 1e _1 = <<'.split(
    ' ',
  ),
  '2001-12-14t21:59:43.10-05:00',
  '!!str 1',
  '!!float 1',
  '!!binary aGk=',
  '"\\x41\\u00e9\\_"',
  "'it''s'",
  'a # b',
  'a#b',
  'a\n  b\n\n  c',
  '|\n  a\n   b\n',
  '|+\n  a\n\n',
  '>-\n  a\n  b\n\n  c',
  '|2\n    a',
  '[a, {b: c}, d: e]',
  '{a: 1, a: 2}',
  '{on: a, 1.0: b, 0x10: c}',
  '{x: &x {a: 1, b: 2}, y: {<<: *x, a: 3}, z: {a: 3, <<: *x}}',
  '{p: &p {a: 1}, q: &q {a: 2, b: 2}, r: {<<: [*p, *q]}}',
];

(obstacle() ? describe.skip : describe)('ArgoInclude', () => {
  test('reads values as kubectl does', async () => {
    const numberLike = fc
      .string({ unit: fc.constantFrom(...'0011789_.+-exXob:'), minLength: 1, maxLength: 6 })
      .filter((text) => !/^-$|:$|e\+?[\d_]{2}/.test(text));
    const texts = [...WRITTEN, ...fc.sample(numberLike, { seed: SEED, numRuns: 3000 })];
    const yaml = withValues(texts.map((text, index) => `k${index}: ${text}`).join('\n'));

    const env = { PATH, KUBECONFIG: '/dev/null' };
    const { stdout } = await run('kubectl', ['label', '--local', '--filename=-', '--output=json', 'a=b'], {
      env,
      input: yaml,
    });
    const { include, errors } = load(yaml);
    expect(errors).toEqual([]);
    const byText = ({ spec }: any) => texts.map((text, index) => [text, spec.source.helm.valuesObject[`k${index}`]]);
    // JSON has no -0.
    expect(byText(include.application('web').toManifest())).toEqual(
      byText(JSON.parse(stdout, (_, value) => (value === 0 ? 0 : value))),
    );
  });
});
