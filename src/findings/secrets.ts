// The one policy for what is secret, for the library's messages and for all that the program prints. A value is secret
// if its name suggests so, if it is a Secret's data or the credentials in a URL, or if its object is sensitive. The
// program also follows such values through a rendering, in cli/render/secrets.ts. Masking hides too much rather than
// too little; `carriesCredentials`, which a rule reports, is stricter.
import { hasSecretKey, SECRET_NAME, secretAssignments, VALUE_FIELDS } from './secret-keys';
import { isWhollyUnknown } from '../values/unknown';
import { Call, contains, isTree, mapChildren, Opaque, Path, Value, valueAt } from '../values/value';

/** Stands for a secret inside a text. */
export const MASK = '***';

/** Fields and labels of Argo CD whose names look secret, although their values never are. */
const MISLEADING_NAMES = [
  'mergeKeys',
  'passCredentials',
  'signatureKeys',
  'keyID',
  'keys',
  'argocd.argoproj.io/secret-type',
];

/** The fields of Argo CD's objects that say where things come from and go to. A sensitive object shows them too. */
const PUBLIC_FIELDS = new Set(
  `apiVersion kind name namespace finalizers project server repoURL chart path targetRevision revision ref tagPrefix
  releaseName valueFiles images namePrefix nameSuffix components include exclude syncOptions group sourceRepos
  kubeVersion apiVersions duration maxDuration`.split(/\s+/),
);

/** The fields below which the user chooses the keys, so that `name` or `path` there may be anything. */
const FREE_FORM_FIELDS = new Set(
  'values valuesObject labels annotations commonLabels commonAnnotations elements input map'.split(' '),
);

/** What is known about an object's secrets, beside what its manifest shows. */
export interface Sensitivity {
  /** Whether all but its public fields must stay out of the output. */
  readonly sensitive?: boolean;
  /** Text that is known to be secret, in whichever field it stands. */
  readonly secrets?: string[];
}

/** Whether a key, a parameter or a variable of this name may hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The value of a parameter or a variable for a message: nothing if its name is not known, or suggests a secret. */
export function unlessSecret<T>(name: Value | undefined, value: T): T | undefined {
  return typeof name === 'string' && !isSecretName(name) ? value : undefined;
}

/** Whether a path leads through a field whose name suggests a secret. */
export function isSecretField(path: Path): boolean {
  return path.some((key, index) => {
    const isSelectorKey = key === 'key' && path[index - 2] === 'matchExpressions';
    return typeof key === 'string' && isSecretName(key) && !MISLEADING_NAMES.includes(key) && !isSelectorKey;
  });
}

/** Whether a path leads to the value of a parameter or a variable whose `name` suggests a secret, or is a token. */
export function isInSecretParameter(root: Value | undefined, path: Path): boolean {
  return path.some(
    (key, index) => VALUE_FIELDS.includes(String(key)) && isSecretParameter(valueAt(root, path.slice(0, index))),
  );
}

function isSecretParameter(value: Value | undefined): boolean {
  const name = valueAt(value, ['name']);
  return name instanceof Opaque || (typeof name === 'string' && isSecretName(name));
}

/** Whether a path in a Kubernetes resource leads to a Secret's data, or to kubectl's copy of it. */
export function isSecretData(resource: Value | undefined, [field, , key]: Path): boolean {
  return (
    valueAt(resource, ['kind']) === 'Secret' &&
    (field === 'data' || field === 'stringData' || /last-applied-configuration$/.test(String(key)))
  );
}

/** Whether an annotation holds a whole Secret, as those do in which kubectl and kapp record what they applied. */
export function isCopyOfSecret(annotation: Value): boolean {
  return /\bkind"?\s*:\s*"?Secret\b/.test(String(annotation));
}

/** Whether a document alone shows that the scalar at a path is secret. */
export function isSecretInDocument(document: Value, path: Path): boolean {
  // A Secret may also stand inside another document, as in a chart's `extraObjects`.
  const isInnerData = (key: string | number, index: number): boolean =>
    (key === 'data' || key === 'stringData') && isSecretData(valueAt(document, path.slice(0, index)), [key]);
  if (isSecretData(document, path) || path.some(isInnerData)) return true;
  const value = valueAt(document, path) ?? null;
  if (isHarmless(value) || value === 'true' || value === 'false') return false;
  // The keys of a schema describe fields, and give them no values.
  return valueAt(document, ['kind']) !== 'CustomResourceDefinition' && hasSecretKey(document, path);
}

