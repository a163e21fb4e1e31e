import fc from 'fast-check';
import { arbitraryObject } from './samples';
import { codeOf, meaningOfCode, meaningOfInclude, toText, typeErrors } from './support';
import { loadText } from '../../../src/argocd/documents/load';
import { SEED } from '../../support/awkward';

const RUNS = 150;
const codes: string[] = [];

describe.each(['Application', 'AppProject', 'ApplicationSet'])(
  'the code for a random %s means what the YAML means',
  (kind) => {
    test.each([
      ['that the CRD accepts', false],
      ['with mistakes', true],
    ])('%s', (_, mistakes) => {
      const texts = fc
        .sample(arbitraryObject(kind, mistakes), { seed: SEED, numRuns: RUNS })
        .map((object) => toText([object]));
      const loading = texts.filter((text) =>
        loadText(text).objects.some(({ findings }) => !findings.some(({ rule }) => rule.fatal)),
      );
      expect(loading.length).toBeGreaterThan(RUNS * 0.8);
      for (const yaml of loading) {
        codes.push(codeOf(yaml));
        expect(meaningOfCode(codes.at(-1)!)).toEqual(meaningOfInclude({ yaml }));
      }
    });
  },
);

test('all of that code type-checks', () => {
  expect(codes).not.toEqual([]);
  expect(typeErrors(codes)).toEqual([]);
});
