// Helm loads whatever a chart's values.schema.json refers to: a URL, or any file of this machine.
import * as path from 'node:path';
import { readChartFiles } from './chart-files';
import { Value } from '../../../values/value';
import { mapLeaves, textAt } from '../data';
import { Checkout } from '../files';

const SCHEMA = 'values.schema.json';
const REFERENCE_KEYS = ['$ref', '$dynamicRef', '$recursiveRef', '$schema'];
/** Helm has these built in. */
const STANDARD_SCHEMA = /^https?:\/\/json-schema\.org\/(draft[\w/-]*\/)?schema(#|$)/;

/**
 * The URLs that Helm would fetch for the schemas among these files, those in packed sub-charts included. Throws if a
 * schema refers to a file.
 */
export function checkSchemas(checkout: Checkout, files: string[]): string[] {
  const isSchema = (name: string): boolean => path.posix.basename(name) === SCHEMA;
  return readChartFiles(checkout, files, isSchema).flatMap(([name, text]) => urlsInSchema(name, text));
}

function urlsInSchema(name: string, text: string): string[] {
  let schema: Value;
  try {
    schema = JSON.parse(text);
  } catch {
    // Helm reports this by itself, but Helm 3 reads a schema that is followed by other text.
    if (!/[$\\]/.test(text)) return [];
    throw new Error(`${name} is not valid JSON`);
  }
  const references: string[] = [];
  const ids: string[] = [];
  mapLeaves(schema, (leaf, at) => {
    const key = String(at.at(-1));
    if (typeof leaf === 'string' && REFERENCE_KEYS.includes(key)) references.push(leaf);
    if (typeof leaf === 'string' && (key === '$id' || key === 'id')) ids.push(leaf);
    return leaf;
  });

  // A relative reference names a file, unless the schema's `$id` is a URL. Draft 4 has no `$id`, and up to draft 7 it
  // is ignored beside a `$ref`.
  const isBaseUrl =
    /^https?:\/\//.test(textAt(schema, '$id')) &&
    !textAt(schema, '$ref') &&
    !textAt(schema, '$schema').includes('draft-04') &&
    !ids.some((id) => /^file:/i.test(id));
  return references
    .filter((reference) => !/^(#|$|urn:|values\.schema\.json(#|$))/.test(reference) && !STANDARD_SCHEMA.test(reference))
    .map((reference) => {
      if (/^https?:\/\//i.test(reference)) return reference;
      if (isBaseUrl && !reference.includes(':')) return new URL(reference, textAt(schema, '$id')).href;
      throw new Error(`${name} refers to a file outside its chart`);
    });
}
