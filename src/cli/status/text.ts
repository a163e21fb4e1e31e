// The report of `status` for people.
import { isWrong, ObjectStatus, StatusReport } from './report';
import { describeField } from '../drift/wording';
import { counted } from '../io/phrases';
import { oneLine } from '../io/terminal';
import { summarize } from '../wait/messages';

const HEADINGS = ['KIND', 'NAME', 'SYNC', 'HEALTH', 'REVISION', 'STATUS'];

/** A commit's hash or an image's digest, with the start that stands for it. */
const LONG_HASH = /\b([\da-f]{7})[\da-f]{33,57}\b/g;

export function formatText({ objects }: StatusReport): string {
  if (objects.length === 0) return '';
  const blocks = [table([HEADINGS, ...objects.map(rowOf)]), ...objects.map(detailsOf), [summaryOf(objects)]];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(oneLine).join('\n'))
    .join('\n\n')}\n`;
}

function rowOf(object: ObjectStatus): string[] {
  const { kind, label, parent, sync = '-', health = '-', revision = '-' } = object;
  return [parent ? `  ${kind}` : kind, label, sync, health, revision.replace(LONG_HASH, '$1'), remarkOn(object)];
}

function remarkOn({ state, reason, fields }: ObjectStatus): string {
  if (state === 'not-checked') return `not checked: ${reason}`;
  const differs = fields.length > 0 && `differs in ${counted(fields.length, 'field')}`;
  return [differs, reason].filter(Boolean).join('; ') || 'ok';
}

function table(rows: string[][]): string[] {
  const widths = HEADINGS.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  return rows.map((row) => row.map((cell, at) => (at < row.length - 1 ? cell.padEnd(widths[at]) : cell)).join('  '));
}

function detailsOf({ kind, label, fields, unknown }: ObjectStatus): string[] {
  const lines = [
    ...fields.map(describeField),
    ...(unknown.length > 0 ? [`not compared, since not known until apply: ${unknown.join(', ')}`] : []),
  ];
  return lines.length > 0 ? [`${kind} ${label}`, ...lines.map((line) => `  ${line}`)] : [];
}

/** Such as `12 objects: 10 ok, 1 missing (shop), 1 unhealthy (web).` */
function summaryOf(objects: ObjectStatus[]): string {
  const states = {
    ok: 'ok',
    missing: 'missing',
    unhealthy: 'unhealthy',
    differs: 'differing',
    'not-checked': 'not checked',
  };
  const parts = Object.entries(states).flatMap(([state, word]) => {
    const found = objects.filter((object) => object.state === state);
    const names = summarize(found.filter(isWrong).map(({ label }) => label));
    return found.length > 0 ? [`${found.length} ${word}${names && ` (${names})`}`] : [];
  });
  return `${counted(objects.length, 'object')}: ${parts.join(', ')}.`;
}
