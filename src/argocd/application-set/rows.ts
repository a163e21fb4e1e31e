// The rows that a set's generators give. The checks and the preview both run this, each with its own `RowContext`.
import { joinRows, mergeRows } from './combine';
import { GENERATOR_KINDS, isCombination, isTemplated, MAX_NESTING } from './generators';
import { flatten, withoutNulls } from './parameters';
import { ANY_ROW, exactRow, Row } from './row';
import { select } from './selector';
import { resultOf, Steps } from './steps';
import { withoutPlaceholders } from './unknown';
import { contains, isTree, itemsOf, Opaque, Path, Tree, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';

export const MAX_ROWS = 10_000;
const TOO_MANY_ROWS = `it gives more than the limit of ${MAX_ROWS.toLocaleString('en')} rows`;

/** What the preview works out with Git and Helm, and synth leaves unknown. */
export interface RowContext {
  readonly goTemplate: boolean;
  /** The rows of a generator that reads Git, clusters or a service. */
  externalRows(kind: string, fields: Tree): Row[] | Promise<Row[]>;
  /** A matrix's second generator, filled in for each row of the first. Undefined leaves its placeholders unknown. */
  fillGenerator(entry: Value, rows: Row[]): Value[] | undefined | Promise<Value[]>;
  /** Called when a set cannot be expanded. If it does not throw, the rows that are still known are returned. */
  refuse(problem: string): void;
}

/** The one generator of an item of `generators`. */
export function soleGenerator(entry: Value | undefined): [kind: string, fields: Tree] | undefined {
  const kinds = kindsOf(entry);
  const fields = kinds.length === 1 ? valueAt(entry, kinds) : undefined;
  return isTree(fields) ? [kinds[0], fields] : undefined;
}

function kindsOf(entry: Value | undefined): string[] {
  return GENERATOR_KINDS.filter((kind) => valueAt(entry, [kind]) != null);
}

/** The rows of an item of `generators`, which stands at `path`, inside `depth` matrices and merges. */
export function* rowsOf(entry: Value, path: Path, context: RowContext, depth = 0): Steps<Row[]> {
  const [kind, fields] = soleGenerator(entry) ?? [];
  if (!kind || !fields) {
    const kinds = kindsOf(entry).join(' and ') || 'no generator';
    return refused(`an item of generators has ${kinds}; give it exactly one`, context);
  }
  if (isCombination(kind) && depth >= MAX_NESTING) {
    return refused('matrix and merge generators can be nested only once', context);
  }
  const rows = yield* generate(kind, fields, [...path, kind], context, depth);
  if (rows.length > MAX_ROWS) context.refuse(TOO_MANY_ROWS);
  return select(rows, valueAt(entry, ['selector']), context.refuse);
}

type ChildRows = (child: Value, index: number) => Steps<Row[]>;

function* generate(kind: string, fields: Tree, path: Path, context: RowContext, depth: number): Steps<Row[]> {
  const childRows: ChildRows = (child, index) => rowsOf(child, [...path, 'generators', index], context, depth + 1);
  switch (kind) {
    case 'list':
      return [...elementRows(fields.elements, path, context), ...elementsYamlRows(fields.elementsYaml, path, context)];
    case 'matrix':
      return yield* matrixRows(itemsOf(fields.generators), childRows, context);
    case 'merge':
      return yield* mergedRows(fields, childRows, context);
    default:
      return yield* resultOf(context.externalRows(kind, fields));
  }
}

function refused(problem: string, context: RowContext): Row[] {
  context.refuse(problem);
  return [ANY_ROW];
}

const NOT_MAPS = "a list generator's elements must be maps";

function elementRows(elements: Value | undefined, path: Path, context: RowContext): Row[] {
  if (elements instanceof Opaque) return [ANY_ROW];
  return itemsOf(elements).flatMap((element, index) => {
    if (!isTree(element)) return refused(NOT_MAPS, context);
    const row = context.goTemplate ? exactRow(element) : flatElementRow(element, context);
    return [{ ...row, elements: [[...path, 'elements', index]], literal: true }];
  });
}

/** Without `goTemplate`, an element holds only strings, and a map of strings under `values`. */
function flatElementRow({ values = {}, ...others }: Tree, context: RowContext): Row {
  const written = [...Object.entries(others), ...(isTree(values) ? Object.entries(values) : [['values', null]])];
  const notText = written.find(([, value]) => typeof value !== 'string');
  if (notText) {
    context.refuse(`${JSON.stringify(notText[0])} in a list generator is not text; quote it, or set goTemplate`);
  }
  if (!isTree(values)) return { ...exactRow(flatten(others)), openPrefixes: ['values.'] };
  return exactRow(flatten({ ...others, values }));
}

function elementsYamlRows(text: Value | undefined, path: Path, context: RowContext): Row[] {
  if (!text) return [];
  if (typeof text !== 'string') return [ANY_ROW];
  const { documents, error } = parseYaml(text, 'elementsYaml');
  if (error) return refused(`${error.location}: ${error.problem}`, context);
  const [elements = []] = documents;
  if (!Array.isArray(elements)) return refused(NOT_MAPS, context);
  return elements.flatMap((element, index) =>
    isTree(element)
      ? [{ ...exactRow(element), elements: [[...path, 'elementsYaml', index]] }]
      : refused(NOT_MAPS, context),
  );
}

function* matrixRows(children: Value[], childRows: ChildRows, context: RowContext): Steps<Row[]> {
  if (children.length !== 2) return refused(`a matrix needs two generators, and has ${children.length}`, context);
  const firsts = yield* childRows(children[0], 0);
  if (firsts.length === 0) return [];

  // Argo CD fills each row of the first generator into the second, but not into the selector beside it.
  const second = withoutNulls(children[1]);
  const withSelector = (filled: Value): Value => {
    const selector = valueAt(second, ['selector']);
    return isTree(filled) && selector ? { ...filled, selector } : filled;
  };
  const filled = contains(second, isTemplated) ? yield* resultOf(context.fillGenerator(second, firsts)) : undefined;
  if (!filled) return allPairs(firsts, yield* childRows(withSelector(withoutPlaceholders(second)), 1), context);

  const rows: Row[] = [];
  for (const [index, first] of firsts.entries()) {
    if (rows.length > MAX_ROWS) return [...rows, ...refused(TOO_MANY_ROWS, context)];
    for (const row of yield* childRows(withSelector(filled[index]), 1)) {
      rows.push({ ...joinRows(first, row, context), literal: false });
    }
  }
  return rows;
}

/** Past the limit this is a sample, taken along the diagonals so that it has every row of both sides. */
function allPairs(firsts: Row[], seconds: Row[], context: RowContext): Row[] {
  if (firsts.length * seconds.length <= MAX_ROWS) {
    return firsts.flatMap((first) => seconds.map((second) => joinRows(first, second, context)));
  }
  const omitted = refused(TOO_MANY_ROWS, context);
  const [long, short] = [Math.max(firsts.length, seconds.length), Math.min(firsts.length, seconds.length)];
  const sample = Array.from({ length: Math.max(long, MAX_ROWS) }, (_, index) => {
    const inLong = index % long;
    const inShort = (inLong + Math.floor(index / long)) % short;
    const [first, second] = firsts.length === long ? [inLong, inShort] : [inShort, inLong];
    return { ...joinRows(firsts[first], seconds[second], context), literal: false };
  });
  return [...sample, ...omitted];
}

function* mergedRows({ generators, mergeKeys }: Tree, childRows: ChildRows, context: RowContext): Steps<Row[]> {
  const [children, keys] = [itemsOf(generators), itemsOf(mergeKeys)];
  if (children.length < 2 || keys.length === 0 || !keys.every((key) => typeof key === 'string')) {
    return refused('a merge needs mergeKeys and at least two generators', context);
  }
  const tables: Row[][] = [];
  for (const [index, child] of children.entries()) tables.push(yield* childRows(child, index));
  return mergeRows(tables, keys, context.refuse);
}
