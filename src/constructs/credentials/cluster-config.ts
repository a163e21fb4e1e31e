// A cluster's `config`, byte for byte as Go's encoder writes it. Argo CD rewrites the key whenever it labels or
// refreshes the cluster, and any other spelling of the same JSON would then show in the next plan.
import { json, text } from '../../values/operations';
import { isTree, Opaque, Tree, Value } from '../../values/value';

/** The fields of each of Argo CD's structs, in their order. */
const STRUCTS = new Map([
  [
    '',
    [
      'username',
      'password',
      'bearerToken',
      'tlsClientConfig',
      'awsAuthConfig',
      'execProviderConfig',
      'disableCompression',
      'proxyUrl',
    ],
  ],
  ['tlsClientConfig', ['insecure', 'serverName', 'certData', 'keyData', 'caData']],
  ['awsAuthConfig', ['clusterName', 'roleARN', 'profile']],
  ['execProviderConfig', ['command', 'args', 'env', 'apiVersion', 'installHint', 'provideClusterInfo', 'config']],
]);

/** The captured config as JSON text, with each token's JSON in its place. */
export function configText(config: Tree): Value {
  return text(...encode(config, STRUCTS.get('')));
}

function encode(value: Value, struct?: string[]): Value[] {
  if (value instanceof Opaque) return [json(value)];
  if (Array.isArray(value)) return ['[', ...separated(value.map((item) => encode(item))), ']'];
  if (!isTree(value)) return [literal(value)];
  const all = Object.keys(value).sort();
  const keys = struct
    ? [...new Set([...struct, ...all])].filter((key) => key === 'insecure' || !isEmpty(value[key]))
    : all;
  const entries = keys.map((key) => [
    `${literal(key)}:`,
    ...encode(value[key] ?? (struct ? false : null), struct && STRUCTS.get(key)),
  ]);
  return ['{', ...separated(entries), '}'];
}

function separated(items: Value[][]): Value[] {
  return items.flatMap((item, index) => (index ? [',', ...item] : item));
}

function isEmpty(value: Value | undefined): boolean {
  return (
    value == null ||
    value === '' ||
    value === false ||
    ((Array.isArray(value) || isTree(value)) && Object.keys(value).length === 0)
  );
}

function literal(value: Value): string {
  return JSON.stringify(value).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
