// What the three printers share: breaking long lines at brackets, and escaping string literals and comments.

/** Text, or brackets whose items go on one line if they fit, and otherwise on a line each. */
export type Layout = string | Group;

export interface Group {
  readonly open: string;
  readonly items: Item[];
  readonly close: string;
  /** Whether a space stands inside the brackets when they are on one line. */
  readonly padded?: boolean;
  /** Whether the items go on a line each even if they would fit on one. */
  readonly expanded?: boolean;
}

export interface Item {
  /** With its separator, as in `name: `. */
  readonly key?: string;
  readonly value: Layout;
}

export interface Style {
  readonly indent: string;
  readonly width: number;
  /** Pads the keys of a group whose items are on a line each. */
  align?(items: { key: string; isOneLine: boolean }[]): string[];
}

/** The comment at the top of every file. */
export const INTRODUCTION =
  'Converted from Argo CD YAML. The first deploy takes over the live objects, and fails if one does not exist.';

/** Control and format characters, and every space or line break other than the plain space. */
const INVISIBLE = /(?! )[\p{C}\p{Z}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export function wrap(before: string, layout: Layout, after: string): Layout {
  return typeof layout === 'string'
    ? before + layout + after
    : { ...layout, open: before + layout.open, close: layout.close + after };
}

/** A call whose last argument may break into lines between its own brackets. */
export function call(callee: string, args: Layout[]): Layout {
  const leading = args.slice(0, -1).map((arg) => `${oneLine(arg, Infinity) ?? arg}, `);
  return wrap(`${callee}(${leading.join('')}`, args.at(-1) ?? '', ')');
}

/** The text of a statement at this depth of indentation. */
export function statement(layout: Layout, depth: number, style: Style): string {
  return style.indent.repeat(depth) + render(layout, depth, 0, style);
}

/** `used` is the width of what stands before the layout on its line, after the indentation. */
function render(layout: Layout, depth: number, used: number, style: Style): string {
  if (typeof layout === 'string') return layout;
  const indent = style.indent.repeat(depth);
  // One column is kept for the comma that follows.
  const line = oneLine(layout, style.width - indent.replaceAll('\t', '    ').length - used - 1);
  if (line !== undefined) return line;
  const items = layout.items.map(({ key = '', value }) => ({ key, text: render(value, depth + 1, key.length, style) }));
  const keys = style.align?.(items.map(({ key, text }) => ({ key, isOneLine: !text.includes('\n') })));
  const lines = items.map(({ key, text }, index) => `${indent}${style.indent}${keys?.[index] ?? key}${text},\n`);
  return `${layout.open}\n${lines.join('')}${indent}${layout.close}`;
}

function oneLine(layout: Layout, maxWidth: number): string | undefined {
  if (typeof layout === 'string') return layout.length <= maxWidth && !layout.includes('\n') ? layout : undefined;
  const { open, items, close, padded, expanded } = layout;
  if (items.length === 0) return open + close;
  if (expanded) return undefined;
  const space = padded ? ' ' : '';
  let line = open + space;
  for (const [index, { key = '', value }] of items.entries()) {
    line += `${index ? ', ' : ''}${key}`;
    const text = oneLine(value, maxWidth - line.length);
    if (text === undefined || line.length > maxWidth) return undefined;
    line += text;
  }
  line += space + close;
  return line.length <= maxWidth ? line : undefined;
}

/**
 * Writes invisible characters as escapes, which also keeps a comment on one line. `longEscape` is for those past
 * U+FFFF.
 */
export function escapeInvisible(
  text: string,
  longEscape = (hex: string): string => `\\U${hex.padStart(8, '0')}`,
): string {
  return text.replace(INVISIBLE, (character) => {
    const hex = character.codePointAt(0)!.toString(16);
    return SHORT_ESCAPES[character] ?? (hex.length > 4 ? longEscape(hex) : `\\u${hex.padStart(4, '0')}`);
  });
}

/** A string literal for Python or Go. */
export function doubleQuoted(text: string): string {
  return `"${escapeInvisible(text.replace(/["\\]/g, '\\$&'))}"`;
}

/**
 * Whether text is best written over several lines. An editor could change invisible characters, or spaces at the end of
 * a line.
 */
export function suitsMultilineLiteral(text: string): boolean {
  return text.slice(0, -1).includes('\n') && !/[ \t]\n/.test(text) && text.replace(/[\n\t]/g, '').search(INVISIBLE) < 0;
}
