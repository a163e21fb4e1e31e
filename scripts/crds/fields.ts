import { Schema } from './read';
import { FieldEntry } from '../../src/argocd/field-entry';
import { Field, itemType, specType, Type } from '../../src/argocd/field-table';
import { VERSIONS } from '../../src/argocd/fields.generated';

/** The text of fields.generated.ts. A field that the current table lacks gets `version` as its first. */
export function fieldsFile(schemas: Map<string, Schema>, version: string): string {
  // Equal structs are stored once, under the first path at which they were met.
  const structs = new Map<string, Record<string, FieldEntry>>();
  const nameByContent = new Map<string, string>();

  function typeName(schema: Schema, at: string, known: Type | undefined): string {
    if (schema['x-kubernetes-int-or-string']) return 'int-or-string';
    if (schema['x-kubernetes-preserve-unknown-fields']) return schema.type ?? 'any';
    if (schema.items) return `[]${typeName(schema.items, at, known && itemType(known))}`;
    if (schema.additionalProperties) return `{}${typeName(schema.additionalProperties, at, known && itemType(known))}`;
    if (!schema.properties) return schema.type!;

    const fields: Record<string, FieldEntry> = {};
    for (const [name, child] of Object.entries(schema.properties)) {
      const before: Field | undefined = known?.kind === 'struct' ? known.fields.get(name) : undefined;
      fields[name] = {
        type: typeName(child, `${at}.${name}`, before?.type),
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

  for (const [kind, schema] of schemas) typeName(schema.properties!.spec, kind, specType(kind));

  const body = [...structs]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, fields]) => [
      `  "${name}": {`,
      ...Object.entries(fields).map(([field, entry]) => `    "${field}": ${JSON.stringify(entry)},`),
      '  },',
    ]);
  return [
    '// Generated from the CRDs of Argo CD by `npm run field-table`. Do not edit.',
    "import { FieldEntry } from './field-entry';",
    '',
    `export const VERSIONS: string[] = ${JSON.stringify([...new Set([...VERSIONS, version])])};`,
    '',
    'export const STRUCTS: Record<string, Record<string, FieldEntry>> = {',
    ...body,
    '};',
    '',
  ].join('\n');
}
