// Globs as gobwas/glob and Go's path.Match read them in Argo CD. They run on RE2, so no match can backtrack.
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

/** An escaped character, a class in brackets, or any other character. */
const PATH_TOKEN = /\\[^]|\[(\^|(?!\^))((?:\\[^]|[^\\\]])+)\]|[^]/gu;
const CLASS_ITEM = /(\\[^]|[^-\\])(?:-(\\[^]|[^-\\]))?/guy;

/** The matcher of a pattern of Go's `path.Match`, which has no `**` and no braces, or undefined if it is malformed. */
export function compilePathPattern(pattern: string): Matcher | undefined {
  let expression = '';
  for (const [token, negated, list] of pattern.matchAll(PATH_TOKEN)) {
    if (token === '[' || token === '\\') return undefined;
    if (list === undefined) {
      expression += token === '*' ? '[^/]*' : token === '?' ? '[^/]' : literal(unescaped(token));
      continue;
    }
    const items = [...list.matchAll(CLASS_ITEM)];
    if (items.map(([item]) => item).join('') !== list) return undefined;
    // A range that runs backwards is allowed, and holds nothing.
    const ranges = items
      .map(([, low, high = low]) => [unescaped(low), unescaped(high)])
      .filter(([low, high]) => low.codePointAt(0)! <= high.codePointAt(0)!)
      .map((ends) => ends.map(literal).join('-'));
    expression += ranges.length ? `[${negated}${ranges.join('')}]` : negated ? '.' : '[^\\s\\S]';
  }
  return matcherOf(expression);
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
