// Small tools that the checks share.
import { Finding, Rule } from '../findings/finding';
import { isTree, itemsOf, Path, Tree, Value } from '../values/value';

/** What is wrong and what to do about it, as in a finding. */
export type Mistake = readonly [problem: string, fix: string];

export function finding(rule: Rule, path: Path, value: Value | undefined, problem: string, fix: string): Finding {
  return { rule, path, value, problem, fix };
}

/** The finding for a mistake, if there is one. */
export function findingIf(rule: Rule, path: Path, value: Value | undefined, mistake: Mistake | undefined): Finding[] {
  return mistake ? [finding(rule, path, value, ...mistake)] : [];
}

/** The findings with `base` put before each path, for a check that was given only that field. */
export function below(base: Path, findings: Finding[]): Finding[] {
  return findings.map((found) => ({ ...found, path: [...base, ...found.path] }));
}

/** Checks each item of a list that is text known at synth. */
export function checkEachText(list: Value | undefined, check: (text: string, index: number) => Finding[]): Finding[] {
  return Array.isArray(list) ? list.flatMap((item, index) => (typeof item === 'string' ? check(item, index) : [])) : [];
}

/** Checks each item of a list that is a map known at synth. */
export function checkEachTree(list: Value | undefined, check: (tree: Tree, index: number) => Finding[]): Finding[] {
  return Array.isArray(list) ? list.flatMap((item, index) => (isTree(item) ? check(item, index) : [])) : [];
}

/** The items of a list whose text at `key` an earlier item has too, once both are normalized. */
export function repeatsIn(
  list: Value | undefined,
  key: string,
  normalize = (text: string): string => text,
): [text: string, index: number][] {
  const seen = new Set<string>();
  const repeats: [string, number][] = [];
  itemsOf(list).forEach((item, index) => {
    const text = isTree(item) ? item[key] : undefined;
    if (typeof text !== 'string') return;
    if (seen.has(normalize(text))) repeats.push([text, index]);
    seen.add(normalize(text));
  });
  return repeats;
}

/** The keys or indexes of a map or a list, each with its child. Any other value has none. */
export function entriesOf(value: Value | undefined): [key: string | number, child: Value][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isTree(value) ? Object.entries(value) : [];
}
