// Any YAML text as plain values: Helm values, a set's templatePatch, or rendered manifests.
import { checkSize } from './files';
import { plainValue } from './node';
import { ALIAS_ALLOWANCE, parse } from './parse';
import { attempt, InvalidYaml, ReadError } from './read-error';
import { scan } from './scan';
import { Chunk, split } from './split';
import { Finding } from '../manifest/finding';
import { Value } from '../manifest/value';

/** Helm and kubectl end a line at these too, and our parser does not. */
const UNICODE_LINE_BREAK = /[\u2028\u2029]/;

export interface ParsedYaml {
  /** The documents that are neither empty nor null, up to the error if there is one. A number that JSON cannot hold stays text. */
  readonly documents: Value[];
  /** Why the reading stopped. It quotes none of the text. */
  readonly error?: Finding;
  /** The line of that error, if it has one. */
  readonly errorLine?: number;
  /** Whether every version of Helm refuses the text. An `error` without this may be a limit of this reader. */
  readonly invalid: boolean;
}

/** Reads text as kubectl and Helm do. `name` stands for it in the error's location. */
export function parseYaml(text: string, name = 'yaml'): ParsedYaml {
  const documents: Value[] = [];
  let allowance = ALIAS_ALLOWANCE;
  let inFirstDocument = true;
  const error = attempt(() => {
    checkSize(Buffer.byteLength(text));
    for (const chunk of split(text)) {
      inFirstDocument &&= !startsLaterDocument(chunk, text, documents);
      const { root, aliased } = parse(scan(chunk, { strict: false }), false, allowance);
      allowance -= aliased;
      if (root.value !== null) documents.push(plainValue(root));
    }
  });
  if (!(error instanceof ReadError)) return { documents, invalid: false };
  // Older versions of Helm read only the first document.
  const invalid = error instanceof InvalidYaml && inFirstDocument && !UNICODE_LINE_BREAK.test(text);
  return { documents, error: error.toFinding(name), errorLine: error.line, invalid };
}

function startsLaterDocument({ line }: Chunk, text: string, before: Value[]): boolean {
  return before.length > 0 || text.split(/\r\n?|\n/, line - 1).some((above) => !/^\s*(?:#|$)/.test(above));
}
