// What a matrix and a merge ask of the generators that they combine.
import { SET_RULES } from './rules';
import { TemplateFiller } from '../../argocd/application-set/fill';
import { isTemplated, LocatedGenerator } from '../../argocd/application-set/generators';
import { knownRows } from '../../argocd/application-set/known-rows';
import { Row } from '../../argocd/application-set/row';
import { soleGenerator } from '../../argocd/application-set/rows';
import { GeneratedParameter, withoutPlaceholders } from '../../argocd/application-set/unknown';
import { contains, identity, isKnown, isTree, itemsOf, Path, Value, valueAt } from '../../values/value';
import { checkEachText, finding } from '../helpers';
import { Finding } from '../rule';

/** A file directly in the folder that the first generator has found. Both generators then give the same `path`. */
const FILE_IN_FOLDER = /^\{\{ *path *\}\}\/[^/]+$/;

export function checkMatrix(
  { fields: { generators }, path, depth }: LocatedGenerator,
  filler: TemplateFiller,
): Finding[] {
  if (!Array.isArray(generators)) return [];
  if (generators.length !== 2) {
    const fix =
      generators.length > 2 ? 'put the others into a matrix inside this one' : 'add one, or do without the matrix';
    return [
      finding(
        SET_RULES.nesting,
        [...path, 'generators'],
        undefined,
        `must be exactly 2, and are ${generators.length}`,
        fix,
      ),
    ];
  }
  if (filler.goTemplate) return [];
  const [first, second] = [generators[0], withoutPlaceholders(generators[1])].map((child) =>
    knownRows(child, path, filler, depth + 1),
  );
  const listed = clashingParameters(
    first.filter(({ literal }) => literal),
    second.filter(({ literal }) => literal),
  ).filter((name) => !name.startsWith('values.'));
  if (listed.length) {
    const problemWith = (name: string): string =>
      `has two generators that give ${JSON.stringify(name)} different values`;
    return listed.map((name) =>
      finding(SET_RULES.clash, path, undefined, problemWith(name), 'rename it in one of them'),
    );
  }

  const [name] = clashingParameters(first, second).filter((clashing) => !mayAgreeOn(clashing, generators[1], first));
  if (name === undefined) return [];
  const problem = `has two generators that give ${JSON.stringify(name)}, so the set fails with "duplicate key" wherever the values differ`;
  const fix = /(^|\.)path$/.test(name)
    ? 'give each Git generator its own pathParamPrefix'
    : 'rename it in one of them, or set goTemplate';
  return [finding(SET_RULES.likelyClash, path, undefined, problem, fix)];
}

/** The parameters that both sides give, unless all rows agree on the value. */
function clashingParameters(first: Row[], second: Row[]): string[] {
  const [ours, theirs] = [first, second].map(valuesByName);
  return [...ours]
    .filter(([name, values]) => {
      const all = [...values, ...(theirs.get(name) ?? [])];
      return theirs.has(name) && (new Set(all).size > 1 || all[0] instanceof GeneratedParameter);
    })
    .map(([name]) => name);
}

function valuesByName(rows: Row[]): Map<string, Set<Value>> {
  const values = new Map<string, Set<Value>>();
  for (const [name, value] of rows.flatMap(({ parameters }) => Object.entries(parameters))) {
    const counts = typeof value === 'string' ? !isTemplated(value) : value instanceof GeneratedParameter;
    if (counts) values.set(name, (values.get(name) ?? new Set<Value>()).add(value));
  }
  return values;
}

/** Whether the second generator uses the first one's parameters in a way that can make the two agree. */
function mayAgreeOn(name: string, second: Value, firstRows: Row[]): boolean {
  if (!/^path(\.|$)/.test(name) || soleGenerator(second)?.[0] !== 'git') return contains(second, isTemplated);
  const files = itemsOf(valueAt(second, ['git', 'files']));
  const firstHasFolders = firstRows.every(({ parameters }) => parameters['path.filename'] === undefined);
  const isInFolder = (file: Value): boolean =>
    isTree(file) && typeof file.path === 'string' && FILE_IN_FOLDER.test(file.path);
  return firstHasFolders && files.length > 0 && files.every(isInFolder);
}

export function checkMerge(
  { fields: { generators, mergeKeys }, path }: LocatedGenerator,
  goTemplate: boolean,
): Finding[] {
  const findings: Finding[] = [];
  if (Array.isArray(generators) && generators.length < 2) {
    const problem = `must be at least 2, and are ${generators.length}`;
    findings.push(
      finding(SET_RULES.nesting, [...path, 'generators'], undefined, problem, 'add one, or do without the merge'),
    );
  }
  if (!Array.isArray(mergeKeys)) return findings;
  if (mergeKeys.length === 0) {
    const fix = 'name the parameters that identify a row, such as "server"';
    return [...findings, finding(SET_RULES.mergeKeys, [...path, 'mergeKeys'], undefined, 'is empty', fix)];
  }

  const lists = itemsOf(generators).map((child) =>
    soleGenerator(child)?.[0] === 'list' ? itemsOf(valueAt(child, ['list', 'elements'])) : [],
  );
  const dotted = checkEachText(goTemplate ? mergeKeys : [], (key, index) => {
    if (!key.includes('.') || lists.flat().some((element) => valueAt(element, [key]) !== undefined)) return [];
    const problem = 'cannot reach into a map with goTemplate, so all rows look alike';
    return [
      finding(SET_RULES.dottedKey, [...path, 'mergeKeys', index], key, problem, 'merge on a parameter without a dot'),
    ];
  });
  const repeated = lists.flatMap((elements, child) => {
    if (!mergeKeys.every((key) => typeof key === 'string') || valueAt(generators, [child, 'selector'])) return [];
    return checkDistinctElements(elements, [...path, 'generators', child, 'list', 'elements'], mergeKeys, goTemplate);
  });
  return [...findings, ...dotted, ...repeated];
}

function checkDistinctElements(elements: Value[], path: Path, mergeKeys: string[], goTemplate: boolean): Finding[] {
  const keyPaths = mergeKeys.map((key) =>
    !goTemplate && key.startsWith('values.') ? ['values', key.slice('values.'.length)] : [key],
  );
  const firstByKey = new Map<string, number>();
  return elements.flatMap((element, index) => {
    if (!isTree(element) || !isKnown(element)) return [];
    const key = identity(keyPaths.map((at) => valueAt(element, at) ?? valueAt(element, [at.join('.')]) ?? null));
    if (!firstByKey.has(key)) firstByKey.set(key, index);
    if (firstByKey.get(key) === index) return [];
    const problem = `agrees with element ${firstByKey.get(key)} in every merge key (${mergeKeys.join(', ')})`;
    return [
      finding(
        SET_RULES.mergeKeys,
        [...path, index],
        undefined,
        problem,
        'remove one of the two, or add a key that tells them apart',
      ),
    ];
  });
}
