// How a finding reads. Every message of the library and of the program is made here, so that none shows a secret.
import { Finding } from './finding';
import { isSecretField, maskCredentials, maskValue } from './secrets';
import { formatPath } from '../values/pointer';
import { isKnown, Value } from '../values/value';

const MAX_SHOWN = 120;

/** `'field' problem, got value; fix [rule]`, after the place in a file if there is one. */
export function describeFinding(finding: Finding): string {
  const { rule, location } = finding;
  return `${location ? `${maskCredentials(location)}: ` : ''}${messageOf(finding)} [${rule.id}]`;
}

/** The same without the place and the rule. */
export function messageOf(finding: Finding): string {
  const { path, value, problem, fix } = finding;
  const field = fieldOf(finding) && `'${fieldOf(finding)}' `;
  const got = value === undefined || isSecretField(path) ? '' : `, got ${show(value)}`;
  return `${field}${maskCredentials(problem)}${got}; ${maskCredentials(fix)}`;
}

/** The field as a message names it. It is empty for a finding about a whole object. */
export function fieldOf({ field, path }: Finding): string {
  return field === undefined
    ? formatPath(path.map((key) => (typeof key === 'string' ? maskCredentials(key) : key)))
    : maskCredentials(field);
}

/** A value as a message quotes it: as JSON, without its secrets, and cut short. */
export function show(value: Value): string {
  if (!isKnown(value)) return 'a value with a token';
  const text = JSON.stringify(maskValue(value));
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}...` : text;
}
