// Takes the secrets out of the props, so that a ConfigMap gets only a `$key` and one of the chart's Secrets the value.
import { hasSecretKey } from '../../findings/secret-keys';
import { carriesCredentials } from '../../findings/secrets';
import { expression } from '../../terraform/expression';
import { computedText } from '../../terraform/tokens';
import { Fault, isTree, mapChildren, mayBeCollection, Opaque, Path, Tree, Value, valueAt } from '../../values/value';

/** One of the two Secrets that Argo CD looks up a `$key` in. */
interface Store {
  isSecret(props: Tree, path: Path, value: Value): boolean;
  isReference(text: string): boolean;
  keyFor(props: Tree, path: Path): string;
}

const SSO: Store = {
  // Fields such as `userNameKey` and `refreshTokenThreshold` hold no secret.
  isSecret: (_, path, value) =>
    /(?:secret|password|token|bindPW|(?:api|private)Key)$/i.test(String(path.at(-1))) || hasLogin(value),
  isReference: (text) => /^\$[\w.-]+(?::[\w.-]+)?$/.test(text),
  keyFor: (props, [, choice, ...rest]) => {
    if (choice === 'oidc') return keyOf([choice, ...rest], '.');
    const id = valueAt(props, ['sso', 'dex', rest[0], 'id']);
    return keyOf([choice, typeof id === 'string' ? id : rest[0], ...rest.slice(2)], '.');
  },
};

/** A long word with a digit in a URL's path, as the URL of a chat's webhook has. */
const KEY_IN_URL = /\/\/[^/]+\/.*(?<![\w-])(?=[\w-]{0,99}\d)[\w-]{20}/;

const NOTIFICATIONS: Store = {
  isSecret: (props, path, value) => {
    const [, group, ...rest] = path;
    if (!['slack', 'teams', 'email', 'github', 'webhooks', 'extra'].includes(String(group))) return false;
    const inService = group === 'webhooks' || group === 'extra' ? rest.slice(1) : rest;
    const service = valueAt(props, path.slice(0, path.length - inService.length))!;
    const [field] = inService;
    if (field === 'body') return false;
    if (field === 'recipientUrls' || field === 'webhooks') return true;
    if ((field === 'url' || field === 'headers') && value instanceof Opaque) return true;
    return (field === 'url' && KEY_IN_URL.test(String(value))) || hasSecretKey(service, inService) || hasLogin(value);
  },
  // Here a reference may be part of a text, as in `Bearer $token` and in a URL.
  isReference: (text) => /^(?:\w+ )?\$[\w-]+$|^\$[\w-]+\/[\w/.-]*$|^https?:\/\/(?:\S*[/=:])?\$[\w-]/.test(text),
  keyFor: (_, path) => keyOf(path.slice(1), '-'),
};

function hasLogin(value: Value): boolean {
  return typeof value === 'string' && carriesCredentials(value);
}

function keyOf(path: Path, separator: string): string {
  return path.map((key) => String(key).replace(/[^\w-]/g, '-')).join(separator);
}

export interface SeparatedSecrets {
  /** The props with a `$key` in the place of each secret. */
  readonly props: Tree;
  /** The entries for `argocd-secret`. */
  readonly sso: Tree;
  /** The entries for `argocd-notifications-secret`. */
  readonly notifications: Tree;
  /** Where the secrets were. */
  readonly paths: Path[];
}

export function separateSecrets(props: Tree): SeparatedSecrets {
  const paths: Path[] = [];

  function separate(value: Value, path: Path, store: Store, entries: Tree): Value {
    if (isTree(value) || Array.isArray(value)) {
      return mapChildren(value, (child, key) => separate(child, [...path, key], store, entries));
    }
    const isText = value instanceof Opaque || (typeof value === 'string' && value !== '' && !store.isReference(value));
    if (!isText || !store.isSecret(props, path, value)) return value;
    if (mayBeCollection(value)) {
      return new Fault('is a token that may be a list or a map of secrets', 'give each secret as a string token');
    }
    let key = store.keyFor(props, path);
    while (Object.hasOwn(entries, key)) key += '_';
    // Terraform then hides it in a plan, also if its variable is not marked as sensitive.
    entries[key] = value instanceof Opaque ? computedText(value, (bound) => expression`sensitive(${bound})`) : value;
    paths.push(path);
    return `$${key}`;
  }

  const [sso, notifications]: Tree[] = [{}, {}];
  const separated = mapChildren(props, (value, name) => {
    if (name === 'sso') return separate(value, [name], SSO, sso);
    return name === 'notifications' ? separate(value, [name], NOTIFICATIONS, notifications) : value;
  });
  return { props: separated as Tree, sso, notifications, paths };
}
