// The diff for a terminal.
import { notices, warnings } from './alerts';
import { liveLists } from './edits';
import { Report } from './report';
import { countLines, objectTitle, problemTitle, sectionsOf } from './wording';
import { findingLines } from '../check/formats';
import { indented, oneLine, printable } from '../io/terminal';

/** The codes that start and end each style. Node's own `styleText` is missing before 20.12. */
const CODES = { bold: [1, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

type Style = keyof typeof CODES;

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

export function toText(report: Report, colour: boolean): string {
  const paint = (style: Style | undefined, text: string): string =>
    colour && style ? `\x1b[${CODES[style][0]}m${text}\x1b[${CODES[style][1]}m` : text;
  const problems = report.objects
    .filter(({ problem }) => problem)
    .map(
      (object) =>
        `${paint('yellow', `? ${problemTitle(object, oneLine)}`)}\n${indented(object.problem!.reason, '    ')}`,
    );
  const details = report.objects
    .filter(({ change }) => change !== 'unknown')
    .flatMap((object) => [
      paint('bold', `=== ${oneLine(objectTitle(object))}`),
      ...sectionsOf(object, oneLine).map(({ title, diff }) =>
        [
          paint('bold', `--- ${title}`),
          ...printable(diff)
            .split('\n')
            .slice(0, -1)
            .map((line) => paint(LINE_STYLES[line[0]], line)),
        ].join('\n'),
      ),
    ]);
  const alerts = warnings(report, oneLine).map((warning) => paint('red', paint('bold', `! ${warning}`)));
  const notes = notices(report, oneLine).map((notice) => paint('yellow', `* ${notice}`));
  const findings = findingLines(report.findings ?? []).map((line) => paint('yellow', line));
  const live = liveLists(report, oneLine).map(({ title, lines }) =>
    [paint('yellow', `${title}:`), ...lines.map((line) => `  ${line}`)].join('\n'),
  );
  return `${[countLines(report).join('\n'), alerts.join('\n'), notes.join('\n'), findings.join('\n'), ...live, problems.join('\n'), ...details].filter(Boolean).join('\n\n')}\n`;
}
