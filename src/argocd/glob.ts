// Globs as Argo CD's library, gobwas/glob, reads them. They run as RE2 expressions, so no match can backtrack.
import { RE2JS } from 're2js';

export type Matcher = (text: string) => boolean;

/** `**`, an escaped character, one range or one list in brackets, or any other character. */
const GLOB_TOKEN = /\*\*|\\[^]?|\[(!|(?!!))(?:([^])-([^])|(?![^]-)((?:\\[^]|[^\\\]])*))\]|[^]/gu;

/** The glob's matcher, or undefined if it is malformed. `*` and `?` do not match the separator, and `**` does. */
export function compileGlob(glob: string, separator?: string): Matcher | undefined {
  // Nearly all globs are a name, or a prefix and a star, and a project may have thousands. They need no expression.
  const [, prefix, star] = /^([^*?[{\\]*)(\*?)$/.exec(glob) ?? [];
  if (star === '') return (text) => text === glob;
  if (star) return (text) => text.startsWith(prefix) && !(separator && text.includes(separator, prefix.length));

  const inSegment = separator ? `[^${literal(separator)}]` : '.';
  const wildcards = new Map([
    ['**', '.*'],
    ['*', `${inSegment}*`],
    ['?', inSegment],
  ]);
  let expression = '';
  let openBraces = 0;
  for (const [token, negated, low, high, list] of glob.matchAll(GLOB_TOKEN)) {
    if (token === '[' || token === '[]' || token === '[!]') return undefined;
    if (token.startsWith('[')) {
      expression += `[${negated ? '^' : ''}${list ? literal(unescaped(list)) : `${literal(low)}-${literal(high)}`}]`;
    } else if (token === '{') {
      expression += '(?:';
      openBraces++;
    } else if (openBraces && token === '}') {
      expression += ')';
      openBraces--;
    } else if (openBraces && token === ',') {
      expression += '|';
    } else {
      expression += wildcards.get(token) ?? literal(unescaped(token));
    }
  }
  // The end of the pattern closes any open brace.
  return matcherOf(expression + ')'.repeat(openBraces));
}

function unescaped(text: string): string {
  return text.replace(/\\([^]?)/gu, '$1');
}

/** Text that stands for itself in an expression, also between brackets. */
function literal(text: string): string {
  return text.replace(/[^\w]/gu, (character) => `\\x{${character.codePointAt(0)!.toString(16)}}`);
}

function matcherOf(expression: string): Matcher | undefined {
  try {
    const compiled = RE2JS.compile(expression, RE2JS.DOTALL);
    return (text) => compiled.testExact(text);
  } catch {
    // A range runs backwards, as `[c-a]` does, or braces are nested hundreds deep.
    return undefined;
  }
}
