// Tells the secrets in a Secret's keys from the rest, for `writeOnly`. A change to the rest must be sent, and nothing
// that is made from a secret may reach the state.
import { expression } from './expression';
import { codeIn } from './stack-index';
import { readConfig } from '../argocd/cluster-config';
import { textWithTokenMarks } from '../argocd/secret-values';
import { hasSecretKey } from '../findings/secret-keys';
import { maskMessage } from '../findings/secrets';
import { isTree, Manifest, mapChildren, Opaque, Path, Value } from '../values/value';

/** Keys whose names look secret, although their values never are. */
const MISLEADING_KEYS = ['secretArn', 'forceHttpBasicAuth', 'insecureIgnoreHostKey'];

const REFERENCE = /(?<![\w.-])(?:var|local|module|ephemeral)(?:\.[\w-]+|\[[^\]]*\])+/g;

/** The user and the password of a URL, as a pattern for Terraform's `replace`. */
const USER_INFO = '///[^/:"]*:[^/"]*@/';

export interface SecretParts {
  /** Each secret, with its path below `stringData`. A path goes on into a cluster's `config`. */
  readonly secrets: { readonly path: Path; readonly value: Value }[];
  /** A value that changes with the keys, their other values, and the names of the variables that they come from. */
  readonly rest: Value;
}

export function secretParts({ stringData = {} }: Manifest): SecretParts {
  const config = isTree(stringData) ? readConfig(stringData.config) : undefined;
  const keys = isTree(stringData) && isTree(config) ? { ...stringData, config } : stringData;
  const isSecret = (path: Path): boolean => {
    // All keys, or all of a config, in one value that cannot be read.
    if (path.length === 0 || path.join() === 'config') return true;
    return !MISLEADING_KEYS.includes(path.join()) && hasSecretKey(keys, path);
  };

  const secrets: SecretParts['secrets'] = [];
  function withoutSecrets(value: Value, path: Path): Value {
    if (isTree(value) || Array.isArray(value)) {
      return mapChildren(value, (child, key) => withoutSecrets(child, [...path, key]));
    }
    if (!isSecret(path)) return withoutCredentials(value);
    secrets.push({ path, value });
    return referencesIn(value);
  }
  return { rest: withoutSecrets(keys, []), secrets };
}

/** A value under an ordinary key may still be a URL with a password, or come from a sensitive or ephemeral variable. */
function withoutCredentials(value: Value): Value {
  if (!(value instanceof Opaque)) return typeof value === 'string' ? maskMessage(value) : value;
  const written = textWithTokenMarks(value);
  const masked = maskMessage(written);
  if (masked !== written) return [masked, referencesIn(value)];
  const json = expression`jsonencode(${value})`;
  const computed = expression`ephemeralasnull(issensitive(${json}) ? null : replace(${json}, ${USER_INFO}, "//"))`;
  return [masked, referencesIn(value), computed];
}

function referencesIn(value: Value): string[] {
  return codeIn(value).match(REFERENCE) ?? [];
}
