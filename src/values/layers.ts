// Merges layers of Helm values as Helm merges the files of `-f`: maps merge by key, and any other value, null included,
// replaces the earlier one.
import { Call, contains, copyOf, Expression, Fault, isTree, Opaque, put, TokenValue, Value, valueAt } from './value';

/** cdktf gives the results of these functions as string tokens. */
const RETURNS_MAP = /^(?:jsondecode|yamldecode|merge|tomap|zipmap|transpose)\(/;
const RETURNS_NO_MAP = /^to(?:string|number|bool|list|set)\(/;

/**
 * The merged layers, with a `Fault` where the result would depend on a token's value. Undefined while a token is not
 * resolved yet.
 */
export function mergeLayers(layers: readonly Value[]): Value | undefined {
  let isPending = false;

  function merged(below: Value | undefined, above: Value, areMaps = false): Value {
    if (below instanceof Fault) return below;
    if (isTree(below) && isTree(above)) {
      for (const key of Object.keys(above)) put(below, key, merged(valueAt(below, [key]), above[key]));
      return below;
    }
    if (below === undefined || isEmpty(below) || above instanceof Fault) return above;
    isPending ||= [below, above].some(hasUnresolvedToken);
    if (!areMaps && !mayBothBeMaps(below, above)) return above;
    if (areMaps && isEmpty(above)) return below;
    const fix =
      'give the map in one layer only, or write it out with a token for each value; wrap a token that is no map in Fn.tostring or the like';
    return new Fault(
      'has a token that may be a map in one layer and a map in another, and Terraform cannot merge those deeply',
      fix,
    );
  }

  if (layers.some((layer) => !isTree(layer) && !(layer instanceof Opaque))) {
    return new Fault('has a layer that is not an object', 'give each layer as an object, such as { replicas: 2 }');
  }
  const result = layers.reduce((below, above) => merged(below, copyOf(above), true), {});
  return isPending ? undefined : result;
}

/** A string token is taken to be a string, unless the other layer has a map in its place. */
function mayBothBeMaps(below: Value, above: Value): boolean {
  const answers = [below, above].map(isMap);
  return !answers.includes('no') && (answers.includes('yes') || !answers.includes('unlikely'));
}

function isMap(value: Value): 'yes' | 'maybe' | 'unlikely' | 'no' {
  if (value instanceof Call) return ['object', 'merge'].includes(value.operation) ? 'yes' : 'no';
  if (!(value instanceof Expression)) return isTree(value) ? 'yes' : 'no';
  const { hcl, original } = value;
  if (RETURNS_NO_MAP.test(hcl) || typeof original === 'number' || Array.isArray(original)) return 'no';
  return typeof original === 'string' && !RETURNS_MAP.test(hcl) ? 'unlikely' : 'maybe';
}

function isEmpty(value: Value): boolean {
  return isTree(value) && Object.keys(value).length === 0;
}

function hasUnresolvedToken(value: Value): boolean {
  return value instanceof Opaque && contains(value, (inner) => inner instanceof TokenValue);
}
