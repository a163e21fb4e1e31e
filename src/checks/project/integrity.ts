// The keys that a project's commits must be signed with.
import { DEAD_PATTERN, malformedGlob } from './dead-patterns';
import { Finding, Rule } from '../../findings/finding';
import { itemsOf, Path, Value, valueAt } from '../../values/value';
import { Subject } from '../rule';

export const INTEGRITY_RULES = {
  key: {
    id: 'invalid-gpg-key',
    level: 'warning',
    summary: 'The id of a signing key is malformed, so Argo CD passes over it.',
  },
  mode: {
    id: 'invalid-gpg-mode',
    level: 'error',
    summary: 'The mode of a `sourceIntegrity` policy is not `none`, `head` or `strict`.',
  },
  ignored: {
    id: 'signature-keys-ignored',
    level: 'warning',
    summary: 'A project has `signatureKeys` beside `sourceIntegrity`, which wins.',
  },
} satisfies Record<string, Rule>;

const KEYS = ['spec', 'signatureKeys'];
const POLICIES = ['spec', 'sourceIntegrity', 'git', 'policies'];

export function checkIntegrity({ manifest }: Subject): Finding[] {
  const keys = itemsOf(valueAt(manifest, KEYS));
  const policies = valueAt(manifest, POLICIES);
  const findings = [
    ...keys.flatMap((key, index) => checkKey(valueAt(key, ['keyID']), [...KEYS, index, 'keyID'])),
    ...itemsOf(policies).flatMap((policy, index) => [
      ...checkRepositories(itemsOf(valueAt(policy, ['repos'])), [...POLICIES, index, 'repos']),
      ...checkGpg(valueAt(policy, ['gpg']), [...POLICIES, index, 'gpg']),
    ]),
  ];
  if (keys.length && policies) {
    const fix = 'move the keys into a policy of sourceIntegrity';
    findings.push({ rule: INTEGRITY_RULES.ignored, path: KEYS, problem: 'is ignored beside sourceIntegrity', fix });
  }
  return findings;
}

function checkRepositories(repos: Value[], path: Path): Finding[] {
  const urls = repos.map((repo) => valueAt(repo, ['url']));
  if (urls.length && urls.every((url) => typeof url === 'string' && url.startsWith('!'))) {
    return [
      {
        rule: DEAD_PATTERN,
        path,
        problem: 'has only exclusions, so the policy covers no repository',
        fix: 'add the URL "*"',
      },
    ];
  }
  return urls.flatMap((url, index) => {
    const mistake = typeof url === 'string' && malformedGlob(url);
    return mistake ? { rule: DEAD_PATTERN, path: [...path, index, 'url'], value: url, ...mistake } : [];
  });
}

function checkGpg(gpg: Value | undefined, path: Path): Finding[] {
  const findings = itemsOf(valueAt(gpg, ['keys'])).flatMap((key, index) => checkKey(key, [...path, 'keys', index]));
  const mode = valueAt(gpg, ['mode']);
  if (typeof mode !== 'string' || ['none', 'head', 'strict'].includes(mode)) return findings;
  const problem = 'must be "none", "head" or "strict"';
  return [
    { rule: INTEGRITY_RULES.mode, path: [...path, 'mode'], value: mode, problem, fix: 'give one of them' },
    ...findings,
  ];
}

function checkKey(id: Value | undefined, path: Path): Finding[] {
  if (typeof id !== 'string' || /^([0-9a-f]{24})?[0-9a-f]{16}$/i.test(id)) return [];
  return [
    {
      rule: INTEGRITY_RULES.key,
      path,
      // People paste a whole key in place of its id, perhaps the private one, so a long value is not shown.
      value: id.length > 60 ? undefined : id,
      problem: 'is not the id of a GnuPG key',
      fix: 'give its 16 or 40 hexadecimal digits, without "0x" or spaces',
    },
  ];
}
