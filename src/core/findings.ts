// How findings reach the user: an error is thrown or fails validation, and a warning is a cdktf annotation.
import { AnnotationMetadataEntryType, Annotations } from 'cdktf';
import { IConstruct } from 'constructs';
import { Finding } from '../manifest/finding';
import { Marker } from '../manifest/marker';
import { describeFinding } from '../manifest/message';

/** The findings of a construct that is no object, such as an `ArgoCd`. */
export const OWN_FINDINGS = new Marker<Finding[]>('Findings');

export function isError({ rule }: Finding): boolean {
  return rule.level === 'error';
}

/** Throws one error for all these findings, if there are any. Each list comes with the path of its construct. */
export function throwAll(findings: [path: string, findings: Finding[]][]): void {
  const lines = findings.flatMap(([path, list]) => list.map((finding) => `  [${path}] ${describeFinding(finding)}\n`));
  if (lines.length) throw new Error(`cdktf-argocd found ${lines.length === 1 ? 'an error' : `${lines.length} errors`}:\n${lines.join('')}`);
}

/** Adds each warning to the construct, unless an earlier synthesis has. */
export function addWarnings(construct: IConstruct, findings: Finding[]): void {
  const added = construct.node.metadata.filter(({ type }) => type === AnnotationMetadataEntryType.WARN).map(({ data }) => data);
  const warnings = new Set(findings.filter((finding) => !isError(finding)).map(describeFinding));
  for (const message of added) warnings.delete(message);
  for (const message of warnings) Annotations.of(construct).addWarning(message);
}
