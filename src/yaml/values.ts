// Any YAML text as plain values: Helm values, a set's templatePatch, or rendered manifests.
import { checkSize } from './files';
import { lexemes } from './lexemes';
import { lineAt, Node, nodeAt, plainValue } from './node';
import { Parser } from './parse';
import { attempt, InvalidYaml, ReadError } from './read-error';
import { Chunk, split } from './split';
import { Finding } from '../findings/finding';
import { Path, Tree, Value } from '../values/value';

/** Helm and kubectl end a line at these too, and our parser does not. */
const UNICODE_LINE_BREAK = /[\u2028\u2029]/;
/** Helm and kubectl end the name of an anchor or an alias at these characters, and our parser does not. */
const ANCHOR_WITH_PUNCTUATION = /[&*][\w-]{1,200}[?:%@`]/;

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
  const parser = new Parser({ strict: false });
  let inFirstDocument = true;
  const error = attempt(() => {
    checkSize(Buffer.byteLength(text));
    for (const chunk of split(text)) {
      inFirstDocument &&= !startsLaterDocument(chunk, text, documents);
      const root = parser.parse(chunk);
      if (root instanceof ReadError) throw root;
      if (root.value !== null) documents.push(plainValue(root));
    }
  });
  if (!(error instanceof ReadError)) return { documents, invalid: false };
  // Older versions of Helm read only the first document.
  const invalid =
    error instanceof InvalidYaml &&
    inFirstDocument &&
    !UNICODE_LINE_BREAK.test(text) &&
    !ANCHOR_WITH_PUNCTUATION.test(text);
  return { documents, error: error.toFinding(name), errorLine: error.line, invalid };
}

/** The documents of a text with their lines and anchors, or nothing if it cannot be read. */
export function parseNodes(text: string): Node[] | undefined {
  const parser = new Parser({ strict: false });
  const roots = attempt(() => split(text).map((chunk) => parser.parse(chunk)));
  const isRead = !(roots instanceof ReadError) && roots.every((root): root is Node => !(root instanceof ReadError));
  return isRead ? roots.filter(({ value }) => value !== null) : undefined;
}

/** The line of a field in the last document that has its first key. Nothing, if none has. */
function lineInText(text: string, path: Path): number | undefined {
  const root = parseNodes(text)
    ?.filter((one) => nodeAt(one, path[0]))
    .at(-1);
  return root && lineAt(root, path);
}

/** Like `lineAt`, but the path may go on into a block of YAML text, such as `helm.values`. */
export function lineThroughText(root: Node, path: Path): number {
  for (let depth = 1; depth < path.length; depth++) {
    const { value, textLine } = nodeAt(root, ...path.slice(0, depth)) ?? {};
    const line = textLine && lineInText(value as string, path.slice(depth));
    if (line) return textLine + line - 1;
  }
  return lineAt(root, path);
}

/**
 * The text as an object, if that loses nothing but layout. It must be one map that is not empty, without comments,
 * anchors, tags, repeated keys, and numbers or booleans in an unusual spelling, such as `1.10` or `yes`.
 */
export function parseIfPlain(text: string): Tree | undefined {
  const root = attempt(() => {
    const chunks = split(text);
    return chunks.length === 1 && !hasSpecialSyntax(chunks[0].text)
      ? new Parser({ strict: true }).parse(chunks[0])
      : undefined;
  });
  if (!root || root instanceof ReadError || !(root.value instanceof Map) || root.value.size === 0) return undefined;
  // Versions of Helm disagree on whether a block of text ends in a line break if the whole text does not.
  const unclearEnd = !text.endsWith('\n') && /(?:^|\s)[|>][-+\d]*\s*$/m.test(text);
  return isWrittenCanonically(root) && !unclearEnd && !UNICODE_LINE_BREAK.test(text)
    ? (plainValue(root) as Tree)
    : undefined;
}

/**
 * Whether the text has a comment, an anchor or a tag, or something that Helm may refuse: a tab, a "?" key, quotes over
 * several lines, or an unquoted "?" or ":" inside brackets.
 */
function hasSpecialSyntax(text: string): boolean {
  let brackets = 0;
  for (const { text: lexeme, type } of lexemes(text)) {
    const isUnquoted = type === 'plain' || type === 'block';
    if (isUnquoted ? brackets > 0 && /^:|\?/.test(lexeme) : /^[#&!?]|^["'].*\n/.test(lexeme)) return true;
    if (type === 'flow-map-start' || type === 'flow-seq-start') brackets++;
    if (type === 'flow-map-end' || type === 'flow-seq-end') brackets--;
  }
  return text.includes('\t');
}

function isWrittenCanonically({ value, written, notes }: Node): boolean {
  if (notes || (written !== undefined && written !== String(value))) return false;
  return typeof value !== 'object' || value === null || [...value.values()].every(isWrittenCanonically);
}

function startsLaterDocument({ line }: Chunk, text: string, before: Value[]): boolean {
  return before.length > 0 || text.split(/\r\n?|\n/, line - 1).some((above) => !/^\s*(?:#|$)/.test(above));
}
