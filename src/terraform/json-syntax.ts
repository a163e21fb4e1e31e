// Values in Terraform's JSON syntax, where every string and every key is a template.
import { Token } from 'cdktf';
import { hcl, NUMBER_LIKE_RUN } from './expression';
import { Call, Opaque, Value } from '../values/value';

/** Text that Terraform's template scanner or cdktf would change even when it is escaped. */
const CHANGED = /[\0-\x08\x0b-\x1f\ufeff]|[$%]{2}\{|TfToken\[|e\+298/;

/** Values that cdktf takes for part of a map token. */
const { STRING_MAP_TOKEN_VALUE, ANY_MAP_TOKEN_VALUE, NUMBER_MAP_TOKEN_VALUE } = Token;

/** Keys that cdktf loses, or takes for the sign of a construct, when it copies an object. */
const UNSAFE_KEYS = new Set(['__proto__', '_children']);

/** A value as a JSON tree, escaped leaf by leaf. Tokens must be bound. */
export function jsonSyntax(value: Value): unknown {
  if (typeof value === 'string') return template(value);
  if (value === NUMBER_MAP_TOKEN_VALUE || (typeof value === 'number' && value < -1e298)) return `\${-1 * ${-value}}`;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(jsonSyntax);
  if (value instanceof Call && value.operation === 'text' && value.args.length > 1) {
    return value.args.map(templatePart).join('');
  }
  if (value instanceof Opaque) return interpolation(value);
  const result: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    result[UNSAFE_KEYS.has(key) ? interpolation(key) : template(key)] = jsonSyntax(value[key]);
  }
  return result;
}

function template(text: string): string {
  if (needsQuotes(text)) return interpolation(text);
  return text.includes('{') ? text.replace(/[$%]\{/g, (start) => start[0] + start) : text;
}

function needsQuotes(text: string): boolean {
  return (
    CHANGED.test(text) || NUMBER_LIKE_RUN.test(text) || text === STRING_MAP_TOKEN_VALUE || text === ANY_MAP_TOKEN_VALUE
  );
}

function templatePart(part: Value): string {
  // A `$` at the end would join the `${` that follows it.
  return part instanceof Opaque || /[$%]$/.test(String(part)) ? interpolation(part) : template(String(part));
}

function interpolation(value: Value): string {
  return `\${${hcl(value)}}`;
}
