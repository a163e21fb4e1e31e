// The parameters of a row, and selectors on them.
import { Tree, Value, valueAt } from '../../../manifest/value';
import { listAt, mapLeaves, stringsIn, textAt, treeAt } from '../data';

/** Nested parameters as text under dotted names, which is what selectors and sets without Go templates see. */
export function flatten(row: Tree): Tree {
  const entries: [string, string][] = [];
  mapLeaves(row, (leaf, path) => entries.push([path.join('.'), asGoText(leaf)]));
  return Object.fromEntries(entries);
}

/** Go prints a number from JSON with an exponent from a million on, and below 0.0001. */
function asGoText(leaf: Value): string {
  if (typeof leaf !== 'number' || leaf === 0 || (Math.abs(leaf) >= 1e-4 && Math.abs(leaf) < 1e6)) return String(leaf ?? '<nil>');
  return leaf.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
}

/** A name as the parameters that end in `Normalized` have it. */
export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[^-a-z0-9.]/gu, '-').slice(0, 253).replace(/^[-.]+|[-.]+$/g, '');
}

/** Whether a Kubernetes label selector accepts these labels. */
export function isSelected(selector: Value | undefined, labels: Tree): boolean {
  const meets = (expression: Value): boolean => {
    const value = valueAt(labels, [textAt(expression, 'key')]);
    const isListed = stringsIn(listAt(expression, 'values')).some((listed) => listed === value);
    const results = { In: isListed, NotIn: !isListed, Exists: value !== undefined, DoesNotExist: value === undefined };
    const result = valueAt(results, [textAt(expression, 'operator')]);
    if (result === undefined) throw new Error(`${JSON.stringify(textAt(expression, 'operator'))} is not an operator of a selector`);
    return result === true;
  };
  return Object.entries(treeAt(selector, 'matchLabels')).every(([key, value]) => valueAt(labels, [key]) === value)
    && listAt(selector, 'matchExpressions').every(meets);
}
