// No finding here may carry a value or quote one: any key of a Secret can hold a secret by mistake.
import { checkCluster } from './cluster';
import { keyFinding } from './keys';
import { checkRepository } from './repository';
import { SECRET_RULES } from './rules';
import { secretName, secretTypeOf, TYPE_LABEL } from '../../argocd/secret-values';
import { OLDEST, Version } from '../../argocd/version';
import { Finding } from '../../findings/finding';
import { isTree, Opaque } from '../../values/value';
import { isOutside } from '../project/restrictions';
import { Subject, Suite } from '../rule';
import { hasVersion, tooOld } from '../versions';

export const SECRETS: Suite = {
  title: 'Repositories and clusters',
  rules: Object.values(SECRET_RULES),
  checks: [checkNamespace, checkContent, checkAmbiguity],
};

/** Each type of Secret, with the first version of Argo CD that reads it. */
const TYPES: ReadonlyMap<unknown, Version> = new Map([
  ['repository', OLDEST],
  ['repo-creds', OLDEST],
  ['cluster', OLDEST],
  ['repository-write', '2.14'],
  ['repo-write-creds', '3.2'],
]);

function checkNamespace({ manifest, controlPlaneNamespace }: Subject): Finding[] {
  if (!isOutside(manifest.metadata.namespace, controlPlaneNamespace)) return [];
  return [
    {
      rule: SECRET_RULES.unseen,
      path: ['metadata', 'namespace'],
      problem: `is not "${controlPlaneNamespace}", the only namespace in which Argo CD reads its Secrets`,
      fix: 'leave argocdNamespace out',
    },
  ];
}

function checkContent(subject: Subject): Finding[] {
  const { metadata, stringData = {} } = subject.manifest;
  const type = secretTypeOf(subject.manifest);
  if (type instanceof Opaque || (type === undefined && metadata.labels instanceof Opaque)) return [];
  const since = TYPES.get(type);
  const path = ['metadata', 'labels', TYPE_LABEL];
  if (!since) {
    return [
      {
        rule: SECRET_RULES.unseen,
        path,
        problem: `must be one of ${[...TYPES.keys()].join(', ')}`,
        fix: 'leave this label to the construct',
      },
    ];
  }
  const findings = hasVersion(subject, since) ? [] : [tooOld(subject, since, path, undefined, 'remove the prop write')];
  if (!isTree(stringData)) return findings;
  if (type === 'cluster') return [...findings, ...checkCluster(stringData, subject)];
  return [...findings, ...checkRepository(stringData, String(type).endsWith('-creds'), subject)];
}

function checkAmbiguity({ manifest, catalog }: Subject): Finding[] {
  const same = catalog.earlierSecretLike(manifest);
  if (!same) return [];
  const problem = `is the same to Argo CD as that of ${secretName(same.secret)}, so it cannot choose between them`;
  const orScope = String(secretTypeOf(manifest)).startsWith('repository') ? ', or scope each to its project' : '';
  const fix = same.key === 'name' ? 'give one of them another clusterName' : `keep one of them${orScope}`;
  return [keyFinding(SECRET_RULES.ambiguous, same.key, problem, fix)];
}
