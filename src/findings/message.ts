// How a finding reads. Every message of the library and of the program is made here, so that none shows a secret.
import { Finding } from './finding';
import { isSecretName, MASK, maskCredentials } from './secrets';
import { formatPath } from '../values/pointer';
import { isKnown, isTree, mapChildren, Path, Value } from '../values/value';

const MAX_SHOWN = 120;

/** Fields of Argo CD whose names look secret, although their values never are. */
const PUBLIC_FIELDS = ['mergeKeys', 'passCredentials', 'signatureKeys', 'keyID', 'keys'];

/** The fields of a parameter or a variable that hold its value. */
const VALUE_FIELDS = ['value', 'string', 'array', 'map'];

const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?(?:=|: |":)(?!\*\*\*(?:&|$))/g;

/** `'field' problem, got value; fix [rule]`, after the place in a file if there is one. */
export function describeFinding(finding: Finding): string {
  const { rule, path, value, problem, fix, location } = finding;
  const place = location ? `${maskCredentials(location)}: ` : '';
  const field = fieldOf(finding) && `'${fieldOf(finding)}' `;
  const got = value === undefined || isSecretField(path) ? '' : `, got ${show(value)}`;
  return `${place}${field}${maskCredentials(problem)}${got}; ${maskCredentials(fix)} [${rule.id}]`;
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
  const text = JSON.stringify(masked(value));
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}...` : text;
}

function isSecretField(path: Path): boolean {
  return path.some((key, index) => {
    const isSelectorKey = key === 'key' && path[index - 2] === 'matchExpressions';
    return typeof key === 'string' && isSecretName(key) && !PUBLIC_FIELDS.includes(key) && !isSelectorKey;
  });
}

function masked(value: Value): Value {
  if (typeof value === 'string') return maskedText(value);
  const isSecretParameter = isTree(value) && typeof value.name === 'string' && isSecretName(value.name);
  const result = mapChildren(value, (child, key) => {
    const isSecret = isSecretField([key]) || (isSecretParameter && VALUE_FIELDS.includes(String(key)));
    return isSecret ? MASK : masked(child);
  });
  return isTree(result)
    ? Object.fromEntries(Object.entries(result).map(([key, child]) => [maskCredentials(key), child]))
    : result;
}

/** Text such as "db.password=..." or "token: ..." names its own secret, and all that follows the name is left out. */
function maskedText(text: string): string {
  const secretIn = (candidate: string): RegExpExecArray | undefined =>
    [...candidate.matchAll(ASSIGNMENT)].find(([, name]) => isSecretField([name]));
  // Masking a URL could take a name at the start for a user.
  const rest = secretIn(text)?.index === 0 ? text : maskCredentials(text);
  const found = secretIn(rest);
  return found ? rest.slice(0, found.index + found[0].length) + MASK : rest;
}
