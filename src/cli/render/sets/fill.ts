// Fills rows into a set's templates, with Helm for what the checks leave unknown.
import { MissingKey, runGoTemplates } from './go-template';
import {
  missingKeyOption,
  fillPlainText,
  mapTemplatedText,
  TemplateFiller,
} from '../../../argocd/application-set/fill';
import { Row } from '../../../argocd/application-set/row';
import { Path, Tree, Value } from '../../../values/value';
import { Context } from '../session';

/** The set whose rows are being made. */
export interface SetContext extends Context {
  readonly spec: Tree;
  readonly namespace: string;
  /** The cluster Secrets that the input declares. */
  readonly clusters: Tree[];
}

/** A copy of `template` for each row, with its strings and keys filled in. */
export async function fillForRows(template: Value, rows: Row[], set: SetContext): Promise<Value[]> {
  const filled = await fillTexts(textsIn(template), rows, set);
  return filled.map((results) => mapTemplatedText(template, (text) => results.get(text)!));
}

/**
 * The second generator of a matrix, for each row of the first. With `goTemplate`, an entry of a generator's `values`
 * that names a parameter which the row lacks stays as it is, and is later filled with the generator's own row alone.
 */
export async function fillSecondGenerator(entry: Value, rows: Row[], set: SetContext): Promise<Value[]> {
  if (!set.spec.goTemplate) return fillForRows(entry, rows, set);
  const isValue = (path: Path): boolean => path.at(-2) === 'values' && !path.includes('elements');
  const fields = await fillTexts(
    textsIn(entry, (path) => !isValue(path)),
    rows,
    set,
  );
  const values = new Map<string, string[]>();
  for (const text of textsIn(entry, isValue)) values.set(text, await fillOrKeep(text, rows, set));
  return rows.map((_, index) =>
    mapTemplatedText(entry, (text, path) => (isValue(path) ? values.get(text)![index] : fields[index].get(text)!)),
  );
}

function textsIn(template: Value, isWanted: (path: Path) => boolean = () => true): string[] {
  const texts = new Set<string>();
  mapTemplatedText(template, (text, path) => {
    if (isWanted(path)) texts.add(text);
    return text;
  });
  return [...texts];
}

/** For each row, what each text becomes. */
async function fillTexts(texts: string[], rows: Row[], set: SetContext): Promise<Map<string, string>[]> {
  const results = set.spec.goTemplate
    ? await runGoTemplates(texts, rows, missingKeyOption(set.spec), set)
    : rows.map((row) => texts.map((text) => fillPlainText(text, row)));
  return results.map((filled) => new Map(texts.map((text, index) => [text, filled[index]])));
}

/** For each row, the Go template filled in, or unchanged if it reads a parameter that the row lacks. */
async function fillOrKeep(text: string, rows: Row[], set: SetContext): Promise<string[]> {
  const filler = new TemplateFiller({ goTemplate: true, goTemplateOptions: ['missingkey=error'] });
  const candidates = rows.filter(
    (row) => !filler.piecesOf(text, row).some((piece) => piece.kind === 'missing' && piece.fails),
  );
  const filled = new Map<Row, string>();
  const tryRows = async (some: Row[]): Promise<void> => {
    try {
      (await runGoTemplates([text], some, 'error', set)).forEach(([result], index) => filled.set(some[index], result));
    } catch (error) {
      if (!(error instanceof MissingKey)) throw error;
      // Helm stops at the first row that fails.
      if (some.length > 1) for (const row of some) await tryRows([row]);
    }
  };
  await tryRows(candidates);
  return rows.map((row) => filled.get(row) ?? text);
}
