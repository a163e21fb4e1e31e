// The parameters of a row, and selectors on them.
import { asGoText, meetsExpression } from '../../../argocd/application-set/parameters';
import { Tree, Value, valueAt } from '../../../values/value';
import { listAt, mapLeaves, textAt, treeAt } from '../data';

/** Nested parameters as text under dotted names, which is what selectors and sets without Go templates see. */
export function flatten(row: Tree): Tree {
  const entries: [string, string][] = [];
  mapLeaves(row, (leaf, path) => entries.push([path.join('.'), asGoText(leaf)]));
  return Object.fromEntries(entries);
}

/** Whether a Kubernetes label selector accepts these labels. */
export function isSelected(selector: Value | undefined, labels: Tree): boolean {
  const meets = (expression: Value): boolean => {
    const value = valueAt(labels, [textAt(expression, 'key')]);
    const result = meetsExpression(value, textAt(expression, 'operator'), listAt(expression, 'values'));
    if (result === undefined) {
      throw new Error(`${JSON.stringify(textAt(expression, 'operator'))} is not an operator of a selector`);
    }
    return result;
  };
  return (
    Object.entries(treeAt(selector, 'matchLabels')).every(([key, value]) => valueAt(labels, [key]) === value) &&
    listAt(selector, 'matchExpressions').every(meets)
  );
}
