// Runs the checks on one built object, and puts its findings into the form that the user sees.
import { Built } from './build';
import { check } from '../checks';
import { Catalog } from '../checks/catalog';
import { CONSTRUCT_RULES } from '../manifest/construct-rules';
import { Finding } from '../manifest/finding';

/** `catalog` has the objects of the same installation of Argo CD. */
export function checkObject({ object: { scope, resources }, manifest, writtenValues, isOverridden }: Built, catalog: Catalog): Finding[] {
  const { version, namespace: controlPlaneNamespace } = scope;
  const findings = check({ manifest, version, controlPlaneNamespace, ignoreChanges: resources?.settings.ignoreChanges, writtenValues, catalog });
  // An override is the way to write a field that is newer than this library.
  return findings.map((finding) => (finding.rule.id !== 'unknown-field' || !isOverridden(finding.path) ? finding : {
    ...finding,
    rule: CONSTRUCT_RULES.overrideUnknown,
    problem: `${finding.problem}, and if your Argo CD lacks it too the provider may drop it without a word`,
    fix: `skip this rule if your Argo CD has the field, else: ${finding.fix}`,
  }));
}

/** The findings that are not skipped, each with its place in a file, and without its value if the object is hidden. */
export function forUser({ object: { skipChecks, document } }: Built, findings: Finding[], hidden = false): Finding[] {
  return unskipped(findings, skipChecks).map((finding) => {
    const [root, field] = finding.path;
    const isSecret = hidden && (root === 'spec' || root === 'stringData' || root === 'data' || field === 'annotations' || field === 'labels');
    return { ...finding, value: isSecret ? undefined : finding.value, location: finding.location ?? document?.locate(finding.path) };
  });
}

export function unskipped(findings: Finding[], skipChecks: string[]): Finding[] {
  return findings.filter(({ rule }) => rule.fatal || !skipChecks.includes(rule.id));
}
