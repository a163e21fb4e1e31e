// The `yaml` package's lexer keeps to YAML 1.2, and kubectl's is more lenient. This gives the parser what kubectl would
// have seen.
import * as yaml from 'yaml';
import { endOfQuoted } from './split';

/** Marks of the lexer, which stand for no text. */
export const DOCUMENT = '\x02';
export const FLOW_ERROR = '\x18';
export const SCALAR = '\x1f';

/**
 * The lexemes of one document. kubectl lets the lines of a quoted string and of a `[...]` or `{...}` have any
 * indentation, so each of those is lexed apart from the block that holds it.
 */
export function* lexemes(text: string): Generator<string> {
  let lexer = lex(text, 0);
  let offset = 0;
  let previous = '';
  let started = false;
  let endOfLine = -1;

  for (let next = lexer.next(); !next.done; next = lexer.next()) {
    const lexeme = next.value;
    const start = offset;
    const literal = previous === SCALAR;
    previous = lexeme;

    if (lexeme === DOCUMENT) {
      if (!started) yield lexeme;
      started = true;
    } else if (!literal && (lexeme[0] === '"' || lexeme[0] === "'")) {
      offset = endOfQuoted(text, start) ?? start + lexeme.length;
      yield text.slice(start, offset);
      if (offset !== start + lexeme.length) lexer = lex(text, offset);
    } else if (!literal && (lexeme === '[' || lexeme === '{') && start > endOfLine) {
      endOfLine = text.indexOf('\n', start);
      for (const inner of flow(text, start)) {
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

export function lengthOf(lexeme: string): number {
  return lexeme === SCALAR || lexeme === DOCUMENT || lexeme === FLOW_ERROR ? 0 : lexeme.length;
}

function lex(text: string, start: number): Generator<string, void> {
  return new yaml.Lexer().lex(text.slice(start));
}

function* flow(text: string, start: number): Generator<string> {
  let depth = 0;
  for (const lexeme of lex(text, start)) {
    if (lexeme === DOCUMENT) continue;
    yield lexeme;
    if (lexeme === '[' || lexeme === '{') depth++;
    else if (lexeme === FLOW_ERROR || ((lexeme === ']' || lexeme === '}') && --depth === 0)) return;
  }
}
