// `kubectl get -o yaml` gives one document however many objects there are, and the parser needs some hundred bytes for each word
// that it holds. So the items of a list are cut out and parsed one by one.
import { Chunk, countLines } from './split';

/** A document with `{}` in the place of each item that was cut out, and each of those as a list of one. */
export interface SplitDocument {
  readonly frame: Chunk;
  readonly items: Chunk[];
}

/** A lexeme that is neither white space nor a comment, and where it stands. */
export interface Word {
  readonly text: string;
  readonly offset: number;
  /** Its column, if it is the first of its line and outside of all brackets. */
  readonly indent?: number;
  /** How many lists and maps are open after it. */
  readonly depth: number;
}

/** Finds the items of the top-level key `items` in a document's words. */
export class ItemFinder {
  private ranges: [start: number, end: number][] = [];
  private state: 'outside' | 'after-key' | 'block' | 'flow' = 'outside';
  private previous = '';
  private start?: number;
  /** The column of the dashes, in a list that has them. */
  private column?: number;

  /** The number of the item that the last word was in, if it was in one. */
  public get current(): number | undefined {
    return this.start === undefined ? undefined : this.ranges.length;
  }

  public see({ text, offset, indent, depth }: Word): void {
    if (this.state === 'after-key') {
      this.state = text === '[' ? 'flow' : text === '-' && indent !== undefined ? 'block' : 'outside';
      this.column = this.state === 'block' ? indent : undefined;
      this.ranges = [];
    }
    if (this.state === 'block' && indent !== undefined && indent <= this.column!) {
      this.close(offset - indent);
      if (text === '-' && indent === this.column) this.start = offset - indent;
      else this.state = 'outside';
    } else if (this.state === 'flow') {
      if (text === '{' && depth === 3) this.start = offset;
      else if (text === '}' && depth === 2) this.close(offset + 1);
      else if (depth < 2) this.state = 'outside';
    } else if (this.state === 'outside' && text === ':' && depth === 1 && /^(["']?)items\1$/.test(this.previous)) {
      this.state = 'after-key';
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
