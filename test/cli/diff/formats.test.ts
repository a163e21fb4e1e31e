import fc from 'fast-check';
import { toComment } from '../../../src/cli/diff/comment';
import { differenceOf } from '../../../src/cli/diff/difference';
import { alignMarks, markRandom } from '../../../src/cli/diff/random';
import { ObjectChange, toReport } from '../../../src/cli/diff/report';
import { toText } from '../../../src/cli/diff/text';
import { SEED } from '../../support/awkward';

function changed(name: string, diffs: string[], fields: Partial<ObjectChange> = {}): ObjectChange {
  const resources = diffs.map((diff) => ({
    group: '',
    kind: 'ConfigMap',
    namespace: '',
    name,
    change: 'changed' as const,
    diff,
    hiddenFields: [],
  }));
  return { kind: 'Application', name, change: 'changed', diff: '', hiddenFields: [], resources, ...fields };
}

const lines = (count: number, line = '+a line of a diff') => `${line}\n`.repeat(count);
const REMOVED = { change: 'removed', fate: 'deleted', cascades: true } as const;

/** What is left of Markdown without its code, which is where the user's text must be. */
const withoutCode = (markdown: string) =>
  markdown
    .replace(/^(`{3,})\w*\n[^]*?\n\1$/gm, '')
    .replace(/<code>[^<>\n]*<\/code>/g, '')
    .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');

describe('Markdown', () => {
  test('folds each application below the summary', () => {
    expect(toComment(toReport([changed('web', ['-a\n+b\n']), changed('old', [], REMOVED)]))).toContain(
      [
        '> [!CAUTION]\n> - Application `old` is removed, and is deleted from the cluster with its resources',
        '<details>\n<summary><code>Application web: changed</code></summary>',
        '`ConfigMap web`: changed',
        '```diff\n-a\n+b\n```',
        '</details>',
      ].join('\n\n'),
    );
  });

  test('cuts the long diffs, and keeps the short ones whole', () => {
    const comment = toComment(
      toReport([changed('large', [lines(20_000), '+small\n']), changed('short', [lines(50, '+kept')])]),
    );
    expect(comment.length).toBeGreaterThan(60_000);
    expect(comment).toMatch(/\.\.\. \d+ more lines[^]*\+small/);
    expect(comment).toContain(lines(50, '+kept'));
  });

  test('fits a comment with its counts and its first deletion, whatever the change', () => {
    const diff = fc
      .tuple(fc.nat(3000), fc.constantFrom('+a', '+```', '+\u202e\u202e', `+${'x'.repeat(300)}`))
      .map(([count, line]) => lines(count, line));
    const sizes = fc.tuple(
      fc.constantFrom(1, 7, 900),
      fc.array(diff, { maxLength: 3 }),
      fc.constantFrom(1, 250),
      fc.boolean(),
    );
    fc.assert(
      fc.property(sizes, ([count, diffs, nameLength, fails]) => {
        const problem = fails ? { status: 'failed' as const, reason: lines(200) } : undefined;
        const objects = Array.from({ length: count }, (_, index) =>
          changed('n'.repeat(nameLength), index < 5 ? diffs : ['+a\n'], { ...REMOVED, problem }),
        );
        const comment = toComment(toReport(objects));
        expect(comment.length).toBeLessThanOrEqual(65_000);
        expect(comment).toMatch(new RegExp(`0 changed, ${count} removed[^]*is deleted from the cluster`));
        expect(withoutCode(comment)).not.toContain('`');
        expect(comment.split('<details>').length).toBe(comment.split('</details>').length);
      }),
      { seed: SEED, numRuns: 25 },
    );
  });
});

test('rendered text stays text in Markdown and on a terminal', () => {
  const text = 'MARK `` </details>\n```\n# MARK @team <img src=x> [a](b) \x1b[2J\r\u202e MARK';
  const { diff } = differenceOf([{ a: 'b' }, { a: text }], [(leaf) => leaf, (leaf) => leaf]);
  const report = toReport([
    changed(text, [diff], { ...REMOVED, parent: text, problem: { status: 'failed', reason: text } }),
  ]);
  expect(withoutCode(toComment(report))).not.toMatch(/MARK|@team|<img/);
  for (const output of [toComment(report), toText(report, false)]) expect(output).not.toMatch(/[\x1b\r\u202e]/);
});

test('text has colour only if asked', () => {
  const report = toReport([changed('web', ['-a\n+b\n'])]);
  expect(toText(report, true)).toContain('\x1b[31m-a\x1b[39m\n\x1b[32m+b\x1b[39m');
  expect(toText(report, false)).toContain('\n-a\n+b\n');
});

describe('a value', () => {
  const marked = (plain: string, again: string) => ({
    plain: { a: plain },
    marked: markRandom({ a: plain }, { a: again }) as { a: string },
  });

  test.each([
    ['ticks once among four renderings', ['10:15:59', '10:16:00', '10:16:00', '10:16:00']],
    [
      'ticks into the next minute',
      ['at 2030-01-01T10:15:59Z', 'at 2030-01-01T10:16:00Z', 'at 2030-01-01T10:16:01Z', 'at 2030-01-01T10:16:02Z'],
    ],
    ['has another shape each time', ['a!b', 'c#d', 'e?f', 'g#h']],
    ['has a line more now and then', ['A\n x\n y\nZ', 'A\n p\n q\nZ', 'A\n r\n s\n t\nZ', 'A\n u\n v\nZ']],
  ])('that %s is no change', (_, [old, current, oldAgain, currentAgain]) => {
    const after = marked(current, currentAgain);
    expect(alignMarks(marked(oldAgain, old), after)).toEqual(after.marked);
  });

  test('that was random and is now fixed is a change', () => {
    expect(alignMarks(marked('abc', 'def'), marked('fixed', 'fixed'))).toEqual({ a: '(random)' });
  });
});
