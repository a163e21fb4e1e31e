import { lexGoTemplate, printsValue } from './go-template';

/** JSON's escapes are YAML's too, so this leaves what may stand between double quotes. */
const ESCAPE = 'toString | toJson | trimPrefix `"` | trimSuffix `"`';

/**
 * A Go template as a YAML string that gives the same text, whatever its actions print. `escape` is for the text between
 * them. Returns undefined for text without an action.
 */
export function quoteGoTemplate(template: string, escape: (literal: string) => string): string | undefined {
  if (!template.includes('{{')) return undefined;
  const quoted = lexGoTemplate(template).map((part, index, parts) => {
    if (part.kind === 'unclosed') return escape(part.source);
    if (part.kind === 'action') {
      const code = part.tokens.join('');
      return printsValue(part) ? `{{ ${code.trim()} | ${ESCAPE} }}` : `{{${code}}}`;
    }
    // A brace right before an action would be read as part of it.
    return index < parts.length - 1 ? escape(part.printed).replace(/\{$/, '\\x7b') : escape(part.printed);
  });
  return `"${quoted.join('')}"`;
}
