// The rows that a set's generators give, as far as they are known at synth.
import { TemplateFiller } from './fill';
import { ANY_ROW, typicalRow, withPrefix } from './typical-rows';
import { mayHave, Row } from './row';
import { select } from './selector';
import { Unknown, withoutPlaceholders } from './unknown';
import { EffectiveTemplate, GENERATOR_KINDS, isCombination, isTemplated, MAX_NESTING, templatesOf } from './generators';
import {
  contains,
  identity,
  isKnown,
  isTree,
  itemsOf,
  mapChildren,
  Opaque,
  Path,
  put,
  Tree,
  Value,
  valueAt,
} from '../../values/value';
import { parseYaml } from '../../yaml/values';
import { sizeOf } from '../../values/size';

/** A larger matrix gives only so many of its rows, among which is each row of its two generators. */
const MAX_MATRIX_ROWS = 10_000;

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
  return templatesOf(spec).map((template) => ({
    ...template,
    rows:
      entries instanceof Opaque
        ? [ANY_ROW]
        : template.entries.flatMap((entry) => rowsOf(entry, ['spec', 'generators', indexes.get(entry)!], filler)),
  }));
}

/** The one generator of an item of `generators`. */
export function soleGenerator(entry: Value | undefined): [kind: string, fields: Tree] | undefined {
  const kinds = GENERATOR_KINDS.filter((kind) => valueAt(entry, [kind]) !== undefined);
  const fields = kinds.length === 1 ? valueAt(entry, kinds) : undefined;
  return isTree(fields) ? [kinds[0], fields] : undefined;
}

/** The rows of an item of `generators`, which stands at `path`, inside `depth` matrices and merges. */
export function rowsOf(entry: Value, path: Path, filler: TemplateFiller, depth = 0): Row[] {
  const [kind, fields] = soleGenerator(entry) ?? [];
  if (!kind || !fields || (isCombination(kind) && depth >= MAX_NESTING)) return [ANY_ROW];
  const childRows = (child: Value, index: number): Row[] =>
    rowsOf(child, [...path, kind, 'generators', index], filler, depth + 1);
  const selector = valueAt(entry, ['selector']);
  switch (kind) {
    case 'list':
      return select(listRows(fields, [...path, kind], filler.goTemplate), selector);
    case 'matrix':
      return select(matrixRows(itemsOf(fields.generators), childRows, filler), selector);
    case 'merge':
      return select(mergeRows(itemsOf(fields.generators).map(childRows), fields.mergeKeys), selector);
    default:
      return select([typicalRow(kind, fields, filler.goTemplate)], selector);
  }
}

function listRows({ elements, elementsYaml }: Tree, path: Path, goTemplate: boolean): Row[] {
  const rowOf = (element: Value, at: Path, literal: boolean): Row => {
    if (!isTree(element)) return ANY_ROW;
    const { values, ...others } = element;
    const isFlat = goTemplate || values === undefined;
    const parameters = isFlat ? element : { ...others, ...withPrefix('values.', isTree(values) ? values : {}) };
    return {
      parameters,
      openPrefixes: isFlat || isTree(values) ? [] : ['values.'],
      elements: [[...path, ...at]],
      certain: true,
      literal,
    };
  };
  const listed =
    elements instanceof Opaque
      ? [ANY_ROW]
      : itemsOf(elements).map((element, index) => rowOf(element, ['elements', index], true));
  if (elementsYaml === undefined) return listed;
  const [parsed] = typeof elementsYaml === 'string' ? parseYaml(elementsYaml).documents : [];
  return [
    ...listed,
    ...(Array.isArray(parsed)
      ? parsed.map((element, index) => rowOf(element, ['elementsYaml', index], false))
      : [ANY_ROW]),
  ];
}

