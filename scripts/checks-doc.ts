// Rewrites the tables of rules in docs/checks.md.
// Usage: npm run checks-doc
import * as fs from 'node:fs';
import * as path from 'node:path';
import { allSuites } from '../src/checks';
import { Rule } from '../src/checks/rule';

export const DOC = path.join(__dirname, '../docs/checks.md');

const MARKER = '<!-- `npm run checks-doc` writes the rest of this page. -->';

function row({ id, level, fatal, summary }: Rule): string {
  return `| \`${id}\` | ${fatal ? 'error, always' : level} | ${summary.replaceAll('|', '\\|')} |`;
}

/** The page with today's tables after its marker. */
export function withTables(page: string): string {
  if (!page.includes(MARKER)) throw new Error(`${DOC} lacks the line ${MARKER}`);
  const tables = allSuites()
    .filter(({ rules }) => rules.length)
    .map(({ title, rules }) =>
      [`### ${title}`, '', '| Rule | Level | What trips it |', '|---|---|---|', ...rules.map(row)].join('\n'),
    );
  return `${[page.slice(0, page.indexOf(MARKER) + MARKER.length), ...tables].join('\n\n')}\n`;
}

if (require.main === module) fs.writeFileSync(DOC, withTables(fs.readFileSync(DOC, 'utf8')));
