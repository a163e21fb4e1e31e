// `kubectl get -o yaml` and `argocd app list -o yaml` print all objects as one document, and the parser needs hundreds
// of bytes for each word of a document. To bound its memory, the items of such a list are cut out and parsed one by
// one.
import { Chunk, countLines } from './split';

/**
 * `frame` is the document with `{}` in the place of each item that was cut out. Each of `items` is a list of that one
 * item.
 */
export interface SplitDocument {
  readonly frame: Chunk;
  readonly items: Chunk[];
}

/** A lexeme that is neither white space nor a comment, and where it stands. */
export interface Word {
  readonly text: string;
  /** Whether it is text without quotes, such as the key in `-: a`, and not a mark. */
  readonly plain: boolean;
  readonly offset: number;
  /** Its column, if it is the first of its line and outside of all brackets. */
  readonly indent?: number;
  /** How many lists and maps are open after it. */
  readonly depth: number;
}

/**
 * Finds the items of a document that is a list, or of its top-level key `items`. It is given the document's words in
 * order.
 */
export class ItemFinder {
  private ranges: [start: number, end: number][] = [];
  private state: 'outside' | 'before-list' | 'block' | 'flow' = 'before-list';
  /** The depth inside the list's brackets, in a list that has them. */
  private depth = 0;
  private previous = '';
  private start?: number;
  /** The column of the dashes, in a list that has them. */
  private column?: number;

  /** The number of the item that the last word was in, if it was in one. */
  public get current(): number | undefined {
    return this.start === undefined ? undefined : this.ranges.length;
  }

  public see({ text, plain, offset, indent, depth }: Word): void {
    if (text === '---' && !plain) return;
    const isDash = text === '-' && !plain;
    if (this.state === 'before-list') {
      this.state = text === '[' ? 'flow' : isDash && indent !== undefined ? 'block' : 'outside';
      this.column = this.state === 'block' ? indent : undefined;
      this.depth = depth;
      this.ranges = [];
    }
    if (this.state === 'block' && indent !== undefined && indent <= this.column!) {
      this.close(offset - indent);
      if (isDash && indent === this.column) this.start = offset - indent;
      else this.state = 'outside';
    } else if (this.state === 'flow') {
      if (text === '{' && depth === this.depth + 1) this.start = offset;
      else if (text === '}' && depth === this.depth) this.close(offset + 1);
      else if (depth < this.depth) this.state = 'outside';
    } else if (this.state === 'outside' && text === ':' && depth === 1 && /^(["']?)items\1$/.test(this.previous)) {
      this.state = 'before-list';
    }
    this.previous = text;
  }

  public cut({ text, line }: Chunk): SplitDocument {
    if (this.state === 'block') this.close(text.length);
    const items: Chunk[] = [];
    let frame = '';
    let done = 0;
    let current = line;
    for (const [start, end] of this.ranges) {
      const [before, item] = [text.slice(done, start), text.slice(start, end)];
      const lines = countLines(item);
      current += countLines(before);
      items.push({ text: this.column === undefined ? `[${item}]\n` : item, line: current });
      frame += `${before}${this.column === undefined ? '' : `${' '.repeat(this.column)}- `}{}${'\n'.repeat(lines)}`;
      current += lines;
      done = end;
    }
    return { frame: { text: frame + text.slice(done), line }, items };
  }

  private close(end: number): void {
    if (this.start !== undefined) this.ranges.push([this.start, end]);
    this.start = undefined;
  }
}
