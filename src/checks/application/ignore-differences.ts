// Entries of `ignoreDifferences`. Argo CD silently skips one that matches nothing.
import { parsePointer } from '../../values/pointer';
import { isTree, Tree } from '../../values/value';
import { below, checkEachText, checkEachTree, finding, findingIf, Mistake } from '../helpers';
import { Finding, Rule, Subject } from '../rule';
import { closest } from '../suggest';

export const IGNORE_RULES = {
  noMatch: {
    id: 'ignore-matches-nothing',
    level: 'warning',
    summary: 'An `ignoreDifferences` entry can match no resource, such as `Deployment` without the group `apps`.',
  },
  noFields: { id: 'ignore-without-fields', level: 'warning', summary: 'An `ignoreDifferences` entry names no fields.' },
  pointer: {
    id: 'invalid-json-pointer',
    level: 'warning',
    summary: 'A JSON pointer is malformed, has a wildcard, or has an unescaped `/` in a key.',
  },
  jq: {
    id: 'invalid-jq-path',
    level: 'error',
    summary: 'A jq path is written as a JSON pointer, in JSONPath, or with a key that lacks its quotes.',
  },
} satisfies Record<string, Rule>;

const KINDS_BY_GROUP = {
  '': [
    'Binding',
    'ComponentStatus',
    'ConfigMap',
    'Endpoints',
    'Event',
    'LimitRange',
    'Namespace',
    'Node',
    'PersistentVolume',
    'PersistentVolumeClaim',
    'Pod',
    'PodTemplate',
    'ReplicationController',
    'ResourceQuota',
    'Secret',
    'Service',
    'ServiceAccount',
  ],
  'admissionregistration.k8s.io': ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
  'apiextensions.k8s.io': ['CustomResourceDefinition'],
  'apiregistration.k8s.io': ['APIService'],
  apps: ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'],
  autoscaling: ['HorizontalPodAutoscaler'],
  batch: ['CronJob', 'Job'],
  'networking.k8s.io': ['Ingress', 'IngressClass', 'NetworkPolicy'],
  policy: ['PodDisruptionBudget'],
  'rbac.authorization.k8s.io': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  'storage.k8s.io': ['CSIDriver', 'StorageClass'],
};

const GROUP_OF = new Map(
  Object.entries(KINDS_BY_GROUP).flatMap(([group, kinds]) => kinds.map((kind) => [kind, group] as const)),
);
const GLOB = /[*?[{]/;

/** What people write for a jq path that jq cannot compile. Each pattern stops at a string or a comment. */
const JQ_MISTAKES: [RegExp, Mistake][] = [
  [/^\s*(?:$|\/|\$[.[])/, ['is not a jq path', 'write it as .spec.replicas; a JSON pointer goes in jsonPointers']],
  [/^\s*(?:spec|metadata|status|data|webhooks)[.[]/, ['is not a jq path', 'start a path with "."']],
  [/^[^"#]*'/, ['has single quotes, which jq lacks', 'use double quotes']],
  [
    /^[^"#]*\[[*?]/,
    ['has a wildcard or a filter of JSONPath', 'write [] for all items, and "| select(...)" to filter them'],
  ],
  [/^[^"#]*\.[A-Za-z_]\w*\.\d/, ['has a number as a key', 'write an index as [0]']],
  [
    /^[\w.]*[-/][A-Za-z][\w./-]*$/,
    [
      'has a key that jq takes for a calculation',
      'quote a key with "-", "." or "/", as in .metadata.labels["example.com/team"]',
    ],
  ],
];

export function checkIgnoreDifferences({ manifest: { spec } }: Subject): Finding[] {
  if (!isTree(spec)) return [];
  return checkEachTree(spec.ignoreDifferences, (entry, index) =>
    below(['spec', 'ignoreDifferences', index], checkEntry(entry)),
  );
}

function checkEntry(entry: Tree): Finding[] {
  const { jsonPointers, jqPathExpressions, managedFieldsManagers } = entry;
  const findings = [...checkNoGlob(entry, 'name'), ...checkNoGlob(entry, 'namespace'), ...checkGroupAndKind(entry)];
  if ((jsonPointers ?? jqPathExpressions ?? managedFieldsManagers) === undefined) {
    findings.push(
      finding(
        IGNORE_RULES.noFields,
        [],
        undefined,
        'ignores nothing',
        'give jsonPointers, jqPathExpressions or managedFieldsManagers',
      ),
    );
  }
  return [
    ...findings,
    ...checkEachText(jsonPointers, (pointer, index) =>
      findingIf(IGNORE_RULES.pointer, ['jsonPointers', index], pointer, pointerMistake(pointer)),
    ),
    ...checkEachText(jqPathExpressions, (jq, index) =>
      findingIf(
        IGNORE_RULES.jq,
        ['jqPathExpressions', index],
        jq,
        JQ_MISTAKES.find(([pattern]) => pattern.test(jq))?.[1],
      ),
    ),
  ];
}

function checkNoGlob(entry: Tree, field: string): Finding[] {
  const value = entry[field];
  if (typeof value !== 'string' || !value.includes('*')) return [];
  return [
    finding(
      IGNORE_RULES.noMatch,
      [field],
      value,
      'is compared as it stands, and not as a glob',
      'leave it out to match all',
    ),
  ];
}

function checkGroupAndKind({ group, kind }: Tree): Finding[] {
  const exactKind = typeof kind === 'string' && !GLOB.test(kind) ? kind : undefined;
  if (exactKind !== undefined && !/^[A-Z]/.test(exactKind)) {
    const fix = `write it as in a manifest, such as "${closest(exactKind, GROUP_OF.keys()) ?? 'Deployment'}"`;
    return [finding(IGNORE_RULES.noMatch, ['kind'], kind, 'matches no kind, since case counts', fix)];
  }
  if (group !== undefined && typeof group !== 'string') return [];
  return findingIf(IGNORE_RULES.noMatch, ['group'], group, groupMistake(group ?? '', exactKind));
}

function groupMistake(group: string, kind: string | undefined): Mistake | undefined {
  const expected = kind === undefined ? undefined : GROUP_OF.get(kind);
  const knownFix = expected ? `give the group "${expected}"` : 'leave the group out';
  const fix =
    expected === undefined ? 'give what stands before the "/" in apiVersion, or none for the core group' : knownFix;
  if (group === expected) return undefined;
  if (group === '') {
    return kind === undefined ? undefined : [`is missing, which means the core group, and that has no ${kind}`, fix];
  }
  if (group.includes('/') || group === 'core' || group === 'v1' || /[A-Z]/.test(group)) {
    return ['is not an API group', fix];
  }
  return expected !== undefined && Object.hasOwn(KINDS_BY_GROUP, group) ? [`has no ${kind}`, fix] : undefined;
}

function pointerMistake(pointer: string): Mistake | undefined {
  const keys = parsePointer(pointer);
  if (!keys) return ['is not a JSON pointer, so Argo CD skips it', 'write it as "/spec/replicas", with "~0" for a "~"'];
  if (keys.includes('*') || /\[(\d*|\*)\]/.test(pointer)) {
    return ['can have no wildcard or brackets', 'write an index as "/0/", or use jqPathExpressions for all items'];
  }
  const metadata = keys.findIndex(
    (key, index) => key === 'metadata' && (keys[index + 1] === 'labels' || keys[index + 1] === 'annotations'),
  );
  return metadata >= 0 && keys.length > metadata + 3
    ? ['has a "/" inside a key, so it matches nothing', 'write "~1" for that "/"']
    : undefined;
}
