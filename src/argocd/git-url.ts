// The form in which Argo CD compares repository URLs: its NormalizeGitURL, which ends in a round trip through Go's
// net/url.

const SCHEME = /^[a-z][a-z0-9+.-]*:/;
const BAD_ESCAPE = /%(?![0-9a-f]{2})/;
const HOST = /^(\[[0-9a-f:.]+\]|[-\w.~!$&'()*+,;=<>"\]\u0080-\uffff]*)(:\d*)?$/;
const USER = /^[-\w.~!$&'()*+,;=:%@]*$/;
/**
 * A path of only these characters is kept as it is. One other character has all of it escaped, a glob's `*` included.
 */
const KEPT_PATH = /^[-\w.~!$&'()*+,;=:@[\]%/]*$/;

const ESCAPED = { path: /[^-\w.~$&+,/:;=@]/g, user: /[^-\w.~$&+,;=]/g, host: /[\x80-\xff]/g };

/** Whether Argo CD reaches the repository over SSH. */
export function isSshUrl(url: string): boolean {
  const rest = url.startsWith('ssh://') ? url.slice(6) : url;
  const at = rest.lastIndexOf('@');
  return at >= 0 && at < rest.length - 1 && !/[/:]/.test(rest.slice(0, at));
}

/** The URL or pattern as Argo CD compares it, or the empty string where Argo CD cannot parse it. */
export function normaliseGitUrl(url: string): string {
  let text = url.trim().toLowerCase();
  if (isSshUrl(text) && !text.startsWith('ssh://')) text = `ssh://${text.replace(':', '/')}`;
  const normal = roundTrip(text.endsWith('.git') ? text.slice(0, -4) : text) ?? '';
  return normal.startsWith('ssh://') ? normal.slice(6) : normal;
}

/** A key that is equal for two URLs exactly if Argo CD takes them for one repository. */
export function repositoryKey(url: string): string {
  return normaliseGitUrl(url) || url;
}

function roundTrip(url: string): string | undefined {
  const [located, fragment] = cut(url, '#');
  const [resource, query] = cut(located, '?');
  if (/[\0-\x1f\x7f]/.test(located) || BAD_ESCAPE.test(fragment)) return undefined;
  const tail = query + (fragment === '#' ? '' : fragment);
  const scheme = SCHEME.exec(resource)?.[0] ?? '';
  const rest = resource.slice(scheme.length);
  if (!rest.startsWith('/') && scheme) return resource + tail;
  if (BAD_ESCAPE.test(rest) || cut(rest, '/')[0].includes(':')) return undefined;

  const hasAuthority = rest.startsWith('//') && (scheme !== '' || !rest.startsWith('///'));
  const [authority, path] = hasAuthority ? cut(rest.slice(2), '/') : ['', rest];
  const at = authority.lastIndexOf('@');
  const [user, host] = [authority.slice(0, Math.max(at, 0)), authority.slice(at + 1)];
  if (!USER.test(user) || !HOST.test(host)) return undefined;

  const [name, password] = cut(user, ':');
  const login =
    at < 0 ? '' : `${escape(name, ESCAPED.user)}${password && `:${escape(password.slice(1), ESCAPED.user)}`}@`;
  const slashes = hasAuthority && (authority || (scheme && path)) ? '//' : '';
  return (
    scheme +
    slashes +
    login +
    escape(host, ESCAPED.host) +
    (KEPT_PATH.test(path) ? path : escape(path, ESCAPED.path)) +
    tail
  );
}

/** The text before the first separator, and the rest with the separator. */
function cut(text: string, separator: string): [string, string] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, ''] : [text.slice(0, index), text.slice(index)];
}

function escape(text: string, special: RegExp): string {
  if (/^[-\w.]*$/.test(text)) return text;
  return Buffer.from(text)
    .toString('latin1')
    .replace(/%([0-9a-f]{2})/g, (_, code) => String.fromCharCode(parseInt(code, 16)))
    .replace(special, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}
