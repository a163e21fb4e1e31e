// Cuts a file into documents as kubectl does, so that the parser holds only one at a time.
import { ReadError } from './read-error';
import { INCLUDE_RULES } from './rules';

/** The text of one document. */
export interface Chunk {
  readonly text: string;
  /** The number of its first line in the file. */
  readonly line: number;
}

const SEPARATOR = /(?<=^|\n)---(?=[ \t\n#])/g;
/** What YAML forbids, and U+0085, which only kubectl takes for a line break. */
const CONTROL = /[\0-\x08\v\f\x0e-\x1f\x7f-\x9f]/;

export function split(raw: string): Chunk[] {
  // Files that were joined with `cat` have byte-order marks in the middle.
  const lines = raw.replace(/\r\n?/g, '\n').replace(/(?<=^|\n)\ufeff+/g, '');
  const text = lines.endsWith('\n') ? lines : `${lines}\n`;
  const jsonStarts = startsOfJson(text);
  if (jsonStarts) return cut(text, jsonStarts);

  const control = CONTROL.exec(text);
  if (control) {
    const code = control[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    const fix =
      code === '0000' ? 'save the file as UTF-8 text' : `remove it, or write it as "\\u${code}" in double quotes`;
    throw new ReadError(
      INCLUDE_RULES.unreadable,
      `the text has the control character U+${code}`,
      fix,
      lineAtOffset({ text, line: 1 }, control.index),
    );
  }
  const starts = Array.from(text.matchAll(SEPARATOR), ({ index }) => index!);
  return cut(text, starts[0] === 0 ? starts : [0, ...starts]).map((chunk) => ({
    ...chunk,
    text: chunk.text.replace(/^---#/, '--- #'),
  }));
}

/** The number in the file of the line at an offset of the document. */
export function lineAtOffset({ text, line }: Chunk, offset: number): number {
  return line + countLines(text.slice(0, offset));
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The offset after the quote that closes the one at `start`, if one does. */
export function endOfQuoted(text: string, start: number): number | undefined {
  const quote = text[start];
  for (let at = start + 1; at < text.length; at++) {
    if (quote === '"' ? text[at] === '\\' : text[at] === quote && text[at + 1] === quote) at++;
    else if (text[at] === quote) return at + 1;
  }
  return undefined;
}

function cut(text: string, starts: number[]): Chunk[] {
  const chunks: Chunk[] = [];
  let line = 1;
  starts.forEach((start, index) => {
    const part = text.slice(start, starts[index + 1]);
    if (part !== '---\n') chunks.push({ text: part, line });
    line += countLines(part);
  });
  return chunks;
}

/**
 * Where each object starts, if the text is nothing but JSON objects. They need no separator, so `jq` and JSON Lines
 * work.
 */
function startsOfJson(text: string): number[] | undefined {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  const ends: number[] = [];
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '{') {
      depth++;
    } else if (depth === 0 ? character.trim() : character === '#' || character === "'" || character < '\t') {
      return undefined;
    } else if (character === '"') {
      at = (endOfQuoted(text, at) ?? text.length) - 1;
    } else if (character === '}' && --depth === 0) {
      ends.push(at + 1);
    }
  }
  return depth === 0 && !/[\0-\x08\v\f\x0e-\x1f]/.test(text) ? [0, ...ends.slice(0, -1)] : undefined;
}
