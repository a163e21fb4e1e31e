// The part of the policy in secrets.ts that reads keys in whole documents. A message quotes one value, and leaves it
// out at the least doubt. A diff that did so would show too little to review, so here a key is read word by word.
import { isTree, Path, Value, valueAt } from '../values/value';

/** What any secret key has in it, although most that have it, such as `keycloak`, are not secret. */
export const SECRET_NAME = /pass|pwd|secret|token|key|cred|auth|dsn|salt|connection.?string|webhook.?url/i;

/** These make a key secret wherever they stand in it. */
const SECRET_WORD =
  /pass(?:word|wd|phrase|code)|pwd|secret|token(?!iz)|credential|\bcreds\b|connection ?string|webhook ?url/;

/** These do so only at its end, as in `apiKey` or `keyData`, but not in `keycloak` or `authMode`. */
const SECRET_ENDING =
  /(?:(?<!by|com)pass|keys?|keystore|auth|authorization|dsn|\bsalt)(?: (?:\d+|data|value|base ?64|b ?64|pem|json|id|header|hash))*$/;

/** A key that says where a secret is or how it is used, such as `secretName`, `existingSecret` or `tokenUrl`. */
const ABOUT_A_SECRET = new RegExp(
  [
    /\bexisting (?:\w+ )*secret|pull secrets?$|^(?:external|sealed) secrets?$/,
    /\b(?:names?|namespace|refs?|kind|type|path|dir|mode|method|provider|policy|enabled|ttl|length|version|class)$/,
    /\b(?:token|auth) (?:url|uri|endpoint)$/,
    /\b(?:password|username|topology|label|public|merge|signature|tag) keys?$|^key id$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Below these, `key` is the name of a label or of a Secret's entry. */
const HAS_KEY_NAMES = /(?:refs?|selector|tolerations|taints|expressions|fields|items)$|\bexisting /;
const BESIDE_KEY_NAMES = ['secretName', 'existingSecret', 'operator', 'effect', 'value'];

/** The fields of a parameter or a variable that hold its value. */
export const VALUE_FIELDS = ['value', 'string', 'array', 'map'];

/** `DB_PASSWORD` and `dbPassword` both give "db password". */
function wordsOf(key: string): string {
  return key
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)/g, ' ')
    .replace(/[^A-Za-z\d]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Whether the text that stands right at this key is secret. */
export function isSecretKey(key: string): boolean {
  if (!SECRET_NAME.test(key)) return false;
  const words = wordsOf(key);
  return (SECRET_WORD.test(words) || SECRET_ENDING.test(words)) && !ABOUT_A_SECRET.test(words);
}

/** Whether a key names or describes something, and so is readable even in a map of secrets. */
export function isDescriptiveKey(key: string): boolean {
  return ABOUT_A_SECRET.test(wordsOf(key));
}

/** The keys that lead to a value, with the name of a parameter or a variable in the place of its `value`. */
export function keysTo(root: Value, path: Path): string[] {
  return path.flatMap((key, index) => {
    if (typeof key === 'number') return [];
    if (!VALUE_FIELDS.includes(key)) return [key];
    const parent = valueAt(root, path.slice(0, index));
    if (valueAt(parent, ['op'])) return String(valueAt(parent, ['path'])).split('/');
    const name = valueAt(parent, ['name']) ?? valueAt(parent, ['key']);
    if (typeof name === 'string') return name.split('.');
    return key === 'value' ? [] : [key];
  });
}

/** Whether the keys that lead to a scalar say that it is secret. */
export function hasSecretKey(root: Value, path: Path): boolean {
  const keys = keysTo(root, path);
  const own = keys.pop() ?? '';
  const parent = valueAt(root, path.slice(0, -1));
  const text = String(valueAt(root, path));
  if (/file$/i.test(own) && /^(?:\/[\w.-]+){2,}$/.test(text)) return false;
  if (own === 'key') return !isKeyName(text, keys.at(-1) ?? '', parent);
  if (isSecretKey(own) || followsSecretOption(parent, path.at(-1))) return true;
  // A map called `auth` mostly holds settings, and one called `secrets` or `credentials` mostly holds secrets.
  return keys.some((key) => isSecretKey(key) && !/auth(orization)?$/i.test(key)) && !isDescriptiveKey(own);
}

function isKeyName(text: string, parentKey: string, parent: Value | undefined): boolean {
  if (!/^[\w./-]{1,253}$/.test(text)) return false;
  const siblings = isTree(parent) ? Object.keys(parent) : [];
  return (
    HAS_KEY_NAMES.test(wordsOf(parentKey)) ||
    siblings.some((key) => BESIDE_KEY_NAMES.includes(key)) ||
    (siblings.includes('name') &&
      (/secret$/i.test(parentKey) || (/^[a-z._-]+$/.test(text) && !isSecretKey(parentKey)))) ||
    /^(?:[a-z]+[._-])*(?:password|token|key|crt)$/.test(text)
  );
}

/** As in the arguments `--password`, `x`. */
function followsSecretOption(list: Value | undefined, index: string | number | undefined): boolean {
  if (!Array.isArray(list) || typeof index !== 'number' || String(list[index]).startsWith('-')) return false;
  const option = String(list[index - 1]);
  return /^--?[\w.-]+$/.test(option) && isSecretKey(option);
}

/** The ways in which files, command lines and tools' messages give a key its value. */
const ASSIGNMENTS = [
  // A line of YAML, TOML or an INI file.
  /^[ \t]*(?:- |export |# ?)?([\w.-]{1,99})[ \t]*(?:=[ \t]*|:[ \t]+)([^\s"'].*)/gm,
  /(?<![\w.-])([\w.-]{1,99})\\?["']? ?[=:] ?\\?"((?:[^"\\\n]|\\[^"\n])+)/g,
  /(?<![\w.-])([\w.-]{1,99})["']? ?[=:] ?'([^'\n]+)/g,
  /(?<![\w.-])([\w.-]{1,99})=([^\s"'&;]+)/g,
  // A map as Go prints it.
  /(?<=[[ ])([\w.-]{1,99}):(?!map\[)([^\s"'\]]+)(?=[^\n]{0,999}\])/g,
];

/** A switch, a small number, a mask, a variable, a placeholder, a file, or the start of a block. */
const NO_LITERAL = /^(?:(?:true|false|null|\d{1,3}|[|>][-+]?|\*+|\$\w+|(?:\/[\w.-]+){2,})$|[{[(<]|\$[{(]|\\$)/;

/** Where a text gives a value to a secret key, as in `password=x`. */
export function secretAssignments(text: string): [start: number, end: number][] {
  if (!/[=:]/.test(text) || !SECRET_NAME.test(text)) return [];
  return ASSIGNMENTS.flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(([, key, value]) => key !== 'key' && isSecretKey(key) && !NO_LITERAL.test(value.trim()))
    .map((match) => {
      const end = match.index + match[0].length;
      return [end - match[2].length, end];
    });
}
