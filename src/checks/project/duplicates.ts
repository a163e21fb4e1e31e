import { notEditable } from './not-editable';
import { Finding, Rule } from '../../findings/finding';
import { contains, Fault, identity, itemsOf, Path, Value } from '../../values/value';

export const DUPLICATE: Rule = {
  id: 'project-duplicate',
  level: 'warning',
  summary: "A list of a project has an entry twice, so Argo CD's UI and CLI cannot edit the project.",
};

type KeyOf = (item: Value) => Value | undefined;

/**
 * A finding for each item of the list at `path` whose key an earlier item has. Items with the same tokens are the same.
 */
export function duplicatesIn(list: Value | undefined, path: Path, keyOf: KeyOf = (item) => item): Finding[] {
  const firstIndexes = new Map<string, number>();
  return itemsOf(list).flatMap((item, index) => {
    const value = keyOf(item);
    if (value === undefined || contains(value, (inner) => inner instanceof Fault)) return [];
    const first = firstIndexes.get(identity(value));
    if (first === undefined) {
      firstIndexes.set(identity(value), index);
      return [];
    }
    return {
      rule: DUPLICATE,
      path: [...path, index],
      value,
      problem: notEditable(`repeats item ${first} of its list`),
      fix: 'keep one of them',
    };
  });
}
