// One row of a generator, as far as it is known at synth.
import { GeneratedParameter } from './unknown';
import { formatPath } from '../../values/pointer';
import { isTree, Path, Tree, Value } from '../../values/value';

/**
 * A generator that reads Git, clusters or a service has one `Row`, with unknown values, that stands for all its rows.
 */
export interface Row {
  /** Nested with `goTemplate`, and without it flat, with keys such as `path.basename`. */
  readonly parameters: Tree;
  /** How the names of further parameters may start. The empty prefix allows any. */
  readonly openPrefixes: readonly string[];
  /** The elements of lists that it is made from. */
  readonly elements: readonly Path[];
  /** Whether it is exactly one row of the set. */
  readonly certain: boolean;
  /**
   * Whether it is read straight from lists and matrices, with no selector, merge or placeholder to work out. Only such
   * a row gives an error.
   */
  readonly literal: boolean;
}

/** Whether the row may have this parameter although `parameters` lacks it. */
export function mayHave({ openPrefixes }: Row, name: string): boolean {
  return openPrefixes.some((prefix) => name.startsWith(prefix));
}

/**
 * The value under a name with dots, such as `values.size`, be the parameters flat or nested. Below an opaque value,
 * that value.
 */
export function parameterAt(parameters: Value, name: string): Value | undefined {
  if (parameters instanceof GeneratedParameter && parameters.type === 'text') return undefined;
  if (!isTree(parameters)) return typeof parameters === 'object' ? parameters : undefined;
  if (Object.hasOwn(parameters, name)) return parameters[name];
  const key = Object.keys(parameters).find(
    (candidate) => name.startsWith(`${candidate}.`) && typeof parameters[candidate] === 'object',
  );
  return key === undefined ? undefined : parameterAt(parameters[key], name.slice(key.length + 1));
}

/** The words that name a row before a problem, with a space after them, or none if it comes from no list. */
export function forRow({ elements }: Row, others = 0): string {
  if (elements.length === 0) return '';
  return `for the row at ${elements.map(formatPath).join(' with ')}${others ? `, and for ${others} more,` : ''} `;
}
