import * as fs from 'node:fs';
import { readSchemas } from '../../scripts/crds/read';
import { typesFile } from '../../scripts/crds/types';

const folder = process.env.ARGOCD_CRD_DIR;

(folder ? test : test.skip)('the types are those of the CRDs in ARGOCD_CRD_DIR', () => {
  const written = fs.readFileSync(require.resolve('../../src/argocd/types.generated.ts'), 'utf8');
  expect(written).toBe(typesFile(readSchemas(folder!)));
});
