// The `yaml` package's lexer keeps to YAML 1.2, and kubectl's is more lenient. This gives the parser what kubectl would
// have seen.
import * as yaml from 'yaml';
import { endOfQuoted } from './split';

const { DOCUMENT, FLOW_END, SCALAR } = yaml.CST;

/** One unit of the lexer's output. */
export interface Lexeme {
  readonly text: string;
  /** The package's name for it, or `plain` for an unquoted scalar's text and `block` for that after `|` or `>`. */
  readonly type: yaml.CST.TokenType | 'plain' | 'block' | 'invalid';
  readonly offset: number;
  /** Zero for the lexer's own markers, which stand for no text. */
  readonly length: number;
  /** Whether only white space stands before it on its line. */
  readonly startsLine: boolean;
}

/** The lexemes of one document. */
export function* lexemes(document: string): Generator<Lexeme> {
  let offset = 0;
  let startsLine = true;
  let previous: Lexeme['type'] | undefined;
  let scalarType: 'plain' | 'block' = 'plain';
  for (const text of lexLeniently(document)) {
    const type: Lexeme['type'] = previous === 'scalar' ? scalarType : (yaml.CST.tokenType(text) ?? 'invalid');
    const length = lengthOf(text);
    yield { text, type, offset, length, startsLine };
    if (type === 'block-scalar-header') scalarType = 'block';
    else if (type === 'block') scalarType = 'plain';
    if (length && type !== 'space') startsLine = text.endsWith('\n');
    offset += length;
    previous = type;
  }
}

/**
 * kubectl lets the lines of a quoted string and of a `[...]` or `{...}` have any indentation, so each of those is lexed
 * apart from the block that holds it.
 */
function* lexLeniently(text: string): Generator<string> {
  let lexer = lex(text, 0);
  let offset = 0;
  let previous = '';
  let started = false;
  let endOfLine = -1;

  for (let next = lexer.next(); !next.done; next = lexer.next()) {
    const lexeme = next.value;
    const start = offset;
    const isScalarText = previous === SCALAR;
    previous = lexeme;

    if (lexeme === DOCUMENT) {
      if (!started) yield lexeme;
      started = true;
    } else if (!isScalarText && (lexeme[0] === '"' || lexeme[0] === "'")) {
      offset = endOfQuoted(text, start) ?? start + lexeme.length;
      yield text.slice(start, offset);
      if (offset !== start + lexeme.length) lexer = lex(text, offset);
    } else if (!isScalarText && (lexeme === '[' || lexeme === '{') && start > endOfLine) {
      endOfLine = text.indexOf('\n', start);
      for (const inner of lexBrackets(text, start)) {
        offset += lengthOf(inner);
        yield inner;
      }
      lexer = lex(text, offset);
    } else {
      offset += lengthOf(lexeme);
      yield lexeme;
    }
  }
}

function lengthOf(lexeme: string): number {
  return lexeme === SCALAR || lexeme === DOCUMENT || lexeme === FLOW_END ? 0 : lexeme.length;
}

function lex(text: string, start: number): Generator<string, void> {
  return new yaml.Lexer().lex(text.slice(start));
}

function* lexBrackets(text: string, start: number): Generator<string> {
  let depth = 0;
  for (const lexeme of lex(text, start)) {
    if (lexeme === DOCUMENT) continue;
    yield lexeme;
    if (lexeme === '[' || lexeme === '{') depth++;
    else if (lexeme === FLOW_END || ((lexeme === ']' || lexeme === '}') && --depth === 0)) return;
  }
}
