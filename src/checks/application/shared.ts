// What the checks of a source's several tools have in common. Their findings have paths that start at the source.
import { posix } from 'node:path';
import { Path, Tree, Value, valueAt } from '../../values/value';
import { finding, repeatsIn } from '../helpers';
import { Finding, Rule, Subject } from '../rule';

export const SHARED_RULES = {
  outside: {
    id: 'path-outside-repository',
    level: 'error',
    summary: "A source's path is absolute, or a path, a value file or a Jsonnet library leaves the repository.",
  },
  kubeVersion: {
    id: 'invalid-kube-version',
    level: 'error',
    summary: 'A `kubeVersion` does not look like `1.30` or `v1.30.2`.',
  },
  repeated: {
    id: 'repeated-name',
    level: 'warning',
    summary: 'Two parameters, variables or replica counts have one name, so one is lost.',
  },
  whitespace: {
    id: 'stray-whitespace',
    level: 'warning',
    summary:
      'A URL, a revision, a path or a name has a line break or an invisible character in it, or a space at one end.',
  },
  idle: {
    id: 'option-without-effect',
    level: 'warning',
    summary: 'An option needs another one that is not set, such as `allowEmpty` without `prune`.',
  },
} satisfies Record<string, Rule>;

/** A source that Argo CD uses, with the application that it belongs to. */
export interface SourceContext {
  readonly subject: Subject;
  readonly source: Tree;
  /** Set if this is one of the application's `sources`. */
  readonly siblings?: Siblings;
}

/** What a source can use of the application's other `sources`. */
export interface Siblings {
  /** The sources that have a `ref`, by that name after a `$`. */
  readonly byRef: ReadonlyMap<string, Tree>;
  /** Whether a token may hold refs that `byRef` lacks. */
  readonly mayHaveMore: boolean;
  /** Whether this version of Argo CD reads the refs at all. */
  readonly refsWork: boolean;
}

export function isOci(source: Tree): boolean {
  return typeof source.repoURL === 'string' && source.repoURL.startsWith('oci://');
}

/** Whether `path`, from the folder `base` or with a leading slash from the root, ends outside the root. */
export function leavesRepository(base: string, path: string): boolean {
  if (!path.includes('..')) return false;
  const resolved = posix.join('.', path.startsWith('/') ? '' : base, path);
  return resolved === '..' || resolved.startsWith('../');
}

export function checkKubeVersion(version: Value | undefined): Finding[] {
  if (typeof version !== 'string' || /^\s*v?[1-9]\d*\.\d/.test(version)) return [];
  return [
    finding(
      SHARED_RULES.kubeVersion,
      ['kubeVersion'],
      version,
      'is not a version of Kubernetes',
      'give one such as "1.30" or "v1.30.2"',
    ),
  ];
}

export function checkRepeatedNames(list: Value | undefined, path: Path): Finding[] {
  return repeatsIn(list, 'name').map(([name, index]) =>
    finding(
      SHARED_RULES.repeated,
      [...path, index, 'name'],
      name,
      'is given twice, and only one counts',
      'keep one of them',
    ),
  );
}

/**
 * A space at either end, or anywhere a character that is hard to see: other white space, a soft hyphen, or one of no
 * width.
 */
const STRAY_CHARACTER = /^ | $|[^\S ]|[\u00ad\u200b-\u200f\u2060]/;

/**
 * Checks fields of a map, or items of a list, that name something. Such text is often read from a file or pasted from a
 * page.
 */
export function checkWhitespace(holder: Value | undefined, keys: Iterable<string | number>): Finding[] {
  const findings: Finding[] = [];
  for (const key of keys) {
    const text = valueAt(holder, [key]);
    const character = typeof text === 'string' && text.trim() !== '' ? STRAY_CHARACTER.exec(text)?.[0] : undefined;
    if (!character) continue;
    const problem = `has ${nameOfCharacter(character)}, which Argo CD takes as a part of it`;
    findings.push(
      finding(
        SHARED_RULES.whitespace,
        [key],
        text,
        problem,
        'remove it; trim text that comes from a file or a command',
      ),
    );
  }
  return findings;
}

function nameOfCharacter(character: string): string {
  const names: Record<string, string> = {
    ' ': 'a space at one end',
    '\n': 'a line break',
    '\r': 'a line break',
    '\t': 'a tab',
  };
  return (
    names[character] ??
    `the invisible character U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
  );
}
