// The selector beside a generator, which filters its rows by their parameters.
import { mayHave, parameterAt, Row } from './row';
import { isTemplated } from './generators';
import { asGoText, meetsExpression } from './parameters';
import { contains, isKnown, isTree, itemsOf, Value, valueAt } from '../../values/value';

/** The rows that pass, and those that may. */
export function select(rows: Row[], selector: Value | undefined): Row[] {
  if (selector === undefined) return rows;
  const isReadable = isKnown(selector) && !contains(selector, isTemplated);
  const labels = valueAt(selector, ['matchLabels']);
  const conditions = [
    ...Object.entries(isTree(labels) ? labels : {}).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...itemsOf(valueAt(selector, ['matchExpressions'])),
  ];
  return rows.flatMap((row) => {
    const answers = isReadable ? conditions.map((condition) => meets(row, condition)) : [undefined];
    return answers.includes(false)
      ? []
      : [{ ...row, certain: row.certain && !answers.includes(undefined), literal: false }];
  });
}

function meets(row: Row, condition: Value): boolean | undefined {
  const [key, operator, values] = ['key', 'operator', 'values'].map((field) => valueAt(condition, [field]));
  if (typeof key !== 'string') return undefined;
  const value = parameterAt(row.parameters, key);
  if (value === undefined ? mayHave(row, key) : typeof value === 'object') return undefined;
  return meetsExpression(value === undefined ? undefined : asGoText(value), operator, itemsOf(values));
}
