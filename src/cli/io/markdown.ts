// Users' text in Markdown. Inside code, nothing is a link, a mention, an image or HTML.
import { oneLine, printable } from './terminal';

const MAX_INLINE = 300;

export function inlineCode(text: string): string {
  const line = oneLine(text.length > MAX_INLINE ? `${text.slice(0, MAX_INLINE)}...` : text);
  const ticks = backticks(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

export function codeBlock(text: string, language = ''): string {
  const fence = backticks(text, 3);
  return `${fence}${language}\n${printable(text).replace(/\n$/, '')}\n${fence}`;
}

/** A folded section. `title` is plain text, and `body` is Markdown. */
export function fold(title: string, body: string): string {
  const escaped = oneLine(title.slice(0, MAX_INLINE)).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<details>\n<summary><code>${escaped}</code></summary>\n\n${body}\n\n</details>`;
}

/** More backticks than any run in the text has. */
function backticks(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((count, run) => Math.max(count, run.length + 1), least));
}
