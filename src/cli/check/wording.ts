// What the formats of findings have in common.
import { Place } from './places';
import { CheckReport, Named, ReportedFinding, Unchecked } from './report';
import { Quote } from '../diff/wording';
import { counted, someOf } from '../io/phrases';

/** A finding, with each application of its set, or each overlay's copy of its object, that has the very same one. */
export interface FindingGroup extends ReportedFinding {
  readonly labels: string[];
}

export function groupFindings(findings: ReportedFinding[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  for (const finding of findings) {
    const { kind, name, label, parent, ruleId, level, message, file, line } = finding;
    const owner = parent?.startsWith('ApplicationSet ') ? parent : [parent, file ? name : label];
    const key = JSON.stringify([kind, owner, ruleId, level, message, file, line]);
    if (!groups.has(key)) groups.set(key, { ...finding, labels: [] });
    groups.get(key)!.labels.push(label);
  }
  return [...groups.values()];
}

/** Such as `Application web, from ApplicationSet services`. */
export function subjectOf(
  { kind, label, parent, labels = [label] }: Named & { labels?: string[] },
  quote: Quote,
): string {
  const names = [...new Set(labels)].map((one) => quote(one));
  return `${kind}${names.length > 1 ? 's' : ''} ${someOf(names)}${parent ? `, from ${quote(parent)}` : ''}`;
}

export function placeOf({ file, line }: Place): string {
  return `${file ?? ''}${file && line ? `:${line}` : ''}`;
}

export function uncheckedTitle(unchecked: Unchecked, quote: Quote): string {
  const { kind, status } = unchecked;
  const verb = status === 'failed' ? 'failed to render' : kind === 'File' ? 'is not checked' : 'is not rendered';
  const place = unchecked.file ? ` at ${quote(placeOf(unchecked))}` : '';
  return `${subjectOf(unchecked, quote)}${place} ${verb}`;
}

export function summaryOf({ summary }: CheckReport): string {
  const { objects, rendered, errors, warnings, notRendered, failed } = summary;
  const found = [errors && counted(errors, 'error'), warnings && counted(warnings, 'warning')].filter(Boolean);
  const rest = [
    `${counted(rendered, 'application')} rendered`,
    failed && `${failed} failed to render`,
    notRendered && `${notRendered} not rendered`,
  ];
  return `${found.join(' and ') || 'No findings'} in ${counted(objects, 'object')}; ${rest.filter(Boolean).join(', ')}.`;
}
