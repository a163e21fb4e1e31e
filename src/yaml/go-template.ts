/**
 * An action of a Go template, with the marks that trim the white space beside it. Quoted text inside it may hold
 * braces.
 */
const ACTION = /\{\{(-\s)?((?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^"`])*?)(\s-)?\}\}/gs;

/** The actions that print nothing. */
const SILENT = /^\s*(?:(?:if|else|end|range|with|define|block|template|break|continue)\b|\/\*|\$\w*\s*:?=)/;

/** JSON's escapes are YAML's too, so this leaves what may stand between double quotes. */
const ESCAPE = 'toString | toJson | trimPrefix `"` | trimSuffix `"`';

/**
 * Text with Go template actions as a YAML string that gives the same text, whatever the actions print. Other text gives
 * nothing.
 */
export function quoteGoTemplate(text: string, escape: (literal: string) => string): string | undefined {
  if (!text.includes('{{')) return undefined;
  let result = '';
  let position = 0;
  let trimsNext = false;
  const literal = (end: number, trimsEnd: boolean): string => {
    const piece = text.slice(position, end);
    const started = trimsNext ? piece.trimStart() : piece;
    return escape(trimsEnd ? started.trimEnd() : started);
  };
  for (const { 0: whole, 1: trimsBefore, 2: code, 3: trimsAfter, index } of text.matchAll(ACTION)) {
    const action = SILENT.test(code) ? code : ` ${code.trim()} | ${ESCAPE} `;
    // A brace right before the action would be read as part of it.
    result += `${literal(index, Boolean(trimsBefore)).replace(/\{$/, '\\x7b')}{{${action}}}`;
    [position, trimsNext] = [index + whole.length, Boolean(trimsAfter)];
  }
  return `"${result}${literal(text.length, false)}"`;
}
