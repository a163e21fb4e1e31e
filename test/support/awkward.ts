// Seeded generators of text and values that Terraform, HCL, YAML or cdktf could take for something else.
import fc from 'fast-check';

export const SEED = Number(process.env.TEST_SEED ?? 20261225);

const PIECES = [
  '$', '$$', '%', '%%', '{', '}', '${', '%{', '$${', '%%{', '${X}', '%{x}', '%{ if x }', '~}',
  '{{ $labels.instance }}', '"', "'", '`', '\\', '\\n', '\\u0024',
  '\n', '\n\n', '\r', '\r\n', '\t', ' ', '  ', ':', ': ', '#', ' #', '-', '- ', '---', '...', '?',
  '|', '>', '*a', '&a', '!t', '@', ',', '[', ']', '<<', '<<EOF', 'EOF',
  '//', '/*', '=', 'a', 'b c', '1', '.', 'é', '中', '😀', '\0', '\x1b', '\x7f', '\u0085', '\u00a0', '\u2028', '\ufeff', '\uffff',
];

/** Whole strings that a reader could retype, or that cdktf knows from its own encodings. */
export const WHOLE = [
  '', 'y', 'N', 'no', 'On', 'true', 'null', '~', '0123', '0o17', '0x1F', '1e3', '1_000', '1.10',
  '.5', '+1', '12:30:45', '.inf', '.NaN', '2025-04-01', '=', '<<',
  '__proto__', 'constructor', 'toString', 'resolve', '_children', '_metadata', 'value',
  'dynamic', 'for', 'String Map Token Value', 'Any Map Token Value',
  '${TfToken[TOKEN.999999999]}', '#{TfToken[none]}', '&{TfToken[none]}', '-8.1095699999e+298', '-'.repeat(700), 'k'.repeat(1100),
  'line one\n  line two\nline three\n', 'no end\nof line', '^\\d+$', 'say "hi"', '/usr/bin',
  'https://example.com/a:b', 'a:', '{{ index .a "b" }} it\'s',
];

export const text = fc.oneof(
  { weight: 3, arbitrary: fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join('')) },
  { weight: 1, arbitrary: fc.constantFrom(...WHOLE) },
);

const number = fc.oneof(fc.integer(), fc.constantFrom(0, 0.1, -2.5e-7, 1e21, 2 ** 53 - 1, -123456789));

/** Nested values without nulls, which Helm would delete. */
export const value = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof({ weight: 4, arbitrary: text }, number, fc.boolean()),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(fc.tuple(text, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  ),
})).value;

export const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number, offset = 0) => fc.sample(arbitrary, { seed: SEED + offset, numRuns });
