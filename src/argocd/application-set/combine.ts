// How a matrix and a merge combine the rows of their generators.
import { asGoText, asStringMap, isStringMap } from './parameters';
import { ANY_ROW, mayHave, Row } from './row';
import { Unknown } from './unknown';
import { identity, isKnown, isTree, mapChildren, Opaque, put, Tree, Value, valueAt } from '../../values/value';

type Refuse = (problem: string) => void;

/** One row of a matrix. With `goTemplate` the first generator wins; without it, all is text and the two must agree. */
export function joinRows(
  first: Row,
  second: Row,
  { goTemplate, refuse }: { goTemplate: boolean; refuse: Refuse },
): Row {
  if (goTemplate) return override(second, first, refuse);
  const [ours, theirs] = [first, second].map(
    ({ parameters }) => mapChildren(parameters, (value) => (isKnown(value) ? asGoText(value) : value)) as Tree,
  );
  const clash = Object.keys(theirs).find((name) => Object.hasOwn(ours, name) && ours[name] !== theirs[name]);
  if (clash) refuse(`both generators of a matrix give ${JSON.stringify(clash)}, with different values`);
  return override({ ...second, parameters: theirs }, { ...first, parameters: ours }, refuse);
}

/** The rows of a merge's first generator, each overridden by the later generators' rows that agree in all keys. */
export function mergeRows(tables: Row[][], mergeKeys: string[], refuse: Refuse): Row[] {
  const keyOf = (row: Row): string | undefined => {
    const values = mergeKeys.map((key) => valueAt(row.parameters, [key]) ?? (mayHave(row, key) ? new Unknown() : null));
    return isKnown(values) ? identity(values) : undefined;
  };
  if (tables.some((rows) => new Set(rows.map(keyOf)).size < rows.length)) {
    refuse(`two rows of one generator in a merge have the same ${mergeKeys.join(' and ')}`);
  }
  const merged = tables.reduce((rows, overrides) => {
    const byKey = new Map(overrides.map((row) => [keyOf(row), row]));
    const allKnown = overrides.every(({ certain }) => certain) && !byKey.has(undefined);
    const unknownMatch = anyOf(overrides, mergeKeys);
    return rows.map((row) => {
      const key = keyOf(row);
      const match = allKnown && key !== undefined ? byKey.get(key) : unknownMatch;
      if (!match) return row;
      return { ...override(row, match, refuse), elements: [...row.elements, ...match.elements], certain: row.certain };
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

/** The parameters of both rows, with the value of `winner` where both have one. */
function override(base: Row, winner: Row, refuse: Refuse): Row {
  // A Git file or a service may override this parameter, so its value is unknown at synth.
  const unlessOverridden = (value: Value, name: string | number): Value =>
    mayHave(winner, String(name)) && isKnown(value) ? new Unknown() : value;
  return {
    parameters: mergeParameters(mapChildren(base.parameters, unlessOverridden), winner.parameters, refuse) as Tree,
    openPrefixes: [...base.openPrefixes, ...winner.openPrefixes],
    elements: [...winner.elements, ...base.elements],
    certain: base.certain && winner.certain,
    literal: base.literal && winner.literal,
  };
}

/** Maps are merged, and any other value of `winner` replaces that of `base`. */
function mergeParameters(base: Value | undefined, winner: Value, refuse: Refuse): Value {
  if (isTree(winner) && base instanceof Opaque) return new Unknown();
  if (!isTree(winner) || !isTree(base)) return winner;
  const [first] = Object.keys(winner);
  if (isStringMap(base) && !isStringMap(winner) && first !== undefined) {
    refuse(
      `Argo CD fails to merge a map with the key ${JSON.stringify(first)} into another generator's values, labels or annotations; give that map another name`,
    );
  }
  const result = { ...base };
  for (const [key, value] of Object.entries(winner)) {
    put(result, key, mergeParameters(valueAt(base, [key]), value, refuse));
  }
  return isStringMap(base) ? asStringMap(result) : result;
}
