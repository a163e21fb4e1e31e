// Secrets that are written in the code, or that would reach a ConfigMap.
import { SETTINGS_RULES } from './rules';
import { SettingsSubject } from './subject';
import { Finding } from '../../findings/finding';
import { isSecretKey } from '../../findings/secret-keys';
import { carriesCredentials, secretsInText } from '../../findings/secrets';
import { formatPath } from '../../values/pointer';
import { Opaque, Path, Tree, Value, valueAt } from '../../values/value';
import { entriesOf, finding } from '../helpers';
import { SECRET_RULES } from '../secrets/rules';

/** The chart's values whose entries all go to a Secret. */
const SECRET_ENTRIES = [
  ['extra', 'configs', 'secret', 'extra'],
  ['extra', 'notifications', 'secret', 'items'],
];

/** The chart's values that go to a Secret, and of which some fields are secret. */
const WITH_SECRET_FIELDS = ['secret', 'repositories', 'credentialTemplates', 'clusterCredentials'].map((key) => [
  'extra',
  'configs',
  key,
]);

/** The chart's values that go to a ConfigMap as they are. */
const IN_CONFIG_MAPS = [
  ...['cm', 'params', 'ssh', 'tls', 'gpg'].map((key) => ['extra', 'configs', key]),
  ...['notifiers', 'templates', 'context'].map((key) => ['extra', 'notifications', key]),
];

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY/;
/** A field such as `userNameKey` or `dedup_key` names something. */
const HARMLESS_KEY = /(?<!(?:api|private|secret|access|routing|service)[_-]?)keys?(?=["']? ?[:=])/gi;

/** The secrets that go to the chart's Secrets: those at `secretPaths`, and those in `extra`. */
export function secretsIn(props: Tree, secretPaths: Path[]): [Path, Value][] {
  return [
    ...leavesAt(props, [...secretPaths, ...SECRET_ENTRIES]),
    ...leavesAt(props, WITH_SECRET_FIELDS).filter(([path]) =>
      /(secret|password|token|key(Data)?)$/i.test(String(path.at(-1))),
    ),
  ].filter(([, value]) => value instanceof Opaque || (typeof value === 'string' && value !== ''));
}

export function checkSecrets({ props, secretPaths, isSensitive }: SettingsSubject): Finding[] {
  const { extra: _extra, ...typed } = props;
  const inSecrets = new Map(secretsIn(props, secretPaths).map((leaf) => [formatPath(leaf[0]), leaf]));
  const inConfigMaps = [...leavesOf(typed, []), ...leavesAt(props, IN_CONFIG_MAPS)].filter(
    ([path]) => !inSecrets.has(formatPath(path)),
  );
  return [
    ...[...inSecrets.values()].filter(([, value]) => typeof value === 'string').map(([path]) => literalSecret(path)),
    ...inConfigMaps.flatMap(([path, value]) => {
      if (value instanceof Opaque) return isSensitive(value) ? sensitiveInConfigMap(path) : [];
      if (typeof value !== 'string') return [];
      if (PRIVATE_KEY.test(value)) return secretInConfigMap(path, 'a private key', 'give only the public part');
      return holdsSecret(path, value) ? secretInConfigMap(path, 'a secret', referenceFix(path)) : [];
    }),
  ];
}

function leavesAt(props: Tree, paths: Path[]): [Path, Value][] {
  return paths.flatMap((path) => leavesOf(valueAt(props, path), path));
}

function leavesOf(value: Value | undefined, path: Path): [Path, Value][] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value instanceof Opaque) return [[path, value]];
  return entriesOf(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

function holdsSecret(path: Path, text: string): boolean {
  const key = String(path.at(-1));
  if (carriesCredentials(text.replace(/\$[\w-]+/g, '$KEY'))) return true;
  // A script, a message or a list of fields speaks of passwords without having one.
  if (key !== 'body' && (path[0] !== 'extra' || key.startsWith('resource.'))) return false;
  const isWhole = isSecretKey(key) && /(secret|password|token)$/i.test(key) && !/^(service|template)\./.test(key);
  const found = isWhole ? [text] : secretsInText(text.replace(HARMLESS_KEY, 'name'));
  // What is left is no `$key`, no template, no switch and no duration.
  return found.some((secret) => !/^(\w+ )?\$|\{\{|^(true|false|\d+[smh]|)$/.test(secret));
}

function referenceFix(path: Path): string {
  const isTemplate = path.at(-1) === 'body' || path.includes('templates');
  const reference = isTemplate ? '{{ printf "%s" (index .secrets "key") }}' : '"$key"';
  return `write ${reference} in its place, and give the value under that key of the Secret`;
}

function literalSecret(path: Path): Finding {
  const fix = `pass a sensitive TerraformVariable${path[0] === 'extra' ? '' : ', or "$key" for a key that the Secret has already'}`;
  return finding(SECRET_RULES.literal, path, undefined, 'is written in the code, so it lands in cdk.tf.json', fix);
}

function secretInConfigMap(path: Path, what: string, fix: string): Finding {
  return finding(
    SETTINGS_RULES.secretInConfigMap,
    path,
    undefined,
    `has ${what}, which would land in a ConfigMap`,
    fix,
  );
}

function sensitiveInConfigMap(path: Path): Finding {
  const problem = 'takes from a sensitive variable, but lands in a ConfigMap';
  const fix = `skip this rule if it is no secret, else ${referenceFix(path)}`;
  return finding(SETTINGS_RULES.sensitiveInConfigMap, path, undefined, problem, fix);
}
