// Turns the text of one document into nodes. It feeds the `yaml` package's parser one lexeme at a time, so that input
// past a limit is refused before it has taken much time or memory.
import * as yaml from 'yaml';
import { checkAfterEnd, checkInBrackets, checkNotTemplateOrPasted } from './lexeme-checks';
import { Lexeme, lexemes } from './lexemes';
import { Node } from './node';
import { ALIAS_ALLOWANCE, NodeBuilder } from './node-builder';
import { attempt, ReadError, tooDeep } from './read-error';
import { INCLUDE_RULES } from './rules';
import { Chunk, lineAtOffset } from './split';
import { syntaxError } from './syntax-errors';
import { MAX_DEPTH } from '../values/value';

/** The most lexemes of one object. The largest object that Kubernetes stores has about a third as many. */
const MAX_LEXEMES = 1_000_000;

/** The failsafe schema leaves every scalar as text. */
const OPTIONS = {
  schema: 'failsafe',
  resolveKnownTags: false,
  merge: false,
  uniqueKeys: false,
  keepSourceTokens: true,
} as const;

/** Parses the documents of one input, which share the limit on aliases. */
export class Parser {
  private aliasAllowance = ALIAS_ALLOWANCE;

  /** `strict` also refuses what kubectl would read, but what shows that a file is a template or was damaged. */
  constructor(private readonly options: { readonly strict: boolean }) {}

  /** The document's root, or the error in it. An error that makes the whole file unusable is thrown. */
  public parse(chunk: Chunk, hasInvalidUtf8 = false): Node | ReadError {
    const lines = new yaml.LineCounter();
    lines.addNewLine(0);
    const lineOf = (offset: number): number => chunk.line + lines.linePos(offset).line - 1;
    const builder = new NodeBuilder(lineOf, hasInvalidUtf8, this.aliasAllowance);
    let firstError: ReadError | undefined;

    const tokens = this.tokensOf(chunk, lines, ({ token, depth, rootOffset }) => {
      const documents = compose([{ type: 'document', offset: token.offset, start: [], value: token }]);
      const item =
        syntaxError(documents, chunk, lineOf, rootOffset) ??
        attempt(() => builder.read(documents[0].contents, lineOf(token.offset), depth));
      if (item instanceof ReadError) firstError ??= item;
      else builder.builtItems.set(token, item);
      // The tree keeps an empty scalar where the item ended.
      Object.assign(token, { type: 'scalar', offset: documents[0].range[1], source: '', items: undefined, end: [] });
    });

    const documents = compose(tokens);
    const { contents } = documents[0];
    const error = syntaxError(documents, chunk, lineOf, yaml.isCollection(contents) ? contents.range[0] : undefined);
    if (firstError && (!error || firstError.line! <= error.line!)) return firstError;
    const root = error ?? attempt(() => builder.read(contents, chunk.line, 0));
    if (!(root instanceof ReadError)) this.aliasAllowance -= builder.aliased;
    return root;
  }

  /**
   * The syntax tree of a document. That takes hundreds of bytes for each word, and `kubectl get -o yaml` prints all
   * objects as one list. So `onItem` gets each item of such a list once it is complete, to free its part of the tree.
   */
  private tokensOf(chunk: Chunk, lines: yaml.LineCounter, onItem: (item: ListItem) => void): yaml.CST.Token[] {
    const { strict } = this.options;
    const parser = new yaml.Parser(lines.addNewLine);
    const tokens: yaml.CST.Token[] = [];
    let count = 0;
    let hasEnded = false;
    let hasAnchors = false;

    for (const lexeme of lexemes(chunk.text)) {
      if (hasEnded) checkAfterEnd(lexeme, chunk);
      if (strict) checkNotTemplateOrPasted(lexeme, chunk);
      if (isInBrackets(parser.stack)) checkInBrackets(lexeme, chunk);
      hasEnded ||= lexeme.type === 'doc-end';
      if (hasEnded && !strict) break;
      // An alias may reach from one item into another, so items are then built in order with the rest.
      hasAnchors ||= lexeme.type === 'anchor';

      const item = hasAnchors ? undefined : openListItem(parser.stack);
      for (const text of asStandardYaml(lexeme, chunk)) tokens.push(...parser.next(text));
      if (item && parser.stack[item.depth + 1] !== item.token) {
        onItem(item);
        count = 0;
      }

      // Beside the open lists and maps, the stack holds the document and at most one scalar.
      if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep(lineAtOffset(chunk, lexeme.offset));
      if (lexeme.length && ++count > MAX_LEXEMES) throw tooLarge(lineAtOffset(chunk, lexeme.offset));
    }
    return [...tokens, ...parser.end()].filter((token) => !isDirective(token));
  }
}

function compose(tokens: yaml.CST.Token[]): yaml.Document.Parsed[] {
  return [...new yaml.Composer(OPTIONS).compose(tokens, true)];
}

/** A map in a list. */
interface ListItem {
  readonly token: yaml.CST.Token;
  /** The number of lists and maps around it. */
  readonly depth: number;
  /** Where the outermost of those starts. */
  readonly rootOffset: number;
}

/** The map that the parser is in, if it is an item of a list that is the document or one of its top-level values. */
function openListItem(stack: yaml.CST.Token[]): ListItem | undefined {
  const depth = isList(stack[1]) ? 1 : 2;
  const [list, token] = [stack[depth], stack[depth + 1]];
  if (!token || !isList(list)) return undefined;
  const isMap = token.type === 'block-map' ? list.type === 'block-seq' : opensWith('{', token);
  return isMap ? { token, depth, rootOffset: stack[1].offset } : undefined;
}

function isList(token: yaml.CST.Token | undefined): boolean {
  return token?.type === 'block-seq' || opensWith('[', token);
}

function opensWith(bracket: string, token: yaml.CST.Token | undefined): boolean {
  return token?.type === 'flow-collection' && token.start.source === bracket;
}

function isInBrackets(stack: yaml.CST.Token[]): boolean {
  return stack.some((token) => token.type === 'flow-collection' && token.end.length === 0);
}

/** kubectl needs no space between a quote or a bracket and a comment, and knows the escape \'. */
function asStandardYaml({ text, type, offset }: Lexeme, chunk: Chunk): string[] {
  if (type === 'comment' && chunk.text[offset - 1] > ' ') return [' ', text];
  return [type === 'double-quoted-scalar' ? text.replace(/\\./g, (escape) => (escape === "\\'" ? "'" : escape)) : text];
}

/** A `%YAML` or `%TAG` line belongs to the document after the next `---`, where `split` has cut the file. */
function isDirective(token: yaml.CST.Token): boolean {
  return token.type === 'directive' && /^%(YAML|TAG)\s/.test(token.source);
}

function tooLarge(line: number): ReadError {
  return new ReadError(
    INCLUDE_RULES.limit,
    'one object, or one list with anchors, has more than the limit of a million words, marks and gaps',
    'move the bulk into a file in Git, or split the list into documents',
    line,
  );
}
