// The one place that knows what a secret looks like. Masking hides too much rather than too little; the tests for
// credentials are stricter.
import { Call, contains, mayContain, Value } from '../values/value';

export const MASK = '***';

const SECRET_NAME = /pass|pwd|secret|token|key|credential|auth|dsn/i;

/** Whether a key, a parameter or a variable of this name may hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The value of a parameter or a variable for a message: nothing if its name is not known, or suggests a secret. */
export function unlessSecret<T>(name: Value | undefined, value: T): T | undefined {
  return typeof name === 'string' && !isSecretName(name) ? value : undefined;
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
  return (
    mayContain(root, /[@?]/) &&
    contains(root, (value) => {
      if (typeof value === 'string') return carriesCredentials(value);
      const isText = value instanceof Call && value.operation === 'text';
      return (
        isText &&
        carriesCredentials(
          value.args.map((part, index) => (typeof part === 'string' ? part : `token${index}`)).join(''),
        )
      );
    })
  );
}
