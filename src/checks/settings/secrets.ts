// Secrets that are written in the code, or that would reach a ConfigMap.
import { SETTINGS_RULES } from './rules';
import { SettingsSubject } from './subject';
import { Finding } from '../../findings/finding';
import { isSecretKey } from '../../findings/secret-keys';
import { isHarmless, secretsInText } from '../../findings/secrets';
import { formatPath } from '../../values/pointer';
import { Opaque, Path, Value, valueAt } from '../../values/value';
import { entriesOf, finding } from '../helpers';
import { SECRET_RULES } from '../secrets/rules';

/** The chart's values whose entries go to a Secret. */
const IN_SECRETS = [
  ['extra', 'configs', 'secret', 'extra'],
  ['extra', 'notifications', 'secret', 'items'],
];

/** The chart's values that go to a ConfigMap as they are, and in which Argo CD looks for a `$key`. */
const WITH_REFERENCES = [
  ['extra', 'configs', 'cm'],
  ['extra', 'notifications', 'notifiers'],
];

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY/;
const USE_REFERENCE = 'write "$key" here, and give the value under that key of the Secret';

export function checkSecrets({ props, secretPaths, isSensitive }: SettingsSubject): Finding[] {
  const { extra: _extra, ...typed } = props;
  const moved = new Set(secretPaths.map(formatPath));
  const leavesAt = (paths: Path[]): [Path, Value][] => paths.flatMap((path) => leavesOf(valueAt(props, path), path));
  const inConfigMaps = [...leavesOf(typed, []).filter(([path]) => !moved.has(formatPath(path))), ...leavesAt(WITH_REFERENCES)];
  return [
    ...leavesAt([...secretPaths, ...IN_SECRETS])
      .filter(([, value]) => typeof value === 'string' && value !== '')
      .map(([path]) => literalSecret(path)),
    ...inConfigMaps.flatMap(([path, value]) => {
      if (value instanceof Opaque) return isSensitive(value) ? sensitiveInConfigMap(path) : [];
      if (typeof value !== 'string') return [];
      if (PRIVATE_KEY.test(value)) return secretInConfigMap(path, 'a private key', 'give only the public part');
      return path[0] === 'extra' && holdsSecret(String(path.at(-1)), value) ? secretInConfigMap(path, 'a secret', USE_REFERENCE) : [];
    }),
  ];
}

function leavesOf(value: Value | undefined, path: Path): [Path, Value][] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value instanceof Opaque) return [[path, value]];
  return entriesOf(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

function holdsSecret(key: string, text: string): boolean {
  // A script or a list of fields speaks of passwords without having one.
  if (key.startsWith('resource.')) return false;
  const withoutClaimNames = text.replace(/^\s*\w+(?<!api|private|secret|access)Key: .*/gm, '');
  const found = isSecretKey(key) && /(secret|password|token)$/i.test(key) ? [text] : secretsInText(withoutClaimNames);
  return found.some((secret) => !/^(\w+ )?\$/.test(secret) && !isHarmless(secret));
}

function literalSecret(path: Path): Finding {
  const fix = `pass a sensitive TerraformVariable${path[0] === 'extra' ? '' : ', or "$key" for a key that the Secret has already'}`;
  return finding(SECRET_RULES.literal, path, undefined, 'is written in the code, so it lands in cdk.tf.json', fix);
}

function secretInConfigMap(path: Path, what: string, fix: string): Finding {
  return finding(SETTINGS_RULES.secretInConfigMap, path, undefined, `has ${what}, which would land in a ConfigMap`, fix);
}

function sensitiveInConfigMap(path: Path): Finding {
  const problem = 'takes from a sensitive variable, but lands in a ConfigMap';
  const fix = `skip this rule if it is no secret, else ${USE_REFERENCE}`;
  return finding(SETTINGS_RULES.sensitiveInConfigMap, path, undefined, problem, fix);
}
