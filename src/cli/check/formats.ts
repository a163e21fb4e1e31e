// A check's report for a terminal, a pull request's comment, a program, and the log of a GitHub workflow.
import * as path from 'node:path';
import { Place } from './places';
import { CheckReport, ReportedFinding } from './report';
import { groupFindings, placeOf, subjectOf, summaryOf, uncheckedTitle } from './wording';
import { codeBlock, codeSpan, fitLines, inlineCode } from '../io/markdown';
import { indented, oneLine, printable, toJson } from '../io/terminal';

/** For each of the two lists. GitHub takes a comment of 65,536 characters. */
const MAX_LIST = 30_000;
const MAX_MESSAGE = 2000;

export const CHECK_WRITERS = {
  text: toText,
  markdown: toMarkdown,
  json: toJson,
  github: toAnnotations,
};

/** A line for each finding, in the form that editors and terminals link to its file. */
export function findingLines(findings: ReportedFinding[]): string[] {
  return groupFindings(findings).map((group) => {
    const subject = group.kind === 'File' ? '' : subjectOf(group, String);
    const parts = [placeOf(group), group.level, subject, `${group.message} [${group.ruleId}]`];
    return oneLine(parts.filter(Boolean).join(': '));
  });
}

/** An item of a Markdown list for each finding, errors first. A message quotes users' text, so all of it is code. */
export function findingItems(findings: ReportedFinding[]): string[] {
  const errorsFirst = ['error', 'warning'].flatMap((level) => findings.filter((one) => one.level === level));
  return groupFindings(errorsFirst).map((group) => {
    const place = group.file ? ` at ${inlineCode(placeOf(group))}` : '';
    const title = `**${group.level}** ${inlineCode(group.ruleId)} in ${subjectOf(group, inlineCode)}${place}`;
    return `- ${title}: ${codeSpan(group.message.slice(0, MAX_MESSAGE))}`;
  });
}

/** The findings are last, so that a long list of what is not rendered does not push them off the screen. */
function toText(report: CheckReport): string {
  const unchecked = report.problems.map((one) => `? ${uncheckedTitle(one, oneLine)}\n${indented(one.reason, '    ')}`);
  const notChecked = (report.notChecked ?? []).map((text) => `? Not checked: ${oneLine(text)}`);
  return paragraphs([
    [...unchecked, ...notChecked].join('\n'),
    findingLines(report.findings).join('\n'),
    summaryOf(report),
  ]);
}

function toMarkdown(report: CheckReport): string {
  const fit = (items: string[]): string =>
    fitLines(items, MAX_LIST, (count) => `\nAnd ${count} more. Run \`cdktf-argocd check\` for all of them.`);
  const unchecked = report.problems.map(
    (one) => `**${uncheckedTitle(one, inlineCode)}**\n\n${codeBlock(one.reason.slice(0, MAX_MESSAGE))}\n`,
  );
  const notChecked = (report.notChecked ?? []).map((text) => `**Not checked:** ${inlineCode(text)}\n`);
  return paragraphs([
    '## Argo CD check',
    summaryOf(report),
    fit(findingItems(report.findings)),
    fit([...notChecked, ...unchecked]).trimEnd(),
  ]);
}

function toAnnotations(report: CheckReport): string {
  const lines = [
    ...groupFindings(report.findings).map((group) =>
      annotation(group.level, group, group.ruleId, `${subjectOf(group, String)}: ${group.message}`),
    ),
    ...(report.notChecked ?? []).map((text) => annotation('notice', {}, 'Not checked', text)),
    ...report.problems.map((one) =>
      annotation(
        one.status === 'failed' ? 'error' : 'notice',
        one,
        uncheckedTitle({ ...one, file: undefined }, String),
        one.reason,
      ),
    ),
  ];
  return `${[...lines, summaryOf(report)].join('\n')}\n`;
}

/** A workflow command. GitHub wants a file's name from the root of the repository. */
function annotation(level: string, { file, line }: Place, title: string, message: string): string {
  const root = process.env.GITHUB_WORKSPACE || process.cwd();
  const name = file && path.relative(root, file).replaceAll(path.sep, '/');
  const properties = Object.entries({ file: name, line, title })
    .filter(([, value]) => value)
    .map(([key, value]) => `${key}=${printable(String(value)).replace(/[%\n:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(',')}::${printable(message).replace(/[%\n]/g, encodeURIComponent)}`;
}

function paragraphs(texts: string[]): string {
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}
