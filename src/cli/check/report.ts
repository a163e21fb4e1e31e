// The result of a check. `--format json` prints it, and docs/check.md describes it. No part of it has a secret.
import { Place } from './places';
import { maskMessage } from '../../findings/secrets';
import { RecordedFinding } from '../../values/manifests-file';
import { Problem } from '../render/errors';
import { Entry } from '../render/inventory';
import { identityOf } from '../render/names';

/** An object, a file or a construct. */
export interface Named {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly stack?: string;
  /** The name, with what tells it from another object of that name. */
  readonly label: string;
  /** The set or the application that gives it, with its kind. */
  readonly parent?: string;
}

export interface ReportedFinding extends Omit<RecordedFinding, 'location'>, Named, Place {}

/** Something that could not be read or rendered. */
export interface Unchecked extends Problem, Named, Place {}

export interface CheckReport {
  readonly summary: {
    readonly objects: number;
    readonly rendered: number;
    readonly errors: number;
    readonly warnings: number;
    readonly notRendered: number;
    readonly failed: number;
  };
  readonly findings: ReportedFinding[];
  /** The objects, files and folders that failed or were not rendered. */
  readonly problems: Unchecked[];
  /** What could not be read from the cluster, and why. Left out if there is nothing. */
  readonly notChecked?: string[];
}

export function named(entry: Entry): Named {
  const { kind, parent, document, qualifier } = entry;
  // The file is named beside the label.
  const label = document && qualifier ? entry.label.slice(0, -` (${qualifier})`.length) : entry.label;
  return { kind, ...identityOf(entry), label, parent: parent && `${parent.kind} ${parent.label}` };
}

export function toCheckReport(
  counts: { objects: number; rendered: number },
  findings: ReportedFinding[],
  problems: Unchecked[],
  notChecked: string[] = [],
): CheckReport {
  const errors = findings.filter(({ level }) => level === 'error').length;
  const failed = problems.filter(({ status }) => status === 'failed').length;
  return {
    summary: { ...counts, errors, warnings: findings.length - errors, notRendered: problems.length - failed, failed },
    findings: byPlace(findings),
    problems,
    notChecked: notChecked.length > 0 ? notChecked.map(maskMessage) : undefined,
  };
}

/** Those without a file keep their order, after the others. */
export function byPlace(findings: ReportedFinding[]): ReportedFinding[] {
  return [...findings].sort(
    (a, b) =>
      Number(!a.file) - Number(!b.file) ||
      (a.file ?? '').localeCompare(b.file ?? '', 'en') ||
      (a.line ?? 0) - (b.line ?? 0),
  );
}
