// Users' text in Markdown. Inside code, nothing is a link, a mention, an image or HTML.
import { oneLine, printable } from './terminal';

const MAX_INLINE = 300;

export function inlineCode(text: string): string {
  return codeSpan(text.length > MAX_INLINE ? `${text.slice(0, MAX_INLINE)}...` : text);
}

/** Like `inlineCode`, for a text that must not be cut short. */
export function codeSpan(text: string): string {
  const line = oneLine(text);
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

/** The items that fit in `room` characters, one to a line, and then what `rest` says about the others. */
export function fitLines(items: string[], room: number, rest: (count: number) => string): string {
  let length = 0;
  const kept = items.filter((item) => (length += item.length + 1) <= room);
  return [...kept, ...(kept.length < items.length ? [rest(items.length - kept.length)] : [])].join('\n');
}

/** More backticks than any run in the text has. */
function backticks(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((count, run) => Math.max(count, run.length + 1), least));
}
