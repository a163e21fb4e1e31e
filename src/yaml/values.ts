// Any YAML text as plain values: Helm values, a set's templatePatch, or rendered manifests.
import { checkSize } from './files';
import { lexemes, SCALAR } from './lexemes';
import { Node, plainValue } from './node';
import { ALIAS_ALLOWANCE, parse } from './parse';
import { attempt, InvalidYaml, ReadError } from './read-error';
import { scan } from './scan';
import { Chunk, split } from './split';
import { Finding } from '../findings/finding';
import { Tree, Value } from '../values/value';

/** Helm and kubectl end a line at these too, and our parser does not. */
const UNICODE_LINE_BREAK = /[\u2028\u2029]/;
/** They also end the name of an anchor or an alias at these characters. */
const ODD_ANCHOR = /[&*][\w-]{1,200}[?:%@`]/;

export interface ParsedYaml {
  /**
   * The documents that are neither empty nor null, up to the error if there is one. A number that JSON cannot hold
   * stays text.
   */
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
  const invalid =
    error instanceof InvalidYaml && inFirstDocument && !UNICODE_LINE_BREAK.test(text) && !ODD_ANCHOR.test(text);
  return { documents, error: error.toFinding(name), errorLine: error.line, invalid };
}

/**
 * The text as an object, if that loses nothing but layout. It must be one map that is not empty, without comments,
 * anchors, tags, repeated keys, and numbers or booleans in an unusual spelling, such as `1.10` or `yes`.
 */
export function parseIfPlain(text: string): Tree | undefined {
  const root = attempt(() => {
    const chunks = split(text);
    return chunks.length === 1 && !hasMarks(chunks[0].text)
      ? parse(scan(chunks[0], { strict: true }), false, 0).root
      : undefined;
  });
  if (!root || root instanceof ReadError || !(root.value instanceof Map) || root.value.size === 0) return undefined;
  // Versions of Helm disagree on whether a block of text ends in a line break if the whole text does not.
  const unclearEnd = !text.endsWith('\n') && /(?:^|\s)[|>][-+\d]*\s*$/m.test(text);
  return isPlain(root) && !unclearEnd && !UNICODE_LINE_BREAK.test(text) ? (plainValue(root) as Tree) : undefined;
}

/**
 * Whether the text has a comment, an anchor or a tag, or something that Helm may refuse: a tab, a "?" key, quotes over
 * several lines, or an unquoted "?" or ":" inside brackets.
 */
function hasMarks(text: string): boolean {
  let previous = '';
  let brackets = 0;
  for (const lexeme of lexemes(text)) {
    if (previous === SCALAR ? brackets > 0 && /^:|\?/.test(lexeme) : /^[#&!?]|^["'].*\n/.test(lexeme)) return true;
    if (previous !== SCALAR) brackets += Number(/^[[{]$/.test(lexeme)) - Number(/^[\]}]$/.test(lexeme));
    previous = lexeme;
  }
  return text.includes('\t');
}

function isPlain({ value, written, notes }: Node): boolean {
  if (notes || (written !== undefined && written !== String(value))) return false;
  return typeof value !== 'object' || value === null || [...value.values()].every(isPlain);
}

function startsLaterDocument({ line }: Chunk, text: string, before: Value[]): boolean {
  return before.length > 0 || text.split(/\r\n?|\n/, line - 1).some((above) => !/^\s*(?:#|$)/.test(above));
}
