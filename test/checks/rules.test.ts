import { POLICY_CASES } from './application/policy.cases';
import { SOURCE_CASES } from './application/sources.cases';
import { TOOL_CASES } from './application/tools.cases';
import { COMMON_CASES } from './common.cases';
import { findingsOf, Input, messagesOf } from './support';
import { prune } from '../../src/argocd/zero-values';
import { APPLICATION } from '../../src/checks/application';
import { COMMON } from '../../src/checks/common';
import { formatPath, withValue } from '../../src/values/pointer';
import { Expression, isTree, Path, Value, valueAt } from '../../src/values/value';

const CASES = [...COMMON_CASES, ...SOURCE_CASES, ...TOOL_CASES, ...POLICY_CASES];
const RULES = [...COMMON.rules, ...APPLICATION.rules];
const TOKEN = new Expression('var.x');

/** Every path in a manifest but those that the library itself sets. */
function pathsIn(value: Value, path: Path = []): Path[] {
  const children = Array.isArray(value) ? [...value.entries()] : isTree(value) ? Object.entries(value) : [];
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, [...path, key]))].filter(
    (at) => at.length > 1 || path.length || at[0] === 'spec',
  );
}

const changed = (input: Input, path: Path, value: Value | undefined): Input => ({
  ...input,
  manifest: withValue(input.manifest, path, value),
});

test.each(CASES)('%s: %s', (rule, message, trips, passes) => {
  const messages = messagesOf(trips);
  expect(messages).toEqual([expect.stringContaining(message)]);
  expect(messages[0]).toMatch(new RegExp(`^'[^]+' [a-z][^]*; [a-z][^]*[^.] \\[${rule}\\]$`));
  expect(messagesOf(passes)).toEqual([]);
});

test('every rule has a case, and every case a listed rule', () => {
  expect([...new Set(CASES.map(([rule]) => rule))].sort()).toEqual(RULES.map(({ id }) => id).sort());
});

describe('a token', () => {
  test('in the place of any part of a sound manifest raises nothing', () => {
    // A token in the place of a zero value would add a field, since only the zero value is left out.
    const raised = CASES.flatMap(([, , , passes]) =>
      pathsIn(prune(passes.manifest)).flatMap((path) =>
        messagesOf(changed(passes, path, TOKEN)).map((message) => `${formatPath(path)}: ${message}`),
      ),
    );
    expect(raised).toEqual([]);
  });

  test('in the place of a value at fault ends the finding', () => {
    const byValue = CASES.flatMap(([, , trips]) =>
      findingsOf(trips)
        .filter(({ path, value }) => value !== undefined && value === valueAt(trips.manifest, path))
        .map(({ path }) => changed(trips, path, TOKEN)),
    );
    expect(byValue.length).toBeGreaterThan(100);
    expect(byValue.flatMap(messagesOf)).toEqual([]);
  });
});

test('no malformed manifest makes a check throw, or report a rule that is not listed', () => {
  let seed = 1;
  const pick = <T>(items: T[]) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const inputs = CASES.flatMap(([, , trips, passes]) => [trips, passes]).filter(
    ({ manifest }) => JSON.stringify(manifest).length < 2000,
  );
  const parts = inputs.flatMap(({ manifest }) => pathsIn(manifest).map((path) => valueAt(manifest, path)!));
  const odd = [
    undefined,
    null,
    true,
    false,
    0,
    -1,
    1.5,
    '',
    ' ',
    '$',
    '${',
    '\\',
    '{',
    '[',
    '=',
    '/',
    '..',
    '__proto__',
    'constructor',
    [],
    [null],
    [[]],
    [1],
    [{}],
    {},
    JSON.parse('{"__proto__": 1}'),
    { toString: 1, length: 2 },
    TOKEN,
    [TOKEN],
    { name: TOKEN },
  ];
  const reported = new Set();
  for (let round = 0; round < 6000; round++) {
    let input = { ...pick(inputs), version: pick([undefined, '2.10', '3.3']) } as Input;
    for (let edits = pick([1, 2, 4]); edits > 0; edits--) {
      input = changed(input, pick([['spec'], ...pathsIn(input.manifest)]), pick(pick([odd, odd, parts])));
    }
    for (const { rule } of findingsOf(input)) reported.add(rule);
    messagesOf(input);
  }
  expect(reported.size).toBeGreaterThan(RULES.length / 2);
  expect(RULES).toEqual(expect.arrayContaining([...reported]));
});
