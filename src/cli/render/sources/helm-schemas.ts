// Helm loads whatever a chart's values.schema.json refers to: a URL, or any file of this machine.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Value } from '../../../values/value';
import { decode } from '../../../yaml/files';
import { mapLeaves, textAt } from '../data';
import { Checkout } from '../files';

const SCHEMA = 'values.schema.json';
const REFERENCE_KEYS = ['$ref', '$dynamicRef', '$recursiveRef', '$schema'];
/** Helm has these built in. */
const STANDARD_SCHEMA = /^https?:\/\/json-schema\.org\/(draft[\w/-]*\/)?schema(#|$)/;

/** Helm's own limit on the size of an unpacked chart. */
const MAX_UNPACKED_MB = 100;
const TAR_BLOCK = 512;

/**
 * The URLs that Helm would fetch for the schemas among these files, those in packed sub-charts included. Throws if a
 * schema refers to a file.
 */
export function checkSchemas(checkout: Checkout, files: string[]): string[] {
  let allowance = MAX_UNPACKED_MB * 2 ** 20;

  function check(name: string, read: () => Buffer): string[] {
    if (path.posix.basename(name) === SCHEMA) return urlsInSchema(name, decode(read()).text);
    if (!/(^|\/)charts\/[^/]*\.tgz$/.test(name)) return [];
    let tar: Buffer;
    try {
      tar = gunzipSync(read(), { maxOutputLength: allowance });
    } catch {
      throw new Error(`${name} is no packed chart, or takes its chart past the limit of ${MAX_UNPACKED_MB} MB`);
    }
    allowance -= tar.length;
    return filesInTar(name, tar).flatMap(([inner, content]) => check(`${name}/${inner}`, () => content));
  }
  return files.flatMap((file) => check(checkout.nameOf(file), () => fs.readFileSync(file)));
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

/** The names and contents of the entries of a tar archive. */
function filesInTar(archive: string, tar: Buffer): [name: string, content: Buffer][] {
  const files: [string, Buffer][] = [];
  let longName: string | undefined;
  for (let offset = 0; tar.subarray(offset, offset + TAR_BLOCK).some(Boolean);) {
    const field = (start: number, length: number): string =>
      tar.toString('utf8', offset + start, offset + start + length).split('\0')[0];
    const [type, size] = [field(156, 1), parseInt(field(124, 12), 8)];
    const content = tar.subarray(offset + TAR_BLOCK, offset + TAR_BLOCK + size);
    // Helm and this reader would disagree on where the next entry starts.
    const hasOddSize = type === 'x' ? /^\d+ size=/m.test(content.toString()) : /[1-6]/.test(type) && size > 0;
    if (!(size >= 0) || hasOddSize) throw new Error(`${archive} is no packed chart`);

    // The PAX and GNU formats give a long name in an entry of its own, before the file's.
    if (type === 'x') {
      longName = [...content.toString().matchAll(/^\d+ path=(.*)$/gm)].at(-1)?.[1];
    } else if (type === 'L') {
      longName = content.toString().split('\0')[0];
    } else if (type !== 'K') {
      const name = longName ?? `${field(345, 155)}/${field(0, 100)}`;
      files.push([path.posix.join('.', name.replaceAll('\\', '/')), content]);
      longName = undefined;
    }
    offset += TAR_BLOCK * (1 + Math.ceil(size / TAR_BLOCK));
  }
  return files;
}
