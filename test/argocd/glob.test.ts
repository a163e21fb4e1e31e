import { compileGlob, compilePathPattern } from '../../src/argocd/glob';

test.each<[string, string[], string[]]>([
  ['a.b', ['a.b'], ['axb', 'a.bc']],
  ['a*', ['a', 'abc'], ['a/b', 'ba']],
  ['a**', ['a', 'a/b/c'], ['b']],
  ['**/b', ['a/c/b', '/b'], ['b']],
  ['?x', ['ax', '😀x'], ['x', '/x']],
  ['[a-c][!a-c]', ['bz'], ['bb', 'dz']],
  ['[ab][!x\\]]', ['ay'], ['cx', 'ax', 'a]']],
  ['{a,b{c,d},}x', ['ax', 'bdx', 'x'], ['bx', 'abx']],
  ['{a*,b}', ['acc', 'b'], ['cb', 'bc']],
  ['{a,b', ['a', 'b'], ['{a,b']],
  ['*,}', ['a,}'], ['a']],
  ['\\*a', ['*a'], ['ba']],
])('%s', (glob, matching, others) => {
  expect([...matching, ...others].filter(compileGlob(glob, '/')!)).toEqual(matching);
});

test('without a separator a star crosses slashes', () => {
  expect(['h*', 'h*b', 'h?a/b'].map((glob) => compileGlob(glob)!('h/a/b'))).toEqual([true, true, true]);
});

test.each(['[', '[a', '[]', '[!]', '[a-', '[c-a]', '[a-z0-9]', '[!a-]'])('%s is malformed', (glob) =>
  expect(compileGlob(glob)).toBeUndefined(),
);

test('many stars and deep braces match quickly, and braces past the limit of RE2 are malformed', () => {
  expect(compileGlob(`${'*a'.repeat(200)}b`)!('a'.repeat(400))).toBe(false);
  const nested = (depth: number) => compileGlob(`${'{'.repeat(depth)}a${'}'.repeat(depth)}`);
  expect(nested(200)!('a')).toBe(true);
  expect(nested(50_000)).toBeUndefined();
});

test.each<[string, string[], string[]]>([
  ['a/**', ['a/b', 'a/.b'], ['a/b/c']],
  ['{a,b}?', ['{a,b}c'], ['ac', '{a,b}/']],
  ['[a-c0-9x][^a]', ['5b', 'x/'], ['db', 'aa']],
  ['[!a]', ['!', 'a'], ['b']],
  ['\\*[\\]\\-]', ['*]', '*-'], ['a]']],
  ['[c-a][^c-a]', [], ['bb']],
])('the path pattern %s', (pattern, matching, others) => {
  expect([...matching, ...others].filter(compilePathPattern(pattern)!)).toEqual(matching);
});

test.each(['[', '[]', '[^]', '[]a]', '[a-]', '[-a]', 'a\\'])('the path pattern %s is malformed', (pattern) =>
  expect(compilePathPattern(pattern)).toBeUndefined(),
);
