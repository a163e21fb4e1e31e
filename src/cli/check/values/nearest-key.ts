// Guesses which key of a chart was meant by one that it does not know.
import { ANY, Key, keysBelow, takesAnyName, withLinks } from './key';
import { closest } from '../../../checks/suggest';
import { isTree, Value } from '../../../values/value';

interface ReadKey {
  readonly path: string[];
  readonly keys: Key[];
}

/** The path of a key that the chart reads: the same name at another level, or a name like it. */
export function nearestKey(
  root: Key,
  given: string[],
  value: Value,
  isSet: (key: string[]) => boolean,
): string[] | undefined {
  const [parent, name] = [given.slice(0, -1), given.at(-1)!];
  const isSubChart = (top: string): boolean => keysBelow([root], top).some(({ isChart }) => isChart);
  // A value that is given to one sub-chart is not meant for another.
  const all = readKeys(withLinks([root]), [], false).filter(
    ({ path: [top] }) => top === given[0] || !isSubChart(top) || !isSubChart(given[0]),
  );
  const fitting = all.filter(({ keys }) => fitOf(keys, value) > 0);
  const levelsAway = ({ path }: ReadKey): number => levelsBetween(parent, path.slice(0, -1));
  const best = (options: ReadKey[]): string[] | undefined =>
    options.sort((a, b) => fitOf(b.keys, value) - fitOf(a.keys, value) || levelsAway(a) - levelsAway(b))[0]?.path;
  const named = (options: ReadKey[], wanted?: string): ReadKey[] => options.filter((one) => lastOf(one) === wanted);
  const misspelled = (options: ReadKey[]): ReadKey[] => named(options, closest(name, options.map(lastOf), 2));
  const only = (options: ReadKey[]): string[] | undefined => (options.length === 1 ? options[0].path : undefined);

  const siblings = all.filter((one) => levelsAway(one) === 0);
  // Too many maps have a key `enabled` for its name to tell which is meant.
  const aboveOrBelow = name === 'enabled' ? [] : fitting.filter((one) => levelsAway(one) < Infinity);
  const content = isTree(value) ? Object.keys(value) : [];
  // Beside a `compactor`, a `bloomCompactor` is something else.
  const renamed = siblings.filter((one) => fitting.includes(one) && !isSet(one.path));
  return (
    // As in `"image.tag": 1`, which is one key.
    only(all.filter(({ path }) => path.join('.') === given.join('.'))) ??
    best(misspelled(siblings)) ??
    best(named(aboveOrBelow, name)) ??
    // Its content belongs in its place.
    (content.every((inner) => named(siblings, inner).length) ? best(named(siblings, content[0])) : undefined) ??
    only(named(fitting, name)) ??
    best(misspelled(aboveOrBelow)) ??
    best(renamed.filter((one) => shareAWord(name, lastOf(one)))) ??
    best(named(fitting, name).filter(({ path }) => isAlike(path, given))) ??
    only(renamed.filter(({ keys }) => content.length > 0 && content.every((inner) => hasName(keys, inner))))
  );
}

/** The names that the chart reads in the map that holds a key. */
export function namesBeside(root: Key, given: string[]): string[] {
  return readNames(given.slice(0, -1).reduce(keysBelow, withLinks([root])), false).filter((name) => name !== 'global');
}

function hasName(keys: Key[], name: string): boolean {
  return keys.some(({ children }) => children.has(name));
}

function lastOf({ path }: ReadKey): string {
  return path.at(-1)!;
}

function readKeys(parents: Key[], path: string[], isInFreeForm: boolean): ReadKey[] {
  const isUsed = isInFreeForm || parents.some(({ isFreeForm }) => isFreeForm);
  return readNames(parents, isUsed)
    .filter((name) => name !== 'global' || path.length === 0)
    .flatMap((name) => {
      const keys = keysBelow(parents, name);
      return [{ path: [...path, name], keys }, ...readKeys(keys, [...path, name], isUsed)];
    });
}

/** Those that are read by name, and the defaults of a map that is used as a whole. */
function readNames(parents: Key[], isUsed: boolean): string[] {
  const names = parents
    .flatMap(({ children }) => [...children])
    .flatMap(([name, key]) => (typeof name === 'string' && (key.isRead || (isUsed && key.isInDefaults)) ? name : []));
  return [...new Set(names)];
}

/** How well a value would fit at a key, from 0 to 1: for a map, the share of its names that are known there. */
function fitOf(keys: Key[], value: Value): number {
  const names = isTree(value) ? Object.keys(value) : [];
  if (Array.isArray(value) && keys.some(({ children }) => children.has(ANY))) return 1;
  if (names.length === 0) return isTree(value) || takesAnyName(keys) ? 1 : 0;
  const share = names.filter((name) => keysBelow(keys, name).length > 0).length / names.length;
  return takesAnyName(keys) ? Math.max(share, 0.5) : share;
}

/** How many names must be left out of the longer path to get the shorter. It is infinite if that cannot be done. */
function levelsBetween(a: string[], b: string[]): number {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  const matched = longer.reduce((count, name) => count + Number(name === shorter[count]), 0);
  return matched === shorter.length ? longer.length - shorter.length : Infinity;
}

/** As `service.port` and `extraService.port` are. */
function isAlike(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((name, at) => shareAWord(name, b[at]));
}

/** As `replicas` and `replicaCount` do, or `env` and `extraEnv`. */
function shareAWord(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) =>
    name.split(/[-_]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase().replace(/s$/, '')),
  );
  return first.every((word) => second.includes(word)) || second.every((word) => first.includes(word));
}
