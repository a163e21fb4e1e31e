// Turns an error of the `yaml` package into one of ours, and decides whether the parser of kubectl and Helm would fail too.
import * as yaml from 'yaml';
import { InvalidYaml, ReadError } from './read-error';
import { INCLUDE_RULES } from './rules';
import { Chunk } from './split';
import { templateBehind } from './templates';

const FIXES: Partial<Record<yaml.ErrorCode, string>> = {
  TAB_AS_INDENT: 'indent with spaces',
  BAD_DQ_ESCAPE: 'double the backslash, or use single quotes',
  BAD_SCALAR_START: 'quote the value',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation of this line and the next, and quote a value that holds ": "',
  MULTILINE_IMPLICIT_KEY: 'check the indentation, and that each key ends in a colon and a space',
};

/** Errors about text that kubectl and Helm may accept, against the YAML standard. */
const TOLERATED = /sufficiently indented|Missing closing|must be separated|not allowed within flow|Not a YAML token/;

/** The first syntax error of a document, if it has one. */
export function syntaxError(documents: yaml.Document.Parsed[], chunk: Chunk, lineOf: (offset: number) => number): ReadError | undefined {
  const errors = documents.flatMap((document) => document.errors);
  if (errors.length === 0) return undefined;
  const error = errors.reduce((first, next) => (next.pos[0] < first.pos[0] ? next : first));
  const line = lineOf(error.pos[0]);
  const { rule, problem, fix } = templateBehind(chunk, line) ?? {
    rule: INCLUDE_RULES.syntax,
    problem: `this is not valid YAML: ${withoutSource(error.message)}`,
    fix: FIXES[error.code] ?? 'check the indentation, quotes and brackets up to here',
  };
  const { contents } = documents[0];
  const certain = yaml.isCollection(contents) && helmFails(error, chunk.text, contents.range[0]);
  return certain ? new InvalidYaml(rule, problem, fix, line) : new ReadError(rule, problem, fix, line);
}

/** Some messages end in a piece of the source, which may be a secret. */
function withoutSource(message: string): string {
  return message.replace(/: .*/s, '').replace(/^./, (first) => first.toLowerCase());
}

/** `root` is the offset of the document's top map or list. */
function helmFails({ code, message, pos: [offset] }: yaml.YAMLError, text: string, root: number): boolean {
  const closer = /(?:closing |end with a )(["'\]}])/.exec(message)?.[1];
  if (closer && !text.includes(closer, offset)) return true;
  const start = text.lastIndexOf('\n', offset - 1) + 1;
  const [line] = text.slice(start).split('\n', 1);
  // The `yaml` package trips over a comment between a key and its text that is indented less than the text.
  const afterComment = /^\s*#/.test(text.slice(0, start).trimEnd().split('\n').at(-1)!);
  if (code === 'MULTILINE_IMPLICIT_KEY' && afterComment && !line.includes(':')) return false;
  // Helm stops reading where the top map ends, and lets the "|" or ">" of a block of text have any indentation.
  const afterRoot = '{['.includes(text[root]) || line.search(/[^ ]/) < root - text.lastIndexOf('\n', root) - 1;
  return !TOLERATED.test(message) && !afterRoot && !/^ *[|>]/.test(line);
}
