// The diff as Markdown that fits a pull request's comment.
import { notices, warnings } from './alerts';
import { liveLists } from './edits';
import { ObjectChange, Report } from './report';
import { countLines, objectTitle, problemTitle, Section, sectionsOf } from './wording';
import { findingItems } from '../check/formats';
import { codeBlock, fitLines, fold, inlineCode } from '../io/markdown';

const MAX_LENGTH = 65_000;
/** For each list of the summary. Its counts are always complete. */
const MAX_LIST = 17_000;
const MAX_FINDINGS = 9000;
/** For all the lists about the cluster together. */
const MAX_LIVE_LISTS = 4000;
const MAX_REASON = 1000;
/** The room for a fold's tags and title, and for the lines that say what was cut. */
const FOLD_ROOM = 250;
/** Less than this shows nothing of use. */
const LEAST_SHARE = 400;

const CUT = 'Run `cdktf-argocd diff` for all of it.';

export function toComment(report: Report): string {
  const alerts = warnings(report, inlineCode).map((warning) => `> - ${warning}`);
  const notes = notices(report, inlineCode).map((notice) => `> - ${notice}`);
  const problems = report.objects
    .filter(({ problem }) => problem)
    .map(
      (object) =>
        `**${problemTitle(object, inlineCode)}**\n\n${codeBlock(object.problem!.reason.slice(0, MAX_REASON))}\n`,
    );
  const findings = findingItems(report.findings ?? []).map((item) => `> ${item}`);
  const live = liveLists(report, inlineCode);
  const summary = [
    '## Argo CD preview',
    countLines(report)
      .map((line) => `- ${line}`)
      .join('\n'),
    alerts.length ? `> [!CAUTION]\n${fitList(alerts, '> - ')}` : '',
    notes.length ? `> [!NOTE]\n${fitList(notes, '> - ')}` : '',
    findings.length ? `> [!WARNING]\n${fitList(findings, '> - ', MAX_FINDINGS)}` : '',
    ...live.map(
      ({ title, lines }) =>
        `**${title}**\n\n${fitList(
          lines.map((line) => `- ${line}`),
          '- ',
          MAX_LIVE_LISTS / live.length,
        )}`,
    ),
    fitList(problems, ''),
  ]
    .filter(Boolean)
    .join('\n\n');

  const objects = report.objects.filter(({ change }) => change !== 'unknown');
  const folds = fitAll(objects, MAX_LENGTH - summary.length - FOLD_ROOM, foldOf);
  const rest =
    folds.length < objects.length ? [`The details of ${objects.length - folds.length} more are left out. ${CUT}`] : [];
  return `${[summary, ...folds, ...rest].join('\n\n')}\n`;
}

function fitList(items: string[], prefix: string, room = MAX_LIST): string {
  return fitLines(items, room, (count) => `${prefix}And ${count} more. ${CUT}`);
}

/**
 * Shares the room among items: the short ones stay whole, the long ones get equal parts, and those for which there is
 * none are left out.
 */
function fitAll<T>(items: T[], room: number, write: (item: T, room: number) => string): string[] {
  const texts = items.map((item) => write(item, Infinity));
  let least = 0;
  const kept = texts.filter((text) => (least += Math.min(text.length, LEAST_SHARE) + 2) <= room);
  let left = room;
  [...kept.keys()]
    .sort((a, b) => texts[a].length - texts[b].length)
    .forEach((index, done) => {
      const share = Math.floor(left / (kept.length - done)) - 2;
      if (kept[index].length > share) kept[index] = write(items[index], share);
      // A title can be too long by itself.
      if (kept[index].length > share) kept[index] = '';
      left -= kept[index].length + 2;
    });
  return kept.filter(Boolean);
}

function foldOf(object: ObjectChange, room: number): string {
  const { revisions } = object;
  const title = objectTitle(object) + (revisions ? `, ${revisions.before} → ${revisions.after}` : '');
  const sections = sectionsOf(object, inlineCode);
  const rest = (count: number): string => `${count} more ${count === 1 ? 'part is' : 'parts are'} left out.`;
  const parts = fitAll(sections, room - fold(title, rest(sections.length + 1)).length - 2, sectionOf);
  return fold(
    title,
    [...parts, ...(parts.length < sections.length ? [rest(sections.length - parts.length)] : [])].join('\n\n'),
  );
}

function sectionOf({ title, diff }: Section, room: number): string {
  const whole = diff ? `${title}\n\n${codeBlock(diff, 'diff')}` : title;
  if (whole.length <= room || !diff) return whole;
  const lines = diff.split('\n').slice(0, -1);
  const write = (count: number): string =>
    `${title}\n\n${codeBlock([...lines.slice(0, count), `... ${lines.length - count} more lines`].join('\n'), 'diff')}`;
  let length = write(0).length;
  let count = lines.findIndex((line) => (length += line.length + 1) > room);
  // Escapes and a longer fence take room too.
  for (count = count < 0 ? lines.length : count; count > 0 && write(count).length > room;) {
    count = Math.floor(count * 0.9);
  }
  return write(count);
}
