// A cheap pass over a document's lexemes before the costly parse. It refuses input past a limit, and mistakes that the
// parser would accept or report badly.
import { lengthOf, lexemes, SCALAR } from './lexemes';
import { ItemFinder, SplitDocument } from './list-items';
import { ReadError, tooDeep } from './read-error';
import { INCLUDE_RULES } from './rules';
import { Chunk, countLines } from './split';
import { templateIn } from './templates';
import { MAX_DEPTH } from '../values/value';

/**
 * The most lexemes that the parser may hold at once. The largest object that Kubernetes stores has about a third as
 * many.
 */
const MAX_LEXEMES = 1_000_000;

const YTT = /^#@ ?(?:load\(|data\.values\b|overlay\/)/;

/** What gets into a file by pasting. Each pattern is tested on unquoted text at the start of a line. */
const PASTE_MISTAKES: [pattern: RegExp, problem: string, fix: string][] = [
  [
    /^(?:[\w./-]{1,300}:|-)?[\u00a0\u2000-\u200b\u202f\u3000]/,
    'the line has a no-break or other special space, as text from a web page often does',
    'use plain spaces',
  ],
  [/^```/, 'this is the fence of a Markdown code block', 'remove it'],
  [/^<{7} /, 'this is the mark of a merge conflict', 'resolve the conflict'],
  [/^\/[/*] /, 'neither YAML nor JSON has comments of this form', 'remove it, or start it with "#"'],
];

/**
 * `strict` also refuses what kubectl would read, but what shows that a file is a template or was damaged by pasting.
 */
export function scan(chunk: Chunk, { strict }: { strict: boolean }): SplitDocument {
  return new Scanner(chunk, strict).run();
}

class Scanner {
  private readonly finder = new ItemFinder();
  /** The column of each block that is open. */
  private readonly blocks: number[] = [];
  private flows = 0;
  private offset = 0;
  private lineStart = 0;
  private firstOfLine = true;
  /** The offset of the current node, which is a key if a ":" follows it. */
  private nodeStart?: number;
  private ended = false;
  private hasAnchors = false;
  private readonly counts = { all: 0, frame: 0, item: 0 };

  constructor(
    private readonly chunk: Chunk,
    private readonly strict: boolean,
  ) {}

  public run(): SplitDocument {
    let previous = '';
    let inBlockScalar = false;
    for (const lexeme of lexemes(this.chunk.text)) {
      const length = lengthOf(lexeme);
      const item = this.finder.current;
      if (previous === SCALAR) {
        if (length && !inBlockScalar) this.word(lexeme, true);
        inBlockScalar = false;
      } else if (lexeme[0] === '#') {
        if (this.strict && YTT.test(lexeme)) throw templateIn(lexeme, this.chunk.text, this.line());
      } else if (length && !' \t\n'.includes(lexeme[0])) {
        this.word(lexeme, false);
        inBlockScalar = lexeme[0] === '|' || lexeme[0] === '>';
      }
      if (this.ended && !this.strict) {
        return this.result({ ...this.chunk, text: this.chunk.text.slice(0, this.offset) });
      }
      if (length) this.count(item);
      this.offset += length;
      if (lexeme.endsWith('\n')) [this.lineStart, this.firstOfLine, this.nodeStart] = [this.offset, true, undefined];
      previous = lexeme;
    }
    return this.result(this.chunk);
  }

  private result(chunk: Chunk): SplitDocument {
    // An alias may reach from one item into another.
    return this.hasAnchors ? { frame: chunk, items: [] } : this.finder.cut(chunk);
  }

  private word(text: string, plain: boolean): void {
    const { offset, firstOfLine } = this;
    const indent = firstOfLine && this.flows === 0 ? offset - this.lineStart : undefined;
    if (this.strict && this.ended && text !== '...') {
      throw this.syntaxError(
        'kubectl ignores what follows "..."',
        'start the next document with "---", or remove the "..."',
      );
    }
    this.firstOfLine = false;
    this.nodeStart ??= offset;

    const mistake = this.strict && plain && firstOfLine && PASTE_MISTAKES.find(([pattern]) => pattern.test(text));
    if (mistake) throw this.syntaxError(mistake[1], mistake[2]);
    if (this.flows > 0 && this.isAmbiguousInBrackets(text, plain)) {
      const problem =
        'inside [ ] or { }, kubectl reads a "?" or a "!" at the start of this value in another way than other tools';
      throw this.syntaxError(problem, 'quote the value');
    }
    if (!plain) this.mark(text);
    const depth = this.blocks.length + this.flows;
    if (depth > MAX_DEPTH) throw tooDeep(this.line());
    this.finder.see({ text, plain, offset, indent, depth });
  }

  /** To kubectl, `?a` is the key `a`, and a comma or a bracket right after a tag is part of the tag. */
  private isAmbiguousInBrackets(word: string, plain: boolean): boolean {
    return plain ? word[0] === '?' : word[0] === '!' && ',[]'.includes(this.chunk.text[this.offset + word.length]);
  }

  private mark(mark: string): void {
    const {
      chunk: { text },
      offset,
      blocks,
    } = this;
    if (this.strict && mark === '{' && (text[offset + 1] === '{' || text[offset + 1] === '%')) {
      throw templateIn(text.slice(offset, offset + 200).split('\n')[0], text, this.line());
    } else if (mark === '[' || mark === '{') {
      this.flows++;
    } else if (mark === ']' || mark === '}') {
      this.flows = Math.max(0, this.flows - 1);
    } else if (this.flows === 0 && (mark === '-' || mark === '?' || mark === ':')) {
      const column = (mark === ':' ? this.nodeStart! : offset) - this.lineStart;
      while (blocks.length && blocks[blocks.length - 1] >= column) blocks.pop();
      blocks.push(column);
      this.nodeStart = undefined;
    } else if (mark === ':' && /[^\s"'] *:[,\]}]$/.test(text.slice(Math.max(0, offset - 20), offset + 2))) {
      const problem = 'a ":" right before a comma or a bracket is text to kubectl, and the end of a key to other tools';
      throw this.syntaxError(problem, 'put a space after it, or quote the text');
    }
    this.ended ||= mark === '...';
    this.hasAnchors ||= mark[0] === '&';
  }

  /** Counts a lexeme against the limit. `item` is the list item that the previous lexeme was in. */
  private count(item: number | undefined): void {
    const {
      counts,
      finder: { current },
    } = this;
    if (current !== item) counts.item = 0;
    counts.all++;
    const held = current === undefined ? ++counts.frame : ++counts.item;
    if ((this.hasAnchors ? counts.all : held) <= MAX_LEXEMES) return;
    const problem = 'one object, or one list with anchors, has more than the limit of a million words, marks and gaps';
    throw new ReadError(
      INCLUDE_RULES.limit,
      problem,
      'move the bulk into a file in Git, or split the list into documents',
      this.line(),
    );
  }

  private line(): number {
    return this.chunk.line + countLines(this.chunk.text.slice(0, this.offset));
  }

  private syntaxError(problem: string, fix: string): ReadError {
    return new ReadError(INCLUDE_RULES.syntax, problem, fix, this.line());
  }
}
