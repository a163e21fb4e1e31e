// What `cdktf-argocd check` needs to know of synth's checks. It cannot run them again, since it sees neither the
// constructs nor a team's rules.
import { Analysis } from './findings';
import { DeclaredObject, FILE_OBJECT, OBJECT } from './managed-object';
import { Finding } from '../findings/finding';
import { fieldOf, messageOf } from '../findings/message';
import { maskCredentials } from '../findings/secrets';
import { OtherChecks, RecordedChecks } from '../values/manifests-file';

export function recordChecks(findings: Finding[], object?: DeclaredObject): RecordedChecks {
  const recorded = findings.map((finding) => ({
    ruleId: finding.rule.id,
    level: finding.rule.level,
    field: fieldOf(finding),
    message: messageOf(finding),
    location: finding.location && maskCredentials(finding.location),
  }));
  return {
    skipChecks: object?.skipChecks.length ? [...new Set(object.skipChecks)] : undefined,
    warningsAsErrors: object?.scope.warningsAsErrors || undefined,
    findings: recorded.length ? recorded : undefined,
  };
}

/** Those of each object that is written to a file, and of each other construct with findings and no resource. */
export function otherChecksOf(results: Analysis[]): OtherChecks[] | undefined {
  const others = results.flatMap(({ construct, findings }): OtherChecks[] => {
    const object = FILE_OBJECT.get(construct);
    if (object) {
      const { kind, name, namespace } = object;
      return [{ kind, name, namespace, ...recordChecks(findings, object) }];
    }
    if (OBJECT.get(construct) || findings.length === 0) return [];
    return [{ kind: 'Construct', name: construct.node.path, ...recordChecks(findings) }];
  });
  return others.length ? others : undefined;
}
