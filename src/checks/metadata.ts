// Kubernetes' rules for an object's metadata.
import { finding } from './helpers';
import { Finding, Rule, Subject } from './rule';
import { isTree, Path, Value } from '../values/value';

export const METADATA_RULES = {
  name: { id: 'invalid-name', level: 'error', summary: 'The name is not a DNS subdomain.' },
  namespace: {
    id: 'invalid-namespace',
    level: 'error',
    summary: 'The namespace of the object, or one that Argo CD is to create, is not a DNS label.',
  },
  noNamespace: {
    id: 'empty-namespace',
    level: 'warning',
    summary: "The object's namespace is empty, so it does not reach Argo CD's.",
  },
  label: { id: 'invalid-label', level: 'error', summary: "Kubernetes refuses a label's key or value." },
  annotation: {
    id: 'invalid-annotation',
    level: 'error',
    summary: "Kubernetes refuses an annotation's key, or the annotations exceed 256 KiB.",
  },
} satisfies Record<string, Rule>;

const SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const WORD = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const WORD_RULE = '63 letters, digits, dashes, underscores and dots, with a letter or digit at each end';
const MAX_ANNOTATION_BYTES = 256 * 1024;

export const NAMESPACE_PROBLEM = 'must be 1 to 63 lowercase letters, digits and inner dashes';

/** Whether Kubernetes takes this as an object's name. */
export function isValidName(name: string): boolean {
  return name.length <= 253 && SUBDOMAIN.test(name);
}

/** Whether Kubernetes takes this as a namespace's name. */
export function isValidNamespace(name: string): boolean {
  return DNS_LABEL.test(name);
}

/** Whether Kubernetes takes this as a label's value. */
export function isValidLabelValue(value: string): boolean {
  return value === '' || WORD.test(value);
}

/** What is wrong with a label's key, an annotation's key or a finalizer, as what it must have. */
export function qualifiedNameProblem(name: string): string | undefined {
  const slash = name.indexOf('/');
  if (slash >= 0 && !isValidName(name.slice(0, slash))) return 'must have a lowercase DNS name before its "/"';
  return WORD.test(name.slice(slash + 1))
    ? undefined
    : `must have${slash < 0 ? '' : ', after its "/",'} 1 to ${WORD_RULE}`;
}

export function checkMetadata({ manifest: { metadata } }: Subject): Finding[] {
  if (!isTree(metadata)) return [];
  const { name, namespace, labels, annotations } = metadata;
  const findings: Finding[] = [];
  if (typeof name === 'string' && !isValidName(name)) {
    const problem = 'must be 1 to 253 lowercase letters, digits, dashes and dots, with a letter or digit at each end';
    findings.push(finding(METADATA_RULES.name, ['metadata', 'name'], name, problem, 'give a name such as "my-app"'));
  }
  if (namespace === undefined) {
    const fix = 'give the namespace that Argo CD runs in, such as "argocd" (argocdNamespace in props)';
    findings.push(
      finding(
        METADATA_RULES.noNamespace,
        ['metadata', 'namespace'],
        undefined,
        'is empty, so Argo CD does not get the object',
        fix,
      ),
    );
  } else if (typeof namespace === 'string' && !isValidNamespace(namespace)) {
    findings.push(
      finding(
        METADATA_RULES.namespace,
        ['metadata', 'namespace'],
        namespace,
        NAMESPACE_PROBLEM,
        'give a namespace such as "argocd"',
      ),
    );
  }
  return [
    ...findings,
    ...checkLabels(labels, ['metadata', 'labels']),
    ...checkAnnotations(annotations, ['metadata', 'annotations']),
  ];
}

/** Checks a map that Kubernetes will get as labels. */
export function checkLabels(labels: Value | undefined, path: Path): Finding[] {
  if (!isTree(labels)) return [];
  return Object.entries(labels).flatMap(([key, value]) => {
    const findings = checkLabelKey(key, path);
    if (typeof value !== 'string' || isValidLabelValue(value)) return findings;
    const fix = 'change it, or make it an annotation, which takes any text';
    return [...findings, finding(METADATA_RULES.label, [...path, key], value, `must be at most ${WORD_RULE}`, fix)];
  });
}

/** Checks a map that Kubernetes will get as annotations. */
export function checkAnnotations(annotations: Value | undefined, path: Path): Finding[] {
  if (!isTree(annotations)) return [];
  const entries = Object.entries(annotations);
  const findings = entries.flatMap(([key]) => checkAnnotationKey(key, path));
  const bytes = entries.reduce(
    (sum, [key, value]) => sum + key.length + (typeof value === 'string' ? Buffer.byteLength(value) : 0),
    0,
  );
  if (bytes <= MAX_ANNOTATION_BYTES) return findings;
  const problem = `hold ${bytes} bytes, and Kubernetes allows ${MAX_ANNOTATION_BYTES}`;
  return [
    ...findings,
    finding(METADATA_RULES.annotation, path, undefined, problem, 'move the bulk into a file in Git'),
  ];
}

/** Checks a key of the labels at `path`. */
export function checkLabelKey(key: string, path: Path): Finding[] {
  const problem = qualifiedNameProblem(key);
  if (!problem) return [];
  return [
    finding(
      METADATA_RULES.label,
      [...path, key],
      undefined,
      `is not a valid key: it ${problem}`,
      'give a key such as "example.com/team"',
    ),
  ];
}

/** Checks a key of the annotations at `path`. Unlike in a label, case does not matter. */
export function checkAnnotationKey(key: string, path: Path): Finding[] {
  const problem = qualifiedNameProblem(key.toLowerCase());
  if (!problem) return [];
  const fix = 'give a key such as "example.com/owner"';
  return [finding(METADATA_RULES.annotation, [...path, key], undefined, `is not a valid key: it ${problem}`, fix)];
}
