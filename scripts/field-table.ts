// Rewrites the field table and the types from the CRDs of one Argo CD version.
// Usage: npm run field-table -- <folder of CRDs> <version>
import * as fs from 'node:fs';
import * as path from 'node:path';
import { fieldsFile } from './crds/fields';
import { readSchemas } from './crds/read';
import { typesFile } from './crds/types';

const [folder, version] = process.argv.slice(2);
if (!folder || !/^\d+\.\d+$/.test(version ?? '')) {
  throw new Error('usage: npm run field-table -- <folder of CRDs> <version, such as 3.6>');
}

const schemas = readSchemas(folder);
fs.writeFileSync(path.join(__dirname, '../src/argocd/fields.generated.ts'), fieldsFile(schemas, version));
fs.writeFileSync(path.join(__dirname, '../src/argocd/types.generated.ts'), typesFile(schemas));