/** Whether a scalar is a switch, a small number, a blank or unknown, none of which can give a credential away. */
export function isHarmless(value: Value): boolean {
  const isSmallNumber = Number.isInteger(value) && Math.abs(value as number) < 1000;
  return !value || value === true || isSmallNumber || isWhollyUnknown(value);
}

/** Whether a path leads into an object's content, and not its name. A sensitive object's findings hide that. */
export function isContentField([root, field]: Path): boolean {
  return root === 'spec' || root === 'stringData' || root === 'data' || field === 'annotations' || field === 'labels';
}

/** Whether a field of one of Argo CD's objects is shown although the object is sensitive. */
export function isPublicField(path: Path): boolean {
  const keys = path.filter((key) => typeof key === 'string');
  return PUBLIC_FIELDS.has(keys.at(-1)!) && !keys.some((key) => FREE_FORM_FIELDS.has(key));
}

/** The secrets that a longer text shows to be such: the passwords of its URLs, and the values of its secret keys. */
export function secretsInText(text: string): string[] {
  const inUrls = carriesCredentials(text)
    ? [PASSWORD_IN_URL, SECRET_IN_QUERY].flatMap((pattern) => [...text.matchAll(pattern)].map(([, secret]) => secret))
    : [];
  return [
    ...inUrls.filter((secret) => !NOT_A_SECRET.test(secret)),
    ...secretAssignments(text).map((range) => text.slice(...range)),
  ];
}

/** The text with a mask in the place of each range. Ranges that touch get one mask. */
export function maskRanges(text: string, ranges: [start: number, end: number][], mask: string): string {
  let result = '';
  let done = -1;
  for (const [start, end] of [...ranges].sort(([a], [b]) => a - b)) {
    if (start > done) result += text.slice(Math.max(done, 0), start) + mask;
    done = Math.max(done, end);
  }
  return result + text.slice(Math.max(done, 0));
}

/** A tool's message without the credentials of URLs and the values of secret keys. */
export function maskMessage(message: string): string {
  const text = maskCredentials(message);
  return maskRanges(text, secretAssignments(text), MASK);
}

/** A value for a message, with each secret in it masked. */
export function maskValue(value: Value): Value {
  if (typeof value === 'string') return maskAssignment(value);
  const result = mapChildren(value, (child, key) =>
    isSecretField([key]) || isInSecretParameter(value, [key]) ? MASK : maskValue(child),
  );
  return isTree(result)
    ? Object.fromEntries(Object.entries(result).map(([key, child]) => [maskCredentials(key), child]))
    : result;
}

