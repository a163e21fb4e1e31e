// Label selectors, on the parameters of rows and on the labels of clusters.
import { flatten } from './parameters';
import { mayHave, Row } from './row';
import { GeneratedParameter } from './unknown';
import { isKnown, isTree, itemsOf, Opaque, Value, valueAt } from '../../values/value';

/** The rows that pass a selector. One that only may pass is kept, and is no longer `certain`. */
export function select(rows: Row[], selector: Value | undefined, refuse: (problem: string) => void): Row[] {
  if (!selector) return rows;
  const labels = valueAt(selector, ['matchLabels']);
  const expressions = [
    ...Object.entries(isTree(labels) ? labels : {}).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...itemsOf(valueAt(selector, ['matchExpressions'])),
  ];
  const isReadable = isKnown(selector);
  return rows.flatMap((row) => {
    const flatRow = { ...row, parameters: flatten(row.parameters) };
    const answers = isReadable ? expressions.map((expression) => meets(flatRow, expression, refuse)) : [undefined];
    if (answers.includes(false)) return [];
    return [{ ...row, certain: row.certain && !answers.includes(undefined), literal: false }];
  });
}

/** Returns undefined if the answer is not known. */
function meets(flatRow: Row, expression: Value, refuse: (problem: string) => void): boolean | undefined {
  const [key, operator, values] = ['key', 'operator', 'values'].map((field) => valueAt(expression, [field]));
  if (typeof key !== 'string' || isUnknownIn(flatRow, key)) return undefined;
  const value = valueAt(flatRow.parameters, [key]);
  const isListed = value !== undefined && itemsOf(values).includes(value);
  switch (operator) {
    case 'In':
      return isListed;
    case 'NotIn':
      return !isListed;
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    default:
      refuse(`${JSON.stringify(operator ?? '')} is not an operator of a selector`);
      return undefined;
  }
}

function isUnknownIn(flatRow: Row, key: string): boolean {
  if (Object.hasOwn(flatRow.parameters, key)) return flatRow.parameters[key] instanceof Opaque;
  const mayHoldKey = ([name, value]: [string, Value]): boolean =>
    key.startsWith(`${name}.`) &&
    (value instanceof GeneratedParameter ? value.type !== 'text' : value instanceof Opaque);
  return mayHave(flatRow, key) || Object.entries(flatRow.parameters).some(mayHoldKey);
}
