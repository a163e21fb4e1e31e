// How findings reach the user: an error is thrown or fails validation, and a warning is a cdktf annotation.
import { AnnotationMetadataEntryType, Annotations } from 'cdktf';
import { IConstruct } from 'constructs';
import { Finding } from '../findings/finding';
import { describeFinding } from '../findings/message';
import { Marker } from '../values/marker';

/** The findings of a construct that is no object, such as an `ArgoCd`. */
export const OWN_FINDINGS = new Marker<Finding[]>('Findings');

/** The result for one construct. Its two functions may only be called if no finding of the stack is fatal. */
export interface Analysis {
  readonly construct: IConstruct;
  readonly findings: Finding[];
  /** Gives its Terraform resources their blocks. */
  readonly writeBlocks?: () => void;
  /** Writes its folder. */
  readonly writeFiles?: () => void;
}

/** The results in the order of their constructs, with the findings that the constructors have made. */
export function withOwnFindings(constructs: IConstruct[], results: Analysis[]): Analysis[] {
  const byConstruct = new Map(results.map((result) => [result.construct, result]));
  for (const construct of constructs.filter((candidate) => OWN_FINDINGS.get(candidate))) {
    const result = byConstruct.get(construct);
    byConstruct.set(construct, {
      ...result,
      construct,
      findings: [...OWN_FINDINGS.get(construct)!, ...(result?.findings ?? [])],
    });
  }
  const ordered = new Set([...constructs, ...byConstruct.keys()]);
  return [...ordered].flatMap((construct) => byConstruct.get(construct) ?? []);
}

export function isError({ rule }: Finding): boolean {
  return rule.level === 'error';
}

/** Throws one error for all these findings, if there are any. Each list comes with the path of its construct. */
export function throwAll(findings: [path: string, findings: Finding[]][]): void {
  const lines = findings.flatMap(([path, list]) => list.map((finding) => `  [${path}] ${describeFinding(finding)}\n`));
  if (lines.length) {
    throw new Error(
      `cdktf-argocd found ${lines.length === 1 ? 'an error' : `${lines.length} errors`}:\n${lines.join('')}`,
    );
  }
}

/** Adds each warning to the construct, unless an earlier synthesis has. */
export function addWarnings(construct: IConstruct, findings: Finding[]): void {
  const added = construct.node.metadata
    .filter(({ type }) => type === AnnotationMetadataEntryType.WARN)
    .map(({ data }) => data);
  const warnings = new Set(findings.filter((finding) => !isError(finding)).map(describeFinding));
  for (const message of added) warnings.delete(message);
  for (const message of warnings) Annotations.of(construct).addWarning(message);
}