function matrixRows(
  children: Value[],
  childRows: (child: Value, index: number) => Row[],
  filler: TemplateFiller,
): Row[] {
  if (children.length !== 2) return [ANY_ROW];
  const firsts = childRows(children[0], 0);
  const second = children[1];
  const seconds = childRows(withoutPlaceholders(second), 1);
  const isSmall = firsts.length * seconds.length <= MAX_MATRIX_ROWS;
  // Argo CD fills each row of the first generator into the second.
  if (isSmall && contains(second, isTemplated) && firsts.length * sizeOf(second) <= MAX_FILLED_BYTES) {
    return firsts.flatMap((a) =>
      childRows(filler.fill(second, a).value, 1).map((b) => ({ ...combine(b, a), literal: false })),
    );
  }
  const pairs = pairsOf(firsts.length, seconds.length);
  return pairs
    .map(([a, b]) => combine(seconds[b], firsts[a]))
    .map((row) => (isSmall ? row : { ...row, literal: false }));
}

/** The indexes of a matrix's rows. They run along its diagonals, so that the first of them cover both generators. */
function pairsOf(firsts: number, seconds: number): [number, number][] {
  const [long, short] = [Math.max(firsts, seconds), Math.min(firsts, seconds)];
  return Array.from({ length: Math.min(long * short, Math.max(long, MAX_MATRIX_ROWS)) }, (_, index) => {
    const inLong = index % long;
    const inShort = (inLong + Math.floor(index / long)) % short;
    return firsts >= seconds ? [inLong, inShort] : [inShort, inLong];
  });
}

function mergeRows(children: Row[][], mergeKeys: Value | undefined): Row[] {
  if (children.length < 2 || !Array.isArray(mergeKeys) || !mergeKeys.every((key) => typeof key === 'string')) {
    return [ANY_ROW];
  }
  const keyOf = (row: Row): string | undefined => {
    const values = mergeKeys.map((key) => valueAt(row.parameters, [key]) ?? (mayHave(row, key) ? new Unknown() : null));
    return isKnown(values) ? identity(values) : undefined;
  };
  const merged = children.reduce((rows, overrides) => {
    const byKey = new Map(overrides.map((override) => [keyOf(override), override]));
    const allKnown = overrides.every(({ certain }) => certain) && !byKey.has(undefined);
    const anyOverride = anyOf(overrides, mergeKeys);
    return rows.map((row) => {
      const key = keyOf(row);
      const override = allKnown && key !== undefined ? byKey.get(key) : anyOverride;
      return override
        ? { ...combine(row, override), elements: [...row.elements, ...override.elements], certain: row.certain }
        : row;
    });
  });
  return merged.map((row) => ({ ...row, literal: false }));
}

/** Stands for one of these rows or none: each parameter that one of them has, other than the merge keys, may be set. */
function anyOf(rows: Row[], mergeKeys: string[]): Row {
  const names = new Set(
    rows.flatMap(({ parameters }) => Object.keys(parameters)).filter((name) => !mergeKeys.includes(name)),
  );
  const openPrefixes = [...new Set(rows.flatMap((row) => row.openPrefixes))];
  return { ...ANY_ROW, parameters: Object.fromEntries([...names].map((name) => [name, new Unknown()])), openPrefixes };
}

/** The parameters of both rows, where those of `winner` count more. */
function combine(loser: Row, winner: Row): Row {
  const replaceable = (value: Value, name: string | number): Value =>
    mayHave(winner, String(name)) ? blurred(value) : value;
  return {
    parameters: overlay(mapChildren(loser.parameters, replaceable), winner.parameters) as Tree,
    openPrefixes: [...loser.openPrefixes, ...winner.openPrefixes],
    elements: [...winner.elements, ...loser.elements],
    certain: loser.certain && winner.certain,
    literal: loser.literal && winner.literal,
  };
}

/**
 * What is left of a value that an open row may replace. No file or service is likely to replace what a generator gives.
 */
function blurred(value: Value): Value {
  return isKnown(value) ? new Unknown() : value;
}

function overlay(loser: Value | undefined, winner: Value): Value {
  if (!isTree(winner) || loser === undefined) return winner;
  if (!isTree(loser)) return new Unknown();
  const result = { ...loser };
  for (const [key, value] of Object.entries(winner)) put(result, key, overlay(valueAt(loser, [key]), value));
  return result;
}
