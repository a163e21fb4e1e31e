// What a check does about the version of Argo CD.
import { Finding, Rule, Subject } from './rule';
import { atLeast, Version } from '../argocd/version';
import { Path, Value } from '../values/value';

export const VERSION_RULES = {
  tooOld: {
    id: 'needs-newer-argocd',
    level: 'error',
    summary: 'The given `version` of Argo CD lacks a field, a sync option or `oci://` URLs.',
  },
} satisfies Record<string, Rule>;

/** Whether the subject's Argo CD is `first` or later. With no version given it is the newest. */
export function hasVersion({ version }: Subject, first: Version): boolean {
  return version === undefined || atLeast(version, first);
}

/** The finding for something that came with the version `first`. */
export function tooOld(
  { version }: Subject,
  first: Version,
  path: Path,
  value?: Value,
  instead = 'remove it',
): Finding {
  const problem = `needs Argo CD ${first} or later, but the version is ${version}`;
  return { rule: VERSION_RULES.tooOld, path, value, problem, fix: `${instead}, or upgrade Argo CD` };
}

/** That finding, unless the subject's Argo CD is new enough. */
export function checkVersion(subject: Subject, first: Version, path: Path, value?: Value, instead?: string): Finding[] {
  return hasVersion(subject, first) ? [] : [tooOld(subject, first, path, value, instead)];
}
