// Turns an error of the `yaml` package into one of ours, and decides whether the parser of kubectl and Helm would fail
// too.
import * as yaml from 'yaml';
import { InvalidYaml, ReadError } from './read-error';
import { INCLUDE_RULES } from './rules';
import { Chunk } from './split';
import { templateErrorAtLine } from './templates';

type Explanation = [problem: string, fix: string];

/** The package's own messages are never shown, because some quote the source, which may be a secret. */
const EXPLANATIONS: Partial<Record<yaml.ErrorCode, Explanation>> = {
  TAB_AS_INDENT: ['a line is indented with a tab', 'indent with spaces'],
  BAD_DQ_ESCAPE: ['a backslash starts no escape sequence', 'double the backslash, or use single quotes'],
  BAD_SCALAR_START: ['a value starts with a reserved character', 'quote the value'],
  BAD_ALIAS: ['an anchor or an alias has no valid name', 'quote a value that starts with "*" or "&"'],
  TAG_RESOLVE_FAILED: ['a tag is not valid', 'quote a value that starts with "!"'],
  BLOCK_AS_IMPLICIT_KEY: [
    'a map starts in the middle of a line',
    'check the indentation of this line and the next, and quote a value that holds ": "',
  ],
  MULTILINE_IMPLICIT_KEY: [
    'a key spans several lines',
    'check the indentation, and that each key ends in a colon and a space',
  ],
};
const OTHER: Explanation = [
  'a line does not fit the lines around it',
  'check the indentation, quotes and brackets up to here',
];

/** Errors about text that kubectl and Helm may accept, against the YAML standard. */
const TOLERATED = /sufficiently indented|Missing closing|must be separated|not allowed within flow|Not a YAML token/;

/** The first syntax error of a document, if it has one. `rootOffset` is where its top map or list starts. */
export function syntaxError(
  documents: yaml.Document.Parsed[],
  chunk: Chunk,
  lineOf: (offset: number) => number,
  rootOffset: number | undefined,
): ReadError | undefined {
  const errors = documents.flatMap((document) => document.errors);
  if (errors.length === 0) return undefined;
  const error = errors.reduce((first, next) => (next.pos[0] < first.pos[0] ? next : first));
  const line = lineOf(Math.max(0, error.pos[0]));
  const unclosed = unclosedMark(error, chunk.text);
  const [cause, advice] = unclosed
    ? [`a closing ${unclosed} is missing`, 'close what was opened']
    : (EXPLANATIONS[error.code] ?? OTHER);
  const { rule, problem, fix } = templateErrorAtLine(chunk, line) ?? {
    rule: INCLUDE_RULES.syntax,
    problem: `this is not valid YAML: ${cause}`,
    fix: advice,
  };
  const certain = rootOffset !== undefined && (unclosed || helmFails(error, chunk.text, rootOffset));
  return certain ? new InvalidYaml(rule, problem, fix, line) : new ReadError(rule, problem, fix, line);
}

/** The quote or bracket that the error asks for, if the rest of the text has none. */
function unclosedMark({ message, pos: [offset] }: yaml.YAMLError, text: string): string | undefined {
  const mark = /(?:closing |end with a )(["'\]}])/.exec(message)?.[1];
  return mark && !text.includes(mark, offset) ? mark : undefined;
}

/** `root` is the offset of the document's top map or list. */
function helmFails({ code, message, pos: [offset] }: yaml.YAMLError, text: string, root: number): boolean {
  const start = text.lastIndexOf('\n', offset - 1) + 1;
  const [line] = text.slice(start).split('\n', 1);
  // The `yaml` package wrongly refuses a comment between a key and its text that is indented less than the text.
  const afterComment = /^\s*#/.test(text.slice(0, start).trimEnd().split('\n').at(-1)!);
  if (code === 'MULTILINE_IMPLICIT_KEY' && afterComment && !line.includes(':')) return false;
  // Helm stops reading where the top map ends, and lets the "|" or ">" of a block of text have any indentation.
  const afterRoot = '{['.includes(text[root]) || line.search(/[^ ]/) < root - text.lastIndexOf('\n', root) - 1;
  return !TOLERATED.test(message) && !afterRoot && !/^ *[|>]/.test(line);
}
