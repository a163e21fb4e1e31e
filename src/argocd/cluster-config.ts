// The JSON in the key `config` of a cluster's Secret.
import { Call, Opaque, Value } from '../values/value';

/**
 * The config as data with its tokens in their places, `null` if it is no JSON, or nothing if that cannot be told. A
 * token's JSON is parsed as a marked string, which is then swapped for the token.
 */
export function readConfig(config: Value | undefined): Value | undefined {
  const parts = config instanceof Call && config.operation === 'text' ? config.args : [config];
  const tokens: Value[] = [];
  let source = '';
  for (const part of parts) {
    if (typeof part === 'string') {
      source += part;
    } else if (part instanceof Call && part.operation === 'json') {
      source += `"\\u0000token${tokens.push(part.args[0]) - 1}"`;
    } else {
      return undefined;
    }
  }
  if (source === '') return undefined;
  try {
    const parsed = JSON.parse(source, (_, value) =>
      typeof value === 'string' && value.startsWith('\0token')
        ? (tokens[Number(value.slice('\0token'.length))] ?? value)
        : value,
    );
    return parsed instanceof Opaque ? undefined : parsed;
  } catch {
    return null;
  }
}
