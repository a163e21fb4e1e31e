import { parse } from 'yaml';
import { writeYaml } from '../../src/yaml/writer';
import { sample, value } from '../support/awkward';

test('reads back unchanged under the rules of YAML 1.1 and 1.2', () => {
  const tree = { values: sample(value, 300, 2) as any };
  const text = writeYaml(tree);
  // The 1.1 schema of this parser would take even a quoted "<<" for a merge.
  expect(parse(text, { version: '1.2' })).toEqual(tree);
  expect(parse(text, { version: '1.1', merge: false })).toEqual(tree);
});

test('is plain where that is safe, with sorted keys and scripts as blocks', () => {
  expect(
    writeYaml({ z: [{ b: 'no', a: 'web:1.2' }, [], [1, 2]], script: 'set -e\n  run\n', empty: {}, tag: '1.10' }),
  ).toBe(
    [
      'empty: {}',
      'script: |',
      '  set -e',
      '    run',
      'tag: "1.10"',
      'z:',
      '  - a: web:1.2',
      '    b: "no"',
      '  - []',
      '  - - 1',
      '    - 2',
      '',
    ].join('\n'),
  );
});
