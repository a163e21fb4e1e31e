// `deletionProtection`: a label on the object, and an admission policy that refuses to delete what has the label.
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';
import { evaluate, merge } from '../values/operations';
import { withValue } from '../values/pointer';
import { isTree, Manifest, Path, Value, valueAt } from '../values/value';

/** Users' clusters hold it, so it must never change. */
export const PROTECTION_LABEL = 'cdktf-argocd/deletion-protection';

const API_VERSION = 'admissionregistration.k8s.io/v1';
const POLICY_LABELS = { 'app.kubernetes.io/managed-by': 'cdktf-argocd' };

/** The refusal, in the API server's expression language. It may have no line break. */
const MESSAGE = [
  "oldObject.kind + ' ' + oldObject.metadata.name + ' has deletionProtection. To delete it, set deletionProtection to",
  "false, deploy, and then delete it. If the code no longer has it, run: kubectl label ' + request.resource.resource +",
  `'.argoproj.io ' + oldObject.metadata.name + ' -n ' + oldObject.metadata.namespace + ' ${PROTECTION_LABEL}-'`,
].join(' ');

/** The manifest with the label. A set also gives it to its applications. */
export function withProtection(manifest: Manifest): Manifest {
  const label = (object: Manifest, path: Path): Manifest =>
    withValue(object, path, evaluate(merge(valueAt(object, path), { [PROTECTION_LABEL]: 'true' })));
  const labelled = label(manifest, ['metadata', 'labels']);
  const template = ['spec', 'template', 'metadata'];
  return isTree(valueAt(manifest, template)) ? label(labelled, [...template, 'labels']) : labelled;
}

/** What keeps the label from reaching the applications of a protected set. */
export function checkProtection({ kind, spec }: Manifest): Finding[] {
  if (kind !== 'ApplicationSet') return [];
  if (!isTree(valueAt(spec, ['template', 'metadata']))) {
    const problem = "must be known at synth, or deletionProtection cannot label the set's applications";
    const fix = 'write it out, with tokens only for the values inside it';
    return [{ rule: CONSTRUCT_RULES.unsupported, path: ['spec', 'template', 'metadata'], problem, fix }];
  }
  const path = ['spec', 'syncPolicy', 'applicationsSync'];
  const value = valueAt(spec, path.slice(1));
  if (value !== 'create-only' && value !== 'create-delete') return [];
  return [
    {
      rule: CONSTRUCT_RULES.protectionIncomplete,
      path,
      value,
      problem:
        'keeps the set from updating its applications, so deletionProtection reaches only those that it creates from now on',
      fix: `give the others the label ${PROTECTION_LABEL}=true with kubectl, and skip this rule`,
    },
  ];
}

/** The policy and its binding. Any one pair protects every labelled object of its cluster. */
export function protectionPolicy(name: Value): { policy: Manifest; binding: Manifest } {
  const metadata = { name, labels: POLICY_LABELS };
  const rule = {
    apiGroups: ['argoproj.io'],
    apiVersions: ['*'],
    operations: ['DELETE'],
    resources: ['applications', 'applicationsets'],
  };
  return {
    policy: {
      apiVersion: API_VERSION,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      spec: {
        failurePolicy: 'Fail',
        matchConstraints: { objectSelector: { matchLabels: { [PROTECTION_LABEL]: 'true' } }, resourceRules: [rule] },
        validations: [{ expression: 'false', reason: 'Forbidden', messageExpression: MESSAGE }],
      },
    },
    binding: {
      apiVersion: API_VERSION,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata,
      spec: { policyName: name, validationActions: ['Deny'] },
    },
  };
}
