// The keys that Argo CD reads from each of its Secrets, and the fields that it reads from a cluster's config.
import { SECRET_RULES } from './rules';
import { textWithTokenMarks } from '../../argocd/secret-values';
import { Version } from '../../argocd/version';
import { Finding, Rule } from '../../findings/finding';
import { Expression, Fault, isTree, Opaque, Path, Tree, Value } from '../../values/value';
import { Subject } from '../rule';
import { closest, didYouMean } from '../suggest';
import { hasVersion, tooOld } from '../versions';

/** What a value must look like, with the problem and the fix to report if it does not. */
export interface ValueFormat {
  /** The rule for a value that does not fit, if Argo CD carries on despite it. */
  readonly rule?: Rule;
  readonly problem: string;
  readonly fix: string;
  fits(value: Value): boolean;
}

export interface Key {
  readonly since?: Version;
  readonly secret?: boolean;
  /** A URL, which may have a password in it. */
  readonly url?: boolean;
  readonly format?: ValueFormat;
  readonly fields?: Keys;
}

export type Keys = Record<string, Key>;

/** Text that Terraform only passes through a function is in cdk.tf.json as well. */
const WRAPPED_LITERAL = /^(?:(?:base64encode|base64decode|sensitive|trimspace|chomp)\()+"(?!.*\$\{)/s;
const PASSWORD_IN_URL = /^[^/]*\/\/[^/:]*:[^/@\0]+@/;

/** Checks what `tree` holds against the keys that Argo CD reads there. */
export function checkKeys(tree: Tree, keys: Keys, path: Path, subject: Subject): Finding[] {
  return Object.entries(tree).flatMap(([name, value]) => {
    if (value === null || value instanceof Fault) return [];
    if (Object.hasOwn(keys, name)) return checkKey(value, keys[name], [...path, name], subject);
    const fix = didYouMean(closest(name, Object.keys(keys)), 'remove it');
    return { rule: SECRET_RULES.unknown, path: [...path, name], problem: 'is not a key that Argo CD reads here', fix };
  });
}

function checkKey(value: Value, { since, secret, url, format, fields }: Key, path: Path, subject: Subject): Finding[] {
  const findings: Finding[] = [];
  if (since && !hasVersion(subject, since)) findings.push(tooOld(subject, since, path));
  if (secret && isLiteral(value)) findings.push(literalSecret(path, 'is a secret'));
  if (url && PASSWORD_IN_URL.test(textWithTokenMarks(value))) findings.push(literalSecret(path, 'has a password'));
  if (format && !(value instanceof Opaque) && !format.fits(value)) {
    findings.push({ rule: format.rule ?? SECRET_RULES.invalid, path, problem: format.problem, fix: format.fix });
  }
  return fields && isTree(value) ? [...findings, ...checkKeys(value, fields, path, subject)] : findings;
}

export function isLiteral(value: Value): boolean {
  return typeof value === 'string' ? value !== '' : value instanceof Expression && WRAPPED_LITERAL.test(value.hcl);
}

export function literalSecret(path: Path, what: string): Finding {
  return {
    rule: SECRET_RULES.literal,
    path,
    problem: `${what} that is known at synth, so it lands in cdk.tf.json in clear`,
    fix: 'pass it as a sensitive TerraformVariable, or as an attribute of a resource or a data source',
  };
}

/** A finding about one key of a Secret. A field of a cluster's config is given as `config.field`. */
export function keyFinding(rule: Rule, key: string, problem: string, fix: string): Finding {
  return { rule, path: ['stringData', ...key.split('.')], problem, fix };
}

/** The format of a Secret's key that holds text. A value of another type is reported by the check of fields. */
export function textFormat(pattern: RegExp, problem: string, fix: string): ValueFormat {
  return { problem, fix, fits: (value) => typeof value !== 'string' || pattern.test(value) };
}
