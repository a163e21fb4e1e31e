import { stringify } from 'yaml';
import { lineAt, Node, plainValue } from '../../src/yaml/node';
import { Parser } from '../../src/yaml/parse';
import { parseYaml } from '../../src/yaml/values';

const parse = (text: string) => new Parser({ strict: true }).parse({ text, line: 1 });

describe('a top-level list, whose items are built one by one', () => {
  // YAML allows a key no more than 1,024 characters, which a parser counts from the end of the value before it.
  const items = [{ a: 'x'.repeat(2000), b: [{ c: 1 }] }, 'text', {}, { a: null }];
  const list = { apiVersion: 'v1', items, kind: 'List' };

  test.each([
    ['as kubectl prints it', stringify(list, { indentSeq: false }), list],
    ['indented', stringify(list), list],
    ['as JSON', JSON.stringify(list, null, 2), list],
    ['alone', stringify(items), items],
    ['alone as JSON', JSON.stringify(items), items],
    ['with an alias between items', '- a: 1\n- &b {b: 2}\n- <<: *b\n', [{ a: 1 }, { b: 2 }, { b: 2 }]],
  ])('is read %s', (_, text, value) => {
    expect(plainValue(parse(text) as Node)).toEqual(value);
  });

  test('keeps the line of each field', () => {
    const root = parse('items:\n- a: 1\n  # note\n\n- b: |\n    text\n  c: 2\nkind: List\n') as Node;
    const paths = [['items', 0], ['items', 1], ['items', 1, 'c'], ['kind']];
    expect(paths.map((path) => lineAt(root, path))).toEqual([2, 5, 7, 8]);
  });

  test.each([
    ['items:\n- a: 1\n- a: b: c\n- a: "\\q"\nkind: [\n', 3],
    ['kind: a: b\nitems:\n- a: "\\q"\n- b: 1\n', 1],
  ])('gives its first error: %j', (text, errorLine) => {
    expect(parseYaml(text)).toMatchObject({ documents: [], errorLine, invalid: true });
  });
});

test('the limit on words is for each item of a list, unless it has anchors', () => {
  const items = `- a: 1${'\n'.repeat(510_000)}  b: 2\n`.repeat(2);
  expect(parseYaml(items).documents[0]).toEqual([
    { a: 1, b: 2 },
    { a: 1, b: 2 },
  ]);
  expect(parseYaml(`- &a a\n${items}`).error?.problem).toContain('more than the limit of a million words');
}, 60_000);

test('what follows "..." is refused in a file, and ignored in Helm values', () => {
  expect(() => parse('a: 1\n...\nb: 2\n')).toThrow('kubectl ignores what follows "..."');
  expect(parseYaml('a: 1\n...\nb: 2\n').documents).toEqual([{ a: 1 }]);
});

test.each(['a: [?b]', 'a: [!b, c]', 'a: {b:, c: 1}'])('%s is refused, since tools disagree on it', (text) => {
  expect(parseYaml(text)).toMatchObject({ error: { problem: expect.stringContaining('kubectl') }, invalid: false });
});
