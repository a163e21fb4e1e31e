// Argo CD expands `$NAME` and `${NAME}` in some fields, and puts nothing for a name that it does not know.
import { OLDEST, Version } from '../../argocd/version';
import { unlessSecret } from '../../findings/secrets';
import { Path, Value } from '../../values/value';
import { checkEachTree, finding } from '../helpers';
import { Finding, Rule, Subject } from '../rule';
import { closest } from '../suggest';
import { hasVersion } from '../versions';

export const VARIABLE_RULES = {
  unknown: {
    id: 'unknown-variable',
    level: 'warning',
    summary: 'A field in which Argo CD expands variables has a `$name` that it does not know, and drops.',
  },
} satisfies Record<string, Rule>;

/** Each with the first version that sets it. */
const VARIABLES = new Map<string, Version>([
  ['ARGOCD_APP_NAME', OLDEST],
  ['ARGOCD_APP_NAMESPACE', OLDEST],
  ['ARGOCD_APP_PROJECT_NAME', '3.0'],
  ['ARGOCD_APP_REVISION', OLDEST],
  ['ARGOCD_APP_REVISION_SHORT', OLDEST],
  ['ARGOCD_APP_REVISION_SHORT_8', '2.14'],
  ['ARGOCD_APP_SOURCE_PATH', OLDEST],
  ['ARGOCD_APP_SOURCE_REPO_URL', OLDEST],
  ['ARGOCD_APP_SOURCE_TARGET_REVISION', OLDEST],
]);

/** As Go's `os.Expand` reads a reference. An opening brace with no plain name after it is never a known variable. */
const REFERENCE = /\$(?:\{(\w+|\$)\}|([*#$@!?\d{-]|\w+))/g;

/**
 * Checks `text`, which stands at `path`. `shown` is the value for the message, and `extra` has the names that only this
 * field knows.
 */
export function checkVariables(
  text: string,
  path: Path,
  shown: string | undefined,
  subject: Subject,
  extra: string[] = [],
): Finding[] {
  if (!text.includes('$')) return [];
  const isSet = (name: string): boolean => VARIABLES.has(name) && hasVersion(subject, VARIABLES.get(name)!);
  const names = [...text.matchAll(REFERENCE)].map(([, braced, bare]) => braced ?? bare);
  const unknown = names.find((name) => name !== '$' && !isSet(name) && !extra.includes(name));
  if (unknown === undefined) return [];
  const problem = 'has a "$" variable that Argo CD does not know, and replaces with nothing';
  return [finding(VARIABLE_RULES.unknown, path, shown, problem, fixFor(unknown))];
}

/** Checks the `value` of each item in a list of names and values. */
export function checkNamedValues(list: Value | undefined, path: Path, subject: Subject, extra?: string[]): Finding[] {
  return checkEachTree(list, ({ name, value }, index) =>
    typeof value === 'string'
      ? checkVariables(value, [...path, index, 'value'], unlessSecret(name, value), subject, extra)
      : [],
  );
}

/** The fix does not quote an unknown name, since it may be the rest of a password. */
function fixFor(name: string): string {
  if (VARIABLES.has(name)) return `use Argo CD ${VARIABLES.get(name)} or later, which sets ${name}`;
  const guess = closest(name, VARIABLES.keys());
  return guess ? `did you mean "$${guess}"?` : 'write "$$" for a dollar sign';
}
