// Versions and ranges as Argo CD and Helm read them, with Masterminds/semver. npm's rules differ in their operators,
// in leading zeros, and in which pre-releases a range admits.
import { compare as compareSemver } from 'semver';

const SUFFIXES = /(?:-([\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*))?(?:\+[\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*)?/.source;
const VERSION = new RegExp(String.raw`^v?(\d+(?:\.\d+){0,2})${SUFFIXES}$`);
/** One comparison of a range, such as `>= 1.x`, with the separator after it. */
const COMPARISON = new RegExp(
  String.raw`(!=|[<>]=?|=[<>]?|~>?|\^|)\s*v?((?:\d+|[xX*])(?:\.(?:\d+|[xX*])){0,2})${SUFFIXES}(?:\s*,\s*(?=\S)|\s+|$)`,
  'gy',
);

interface Version {
  /** Major, minor and patch. In a range, they end before the first one that is missing or a wildcard. */
  readonly numbers: number[];
  readonly prerelease?: string;
}

/** Whether text names one version, where `1.2` and `2025.03.01` count as one. */
export function isVersion(text: string): boolean {
  return parseVersion(text) !== undefined;
}

/** Whether a Git tag looks like a version, but is refused as one. Argo CD then resolves no range in its repository. */
export function isMalformedVersion(tag: string): boolean {
  return VERSION.test(tag) && !isVersion(tag);
}

/** The name with the highest version in a range, if there is one. */
export function highestIn(range: string, names: string[]): string | undefined {
  const alternatives = range.split('||').map(parseComparisons);
  if (!alternatives.every((comparisons) => comparisons !== undefined)) return undefined;
  return names
    .flatMap((name) => {
      const version = parseVersion(name);
      return version && alternatives.some((comparisons) => satisfiesAll(version, comparisons)) ? { name, version } : [];
    })
    .sort((a, b) => compare(b.version, a.version))[0]?.name;
}

function parseVersion(text: string): Version | undefined {
  const [, numbers, prerelease] = VERSION.exec(text) ?? [];
  return numbers ? toVersion(numbers, prerelease) : undefined;
}

function toVersion(dotted: string, prerelease: string | undefined): Version | undefined {
  if (prerelease && /(^|\.)0\d+(\.|$)/.test(prerelease)) return undefined;
  return { numbers: dotted.split(/[xX*]/)[0].split('.').filter(Boolean).map(Number), prerelease };
}

type Comparison = [operator: string, bound: Version];

function parseComparisons(text: string): Comparison[] | undefined {
  const expanded = text.trim().replace(/(?<!\S)(\S+)\s+-\s+/g, '>=$1, <=');
  const matches = [...expanded.matchAll(COMPARISON)];
  const comparisons = matches.flatMap(([, operator, numbers, prerelease]): Comparison[] => {
    const bound = toVersion(numbers, prerelease);
    return bound ? [[operator, bound]] : [];
  });
  const isComplete = expanded && matches.map(([all]) => all).join('') === expanded;
  return isComplete && comparisons.length === matches.length ? comparisons : undefined;
}

/** A pre-release in any one bound, as in `>=1.0.0-0`, admits the pre-releases of every version. */
function satisfiesAll(version: Version, comparisons: Comparison[]): boolean {
  if (version.prerelease && !comparisons.some(([, bound]) => bound.prerelease)) return false;
  return comparisons.every(([operator, bound]) => satisfies(version, operator, bound));
}

function satisfies(version: Version, operator: string, bound: Version): boolean {
  const order = compare(version, bound);
  const given = bound.numbers.length;
  /** The order by the first `count` numbers alone. */
  const orderOf = (count: number): number => compareNumbers(version, bound, count);
  const firstNonZero = bound.numbers.findIndex(Boolean);
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
    case '=>':
      return order >= 0;
    case '>':
      return (given % 3 ? orderOf(given) : order) > 0;
    case '<=':
    case '=<':
      return (given === 3 ? order : orderOf(given || 2)) <= 0;
    case '!=':
      if (given === 2) return orderOf(2) !== 0 || version.prerelease !== bound.prerelease;
      return (given === 1 ? orderOf(1) : order) !== 0;
    case '^':
      return order >= 0 && orderOf(firstNonZero < 0 ? given || 3 : firstNonZero + 1) === 0;
    case '~':
    case '~>':
      return order >= 0 && ((given === 3 && firstNonZero < 0) || orderOf(Math.min(given, 2)) === 0);
    default:
      return given === 3 ? order === 0 : order >= 0 && orderOf(given) === 0;
  }
}

function compareNumbers(a: Version, b: Version, count: number): number {
  const differences = [0, 1, 2].map((index) => (a.numbers[index] ?? 0) - (b.numbers[index] ?? 0));
  return differences.slice(0, count).find(Boolean) ?? 0;
}

function compare(a: Version, b: Version): number {
  return compareNumbers(a, b, 3) || compareSemver(`0.0.0${suffixOf(a)}`, `0.0.0${suffixOf(b)}`);
}

function suffixOf({ prerelease }: Version): string {
  return prerelease ? `-${prerelease}` : '';
}
