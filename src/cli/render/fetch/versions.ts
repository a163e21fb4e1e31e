// Versions and ranges as Argo CD and Helm write them.
import { coerce, rcompare, satisfies, SemVer } from 'semver';

const VERSION = /^v?\d+(\.\d+){0,2}(-[\w.-]+)?(\+[\w.-]+)?$/;

/** Whether text names one version, where `1.2` counts as one. */
export function isVersion(text: string): boolean {
  return VERSION.test(text);
}

/** The name with the highest version in a range, if there is one. */
export function highestIn(range: string, names: string[]): string | undefined {
  const versions = names
    .filter(isVersion)
    .map((name) => ({ name, version: coerce(name, { includePrerelease: true }) }));
  return versions
    .filter(({ version }) => version && isInRange(version, range))
    .sort((a, b) => rcompare(a.version!, b.version!))[0]?.name;
}

/** Unlike npm's ranges, these may have commas and `!=`. */
function isInRange(version: SemVer, range: string): boolean {
  const excluding = /!=\s*([^\s,]+)/g;
  return range.split('||').some((choice) => {
    const isExcluded = [...choice.matchAll(excluding)].some(([, excluded]) => satisfies(version, excluded));
    return !isExcluded && satisfies(version, choice.replace(excluding, '').replaceAll(',', ' '));
  });
}
