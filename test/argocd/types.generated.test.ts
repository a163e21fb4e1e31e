import * as fs from 'node:fs';
import { readSchemas } from '../../scripts/crds/read';
import { typesFile } from '../../scripts/crds/types';
import { STRUCTS } from '../../src/argocd/fields.generated';
import { atLeast } from '../../src/argocd/version';
import { TESTED } from '../support/crds';

const folder = process.env.ARGOCD_CRD_DIR;

(folder ? test : test.skip)('the types are those of the CRDs in ARGOCD_CRD_DIR, and the newer fields', () => {
  const written = fs.readFileSync(require.resolve('../../src/argocd/types.generated.ts'), 'utf8');
  const newer = Object.values(STRUCTS)
    .flatMap((fields) => Object.entries(fields))
    .filter(([, { since }]) => since && !atLeast(TESTED, since))
    .map(([name]) => `  ${name}?:`);
  const known = written.split('\n').filter((line) => !newer.some((start) => line.startsWith(start)));
  expect(known.join('\n')).toBe(typesFile(readSchemas(folder!)));
});
