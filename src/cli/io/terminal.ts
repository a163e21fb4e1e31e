// What the commands write for people: text that cannot act on a terminal, notes, and progress.
import { maskMessage } from '../../findings/secrets';

/** Control characters, and those that reorder or break a line. */
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The output of `--format json`. */
export function toJson(report: object): string {
  return `${printable(JSON.stringify(report, null, 2))}\n`;
}

export function oneLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n');
}

export function indented(text: string, indent: string): string {
  return printable(text).replace(/^/gm, indent);
}

export function note(text: string): void {
  console.error(`cdktf-argocd: ${printable(maskMessage(text)).replaceAll('\n', '\n  ')}`);
}

/** One line that is rewritten on a terminal. In a log, a line every few seconds. */
export class Progress {
  private done = 0;
  private lastLine = Date.now();

  /** Counts an object, of `total` that are known so far. */
  public step(name: string, total: number): void {
    const text = `${++this.done}/${total} ${oneLine(name)}`;
    if (process.stderr.isTTY) {
      process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
    } else if (Date.now() - this.lastLine > 3000) {
      this.lastLine = Date.now();
      note(text);
    }
  }

  /** Clears the line. */
  public end(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