const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?(?:=|: |":)(?!\*\*\*(?:&|$))/g;

/** Text such as "db.password=..." or "token: ..." names its own secret, and all that follows the name is left out. */
function maskAssignment(text: string): string {
  const secretIn = (candidate: string): RegExpExecArray | undefined =>
    [...candidate.matchAll(ASSIGNMENT)].find(([, name]) => isSecretField([name]));
  // Masking a URL could take a name at the start for a user.
  const rest = secretIn(text)?.index === 0 ? text : maskCredentials(text);
  const found = secretIn(rest);
  return found ? rest.slice(0, found.index + found[0].length) + MASK : rest;
}

const AFTER_SCHEME = /(?<=:\/\/|%3A%2F%2F)/i;
/** An `@` before a digest is part of an image's name. */
const AT_SIGN = /(?:@|%40)(?!sha\d+:)/gi;
const HOST_AND_PORT = /^(?:\[[\da-f:.]+\](?::\d+)?|(?:localhost|[\w-]*\.[\w.-]*):\d+)(?![^\s/?#"',)])/i;
const USER_AND_COLON = /^[^\s/:]*?(?::|%3A)/i;
const QUERY_PARAMETER = /(?<=[?&#;]|%3F|%26)([\w.[\]-]{1,99})(=|%3D)/gi;

/**
 * The text with the credentials of every URL in it replaced: a user and a password, a lone token, and secret query
 * values.
 */
export function maskCredentials(text: string): string {
  return text
    .split('\n')
    .map((line) => maskQueries(maskUsers(line)))
    .join('\n');
}

function maskUsers(line: string): string {
  if (!/@|%40/.test(line)) return line;
  const parts = line.split(AFTER_SCHEME);
  return parts
    .map((part, index) => {
      const masked = index === 0 ? part : maskUser(part, parts[index + 1]);
      return masked.replace(/\S+/g, maskUserWithoutScheme);
    })
    .join('');
}

/** `rest` is what follows a `://`, up to the next one or the end of the line, and `next` is the part after that. */
function maskUser(rest: string, next = ''): string {
  const signs = [...rest.matchAll(AT_SIGN)].map(({ index }) => index);
  const maskUpTo = (limit: number): string => {
    const end = signs.filter((index) => index < limit).at(-1);
    return end === undefined ? rest : MASK + rest.slice(end);
  };
  if (/^git@[^@]*$/.test(rest.split(/\s/, 1)[0])) return rest;
  // A password that nobody has encoded may hold anything: a slash, a space, an "@", even "://". A user may be an e-mail
  // address.
  if (USER_AND_COLON.test(rest) && !HOST_AND_PORT.test(rest.replace(/^[^\s/:@]*@/, ''))) {
    return signs.length === 0 && /^\S+$/.test(rest) && /^\S*@/.test(next) ? MASK : maskUpTo(rest.length);
  }
  const [word] = rest.split(/\s/, 1);
  const [authority] = word.split('/', 1);
  const isHost = /^[\w-]*\.[\w.-]*$/.test(authority);
  return isHost ? rest : maskUpTo(word.length);
}

/** As in `token@host:path` and `user:password@host/path`, but not in an e-mail address. */
function maskUserWithoutScheme(word: string): string {
  const at = word.lastIndexOf('@');
  const [, host, separator] = /^@(?!sha\d+:)([\w.*-]+)([:/](?=\S))?/.exec(word.slice(at)) ?? [];
  if (at < 1 || !host) return word;
  const start = word.search(/[^"'`([{!]/);
  const user = word.slice(start, at);
  if (/(^|["'=,])git$/.test(user) || /^[\w.-]+\.[a-z]+\/[^:]*$/.test(user)) return word;
  return separator || (user.includes(':') && host.includes('.')) ? word.slice(0, start) + MASK + word.slice(at) : word;
}

function maskQueries(line: string): string {
  return line.replace(/[^\s&]+&?/g, (part: string, offset: number) => {
    const before = line[offset - 1] === '&' ? '&' : '';
    const found = [...(before + part).matchAll(QUERY_PARAMETER)].find(
      ([, name]) => isSecretName(name) || /(^|-)sig(nature)?$/i.test(name),
    );
    if (!found) return part;
    const end = /(?:&|["'`][,;:.)\]}]{0,3})$/.exec(part)?.[0] ?? '';
    return part.slice(0, found.index + found[0].length - before.length) + MASK + end;
  });
}

const PASSWORD_IN_URL = /(?::\/\/|^)[^\s/:@]{0,256}:(?!\/\/|\d+\/)([^\s@]{1,4096})@(?!sha\d+:)[^\s:/]/g;
const TOKEN_IN_URL = /\b(?:https?|oci):\/\/([^\s/:@]+)@[^\s/]+(?:\/([^\s/]+))?/gi;
const SECRET_IN_QUERY = /[?&][\w.-]{0,40}(?:token|password|passwd|pwd|secret|api[_-]?key|sig|signature)=([^\s&"']+)/gi;
/** A glob, a variable, or a placeholder of a set, of Helm or of a manual. */
const NOT_A_SECRET = /^(?:\*+$|\$[{(]|\$[A-Z_]+$|\{\{|<.*>$|%s$)|\}\}$/;

/** Whether the text has a URL with a password or a token in it. */
export function carriesCredentials(text: string): boolean {
  if (!text.includes('@') && !text.includes('?')) return false;
  const hasScheme = text.includes('://');
  const isSecret = ([, secret]: string[]): boolean => !NOT_A_SECRET.test(secret);
  // Without a scheme, only a path tells a URL from a name such as "oidc:someone@example.com".
  if (
    (hasScheme || /^\S+@[\w.-]+[:/]\S*$/.test(text.slice(0, 8192))) &&
    [...text.matchAll(PASSWORD_IN_URL)].some(isSecret)
  ) {
    return true;
  }
  // Azure DevOps and Bitbucket put the owner's name before the host, and again at the start of the path.
  if (
    [...text.matchAll(TOKEN_IN_URL)].some((match) => isSecret(match) && match[1] !== match[2] && match[1] !== 'git')
  ) {
    return true;
  }
  return hasScheme && [...text.matchAll(SECRET_IN_QUERY)].some(isSecret);
}

/**
 * Whether a URL anywhere in a value carries credentials, be they literal or from a token. A plan must not print such a
 * value.
 */
export function hasCredentials(root: Value): boolean {
  return contains(root, (value) => {
    if (typeof value === 'string') return carriesCredentials(value);
    if (!(value instanceof Call) || value.operation !== 'text') return false;
    const parts = value.args.map((part, index) => (typeof part === 'string' ? part : `token${index}`));
    return carriesCredentials(parts.join(''));
  });
}
