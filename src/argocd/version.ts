import { VERSIONS } from './fields.generated';

/** An Argo CD version as `major.minor`. Patch releases change neither fields nor rules. */
export type Version = string;

/** The oldest version that the field table knows. */
export const OLDEST: Version = VERSIONS[0];

/** Reads `2.14`, `v3.1.2` or `3.2.0-rc1`. */
export function parseVersion(text: string): Version | undefined {
  return /^v?(\d+\.\d+)(\.\d+([-+][\w.+-]+)?)?$/.exec(text)?.[1];
}

/** Whether `version` is `first` or later. */
export function atLeast(version: Version, first: Version): boolean {
  if (version === first) return true;
  const [major, minor] = version.split('.').map(Number);
  const [firstMajor, firstMinor] = first.split('.').map(Number);
  return major === firstMajor ? minor >= firstMinor : major > firstMajor;
}
