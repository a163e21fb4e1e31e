// A set's rows as far as they are known at synth: without Git, a cluster, a service, or running a Go template.
import { TemplateFiller } from './fill';
import { EffectiveTemplate, templatesOf } from './generators';
import { ANY_ROW, Row } from './row';
import { RowContext, rowsOf } from './rows';
import { runSync } from './steps';
import { typicalRow } from './typical-rows';
import { sizeOf } from '../../values/size';
import { itemsOf, Opaque, Path, Value, valueAt } from '../../values/value';

/** How many bytes of a matrix's second generator are filled in, over all the rows of the first. */
const MAX_FILLED_BYTES = 200_000;

export interface TemplateWithRows extends EffectiveTemplate {
  readonly rows: Row[];
}

/** Each template of a set, with the rows that are filled into it. */
export function templatesWithRows(spec: Value | undefined): TemplateWithRows[] {
  const filler = new TemplateFiller(spec);
  const entries = valueAt(spec, ['generators']);
  const indexes = new Map(itemsOf(entries).map((entry, index) => [entry, index]));
  const rowsOfEntry = (entry: Value): Row[] => knownRows(entry, ['spec', 'generators', indexes.get(entry)!], filler);
  return templatesOf(spec).map((template) => ({
    ...template,
    rows: entries instanceof Opaque ? [ANY_ROW] : template.entries.flatMap(rowsOfEntry),
  }));
}

/** The rows of an item of `generators`, which stands at `path`, inside `depth` matrices and merges. */
export function knownRows(entry: Value, path: Path, filler: TemplateFiller, depth = 0): Row[] {
  const context: RowContext = {
    goTemplate: filler.goTemplate,
    externalRows: (kind, fields) => [typicalRow(kind, fields, filler.goTemplate)],
    fillGenerator: (generator, rows) =>
      rows.length * sizeOf(generator) > MAX_FILLED_BYTES
        ? undefined
        : rows.map((row) => filler.fill(generator, row).value),
    // The checks report each such mistake themselves, with its path and its fix.
    refuse: () => {},
  };
  return runSync(rowsOf(entry, path, context, depth));
}
