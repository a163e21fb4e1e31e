// Rewrites the field table from the CRDs of one Argo CD version. A field that the table lacks gets that version as its
// first. Usage: npm run field-table -- <folder of CRDs> <version>
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { FieldEntry } from '../src/argocd/field-entry';
import { Field, itemType, specType, Type } from '../src/argocd/field-table';
import { VERSIONS } from '../src/argocd/fields.generated';

const OUTPUT = path.join(__dirname, '../src/argocd/fields.generated.ts');

/** The structs by name. Equal structs are stored once, under the first path at which they were met. */
const structs = new Map<string, Record<string, FieldEntry>>();
const nameByContent = new Map<string, string>();

function typeName(schema: any, at: string, known: Type | undefined, version: string): string {
  if (schema['x-kubernetes-int-or-string']) return 'int-or-string';
  if (schema['x-kubernetes-preserve-unknown-fields']) return schema.type ?? 'any';
  if (schema.items) return `[]${typeName(schema.items, at, known && itemType(known), version)}`;
  if (schema.additionalProperties) {
    return `{}${typeName(schema.additionalProperties, at, known && itemType(known), version)}`;
  }
  if (!schema.properties) return schema.type;

  const fields: Record<string, FieldEntry> = {};
  for (const [name, child] of Object.entries<any>(schema.properties)) {
    const before: Field | undefined = known?.kind === 'struct' ? known.fields.get(name) : undefined;
    fields[name] = {
      type: typeName(child, `${at}.${name}`, before?.type, version),
      required: schema.required?.includes(name) || undefined,
      // Below a new field, only that field carries the version.
      since: before ? before.since : known && version,
      oneOf: child.enum,
      maxLength: child.maxLength,
    };
  }
  const content = JSON.stringify(fields);
  if (!nameByContent.has(content)) {
    nameByContent.set(content, at);
    structs.set(at, fields);
  }
  return nameByContent.get(content)!;
}

const [folder, version] = process.argv.slice(2);
if (!folder || !/^\d+\.\d+$/.test(version ?? '')) {
  throw new Error('usage: npm run field-table -- <folder of CRDs> <version, such as 3.6>');
}

for (const file of ['application', 'appproject', 'applicationset']) {
  const { spec } = parse(fs.readFileSync(path.join(folder, `${file}-crd.yaml`), 'utf8'));
  typeName(
    spec.versions[0].schema.openAPIV3Schema.properties.spec,
    spec.names.kind,
    specType(spec.names.kind),
    version,
  );
}

const body = [...structs]
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .flatMap(([name, fields]) => [
    `  "${name}": {`,
    ...Object.entries(fields).map(([field, entry]) => `    "${field}": ${JSON.stringify(entry)},`),
    '  },',
  ]);
fs.writeFileSync(
  OUTPUT,
  [
    '// Generated from the CRDs of Argo CD by `npm run field-table`. Do not edit.',
    "import { FieldEntry } from './field-entry';",
    '',
    `export const VERSIONS: string[] = ${JSON.stringify([...new Set([...VERSIONS, version])])};`,
    '',
    'export const STRUCTS: Record<string, Record<string, FieldEntry>> = {',
    ...body,
    '};',
    '',
  ].join('\n'),
);
