// Mistakes that the parser would accept or report badly. They are found in the lexemes, before the parser sees them.
import { Lexeme } from './lexemes';
import { ReadError } from './read-error';
import { INCLUDE_RULES } from './rules';
import { Chunk, lineAtOffset } from './split';
import { templateError } from './templates';

const YTT = /^#@ ?(?:load\(|data\.values\b|overlay\/)/;

/** Mistakes that come from pasting. Each pattern is tested on unquoted text at the start of a line. */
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

/** Throws at a sign that the file is a template or was damaged by pasting. kubectl might read such a file. */
export function checkNotTemplateOrPasted({ text, type, offset, startsLine }: Lexeme, chunk: Chunk): void {
  if (type === 'comment' && YTT.test(text)) throw templateError(text, chunk.text, lineAtOffset(chunk, offset));
  if (type === 'flow-map-start' && ['{{', '{%'].some((start) => chunk.text.startsWith(start, offset))) {
    const [action] = chunk.text.slice(offset, offset + 200).split('\n');
    throw templateError(action, chunk.text, lineAtOffset(chunk, offset));
  }
  const mistake = type === 'plain' && startsLine && PASTE_MISTAKES.find(([pattern]) => pattern.test(text));
  if (mistake) throw new ReadError(INCLUDE_RULES.syntax, mistake[1], mistake[2], lineAtOffset(chunk, offset));
}

/** Throws at a lexeme inside `[ ]` or `{ }` that kubectl and the YAML standard read differently. */
export function checkInBrackets({ text, type, offset }: Lexeme, chunk: Chunk): void {
  const refuse = (problem: string, fix: string): never => {
    throw new ReadError(INCLUDE_RULES.syntax, problem, fix, lineAtOffset(chunk, offset));
  };
  // To kubectl, `?a` is the key `a`, and a comma or a bracket right after a tag is part of the tag.
  if ((type === 'plain' && text[0] === '?') || (type === 'tag' && ',[]'.includes(chunk.text[offset + text.length]))) {
    refuse(
      'inside [ ] or { }, kubectl reads a "?" or a "!" at the start of this value in another way than other tools',
      'quote the value',
    );
  }
  if (type === 'map-value-ind' && /[^\s"'] *:[,\]}]$/.test(chunk.text.slice(Math.max(0, offset - 20), offset + 2))) {
    refuse(
      'a ":" right before a comma or a bracket is text to kubectl, and the end of a key to other tools',
      'put a space after it, or quote the text',
    );
  }
}

/** Throws at content after the `...` that ends a document. */
export function checkAfterEnd({ length, type, offset }: Lexeme, chunk: Chunk): void {
  if (!length || ['space', 'newline', 'comment', 'doc-end'].includes(type)) return;
  const fix = 'start the next document with "---", or remove the "..."';
  throw new ReadError(INCLUDE_RULES.syntax, 'kubectl ignores what follows "..."', fix, lineAtOffset(chunk, offset));
}
