import * as fs from 'node:fs';
import * as path from 'node:path';
import { declareReference } from './reference';
import { allRules, RETIRED_RULES } from '../../src/checks';
import { bareStack, synth, warningsOf } from '../support/synth';

const recorded = (name: string) => JSON.parse(fs.readFileSync(path.join(__dirname, name), 'utf8'));

test('the reference stack has the addresses and the manifests that were released', () => {
  const stack = bareStack();
  declareReference(stack);
  const objects = Object.entries<any>(synth(stack).resource).flatMap(([type, resources]) =>
    Object.entries<any>(resources).map(([name, { manifest, yaml_body: body, metadata, data }]) => [
      `${type}.${name}`,
      manifest ?? body ?? { metadata, data },
    ]),
  );
  expect(Object.fromEntries(objects)).toEqual(recorded('reference.json'));
  expect(warningsOf(stack)).toEqual(Array(2).fill(expect.stringMatching(/\[create-namespace-not-permitted\]$/)));
});

test('each released rule can still be skipped, and no other rule is an error', () => {
  const levels = recorded('rules.json');
  expect(Object.keys(levels).sort()).toEqual([...allRules().map(({ id }) => id), ...RETIRED_RULES].sort());
  expect(allRules().filter(({ id, level }) => level === 'error' && levels[id] !== 'error')).toEqual([]);
});
