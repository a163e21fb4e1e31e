// Fills the placeholders of a set with the parameters of rows.
import { runGoTemplates } from './go-template';
import { isTemplated } from '../../../argocd/application-set/generators';
import { isTree, mapChildren, Tree, Value, valueAt } from '../../../values/value';
import { stringsIn } from '../data';
import { Context } from '../session';

/** The set whose rows are being made. */
export interface SetContext extends Context {
  readonly spec: Tree;
  /** The cluster Secrets that the input declares. */
  readonly clusters: Tree[];
}

/** A copy of `template` for each row, with its strings and keys filled in. */
export async function fillForRows<T extends Value>(template: T, rows: Tree[], set: SetContext): Promise<T[]> {
  const found = new Set<string>();
  mapText(template, (text) => {
    if (isTemplated(text)) found.add(text);
    return text;
  });
  if (found.size === 0 || rows.length === 0) return rows.map(() => template);

  const templates = [...found];
  const results = set.spec.goTemplate
    ? await runGoTemplates(
        rows.map((row) => ({ templates, row })),
        stringsIn(set.spec.goTemplateOptions),
        set,
      )
    : rows.map((row) => templates.map((text) => fillPlaceholders(text, row)));
  return results.map((texts) => {
    const filled = new Map(templates.map((text, index) => [text, texts[index]]));
    return mapText(template, (text) => filled.get(text) ?? text) as T;
  });
}

/** Without Go templates, a placeholder that the row has no text for stays as it is. */
function fillPlaceholders(text: string, row: Tree): string {
  return text.replace(/\{\{(.*?)\}\}/gs, (placeholder, name: string) => {
    const value = valueAt(row, [name.trim()]);
    return typeof value === 'string' ? value : placeholder;
  });
}

function mapText(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value);
  if (!isTree(value)) return mapChildren(value, (child) => mapText(child, change));
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [change(key), mapText(child, change)]));
}
