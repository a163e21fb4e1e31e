// Reads the HCL that cdktf and this library write. Literals and a few functions are worked out, and any other
// expression is unknown.
import { callFunction } from './hcl-functions';
import { isUnknown, unknown } from './spec';
import { MAX_DEPTH, put, Tree, Value } from '../../values/value';

const SPACE = /(?:[ \t\r]+|(?:#|\/\/).*|\/\*[^]*?\*\/)*/y;
const SPACE_AND_LINES = /(?:\s+|(?:#|\/\/).*|\/\*[^]*?\*\/)*/y;
const WORD = /[A-Za-z_][\w-]*/y;
/** The library writes a number that cdktf would take for a token as a product. */
const NUMBER = /(-1 \* )?(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)/iy;
const HEREDOC = /<<-?(\w+)\r?\n((?:.*\r?\n)*?)[ \t]*\1(?=\s|$)/y;
const ESCAPE = /\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))/y;
const ENDS_EXPRESSION = /[,)\]}\n]|$/y;
const WORDS: Record<string, Value> = { true: true, false: false, null: null };
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export interface Block {
  readonly type: string;
  readonly labels: string[];
  /** The arguments. A nested block is a map under its name. */
  readonly body: Tree;
}

/** The blocks of a file. */
export function readHcl(text: string): Block[] {
  return new Reader(text).blocks();
}

/** The value of a string in Terraform's JSON syntax. */
export function readTemplate(text: string): Value {
  return /[$%]\{/.test(text) ? new Reader(text).template(false) : text;
}

class Reader {
  private position = 0;
  private depth = 0;

  constructor(private readonly text: string) {}

  public blocks(): Block[] {
    const blocks: Block[] = [];
    while (this.take(SPACE_AND_LINES) && this.position < this.text.length) blocks.push(this.block(this.expect(WORD)));
    return blocks;
  }

  /** A template that is one interpolation keeps the type of what is in it. */
  public template(quoted: boolean): Value {
    const parts: Value[] = [];
    const plain = quoted ? /[^"\\$%]+|[$%]/y : /[^$%]+|[$%]/y;
    while (quoted ? !this.skip('"') : this.position < this.text.length) {
      const escape = quoted ? this.take(ESCAPE) : undefined;
      if (escape) {
        parts.push(
          escape[3] ? (ESCAPES[escape[3]] ?? escape[3]) : String.fromCodePoint(parseInt(escape[1] ?? escape[2], 16)),
        );
      } else if (this.skip('$${') || this.skip('%%{')) {
        parts.push(this.text.slice(this.position - 2, this.position));
      } else if (this.skip('${') || this.skip('%{')) {
        parts.push(this.expression());
        this.take(SPACE_AND_LINES);
        this.expect(/\}/y);
      } else {
        parts.push(this.expect(plain));
      }
    }
    return parts.length === 1 ? parts[0] : parts.join('');
  }

  private block(type: string): Block {
    const labels: string[] = [];
    while (this.take(SPACE) && !this.skip('{')) {
      labels.push(this.skip('"') ? String(this.template(true)) : this.expect(WORD));
    }
    const body: Tree = {};
    while (this.take(SPACE_AND_LINES) && !this.skip('}')) {
      const name = this.skip('"') ? String(this.template(true)) : this.expect(WORD);
      put(body, name, this.take(/[ \t]*=/y) ? this.expression() : this.nested(() => this.block(name).body));
    }
    return { type, labels, body };
  }

  private expression(): Value {
    this.take(SPACE_AND_LINES);
    const start = this.position;
    const value = this.nested(() => this.term());
    this.take(SPACE);
    if (value !== undefined && this.sees(ENDS_EXPRESSION)) return value;
    while (!this.sees(ENDS_EXPRESSION)) this.skipToken();
    const source = this.text.slice(start, this.position).trim();
    // Only a plain reference is quoted, since a literal in a longer expression may be a secret.
    return unknown(/^[\w.[\]-]+$/.test(source) ? source : undefined);
  }

  /** Nothing, if the term has no value here. */
  private term(): Value | undefined {
    if (this.skip('"')) return this.template(true);
    if (this.sees(/[[{]\s*for\s+\w/y)) return undefined;
    if (this.skip('[')) return this.list(']');
    if (this.skip('(')) return this.list(')')[0];
    if (this.skip('{')) return this.object();
    const heredoc = this.take(HEREDOC);
    if (heredoc) return heredoc[0].startsWith('<<-') ? undefined : readTemplate(heredoc[2]);
    const number = this.take(NUMBER);
    if (number) return number[1] ? -Number(number[2]) : Number(number[2]);
    const word = this.take(WORD)?.[0] ?? '';
    if (word && this.skip('(')) return callFunction(word, this.list(')'));
    return Object.hasOwn(WORDS, word) ? WORDS[word] : undefined;
  }

  private list(close: string): Value[] {
    const items: Value[] = [];
    while (this.take(/[\s,]*/y) && !this.skip(close)) items.push(this.progress(() => this.expression()));
    return items;
  }

  private object(): Tree {
    const result: Tree = {};
    while (this.take(SPACE_AND_LINES) && this.take(/,?\s*/y) && !this.skip('}')) {
      const key = String(this.take(/[\w.-]+/y)?.[0] ?? this.progress(() => this.term()) ?? unknown());
      this.expect(/\s*[=:]/y);
      put(result, isUnknown(key) && key in result ? `${key} ${this.position}` : key, this.expression());
    }
    return result;
  }

  /** Passes over a string, a heredoc, all that is between two brackets, or one character. */
  private skipToken(): void {
    if (this.skip('"')) {
      this.template(true);
    } else if (this.take(/[[({]/y)) {
      this.nested(() => {
        while (this.take(SPACE) && !this.take(/[\])}]/y)) this.skipToken();
      });
    } else if (!this.take(HEREDOC)) {
      this.expect(/[^]/y);
    }
  }

  private nested<T>(read: () => T): T {
    if (++this.depth > 3 * MAX_DEPTH) throw this.error('is nested too deeply');
    const result = read();
    this.depth--;
    return result;
  }

  private progress<T>(read: () => T): T {
    const start = this.position;
    const result = read();
    if (this.position === start) throw this.error('is not valid HCL');
    return result;
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    return pattern.test(this.text);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text);
    this.position += match?.[0].length ?? 0;
    return match;
  }

  private skip(text: string): boolean {
    const found = this.text.startsWith(text, this.position);
    if (found) this.position += text.length;
    return found;
  }

  private expect(pattern: RegExp): string {
    const match = this.take(pattern);
    if (!match) throw this.error('is not valid HCL');
    return match[0];
  }

  private error(problem: string): Error {
    return new Error(`line ${this.text.slice(0, this.position).split('\n').length} ${problem}`);
  }
}
