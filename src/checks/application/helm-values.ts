// Whether Helm can read values that are given as text.
import type { Document, YAMLError } from 'yaml';
import { wasWritten } from '../../yaml/writer';

export interface ValuesProblem {
  readonly problem: string;
  readonly fix: string;
}

/** Why Helm certainly refuses the text, if it does. The answer quotes none of it, since values hold secrets. */
export function valuesProblem(text: string): ValuesProblem | undefined {
  if (wasWritten(text) || isSimpleMap(text) || OLD_LINE_BREAK.test(text)) return undefined;
  if (last?.text !== text) last = { text, found: parse(text) };
  return last.found;
}

/** Applications that are made in a loop often share their values. */
let last: { text: string; found: ValuesProblem | undefined } | undefined;

/** Helm's parser ends a line at these too, and this one does not. */
const OLD_LINE_BREAK = /[\x85\u2028\u2029]|\r(?!\n)/;

const SIMPLE_LINE = /^( *)(- )?(?:([A-Za-z][\w./-]{0,200}):(?: |$))?("[ !#-[\]-~]*"|'[ -&(-~]*'|\{\}|\[\]|[\w/](?:[ -"$-9;-~]|:(?=[!-~]))*)?$/;

/** Whether the text is nested keys, items and one-line scalars. Most values are, and this is far faster than a parser. */
function isSimpleMap(text: string): boolean {
  // The columns of the open maps and lists. A list may start in the column of its key, so it counts half a column more.
  const columns = [0];
  let awaitsValue = false;
  const enter = (column: number): boolean => {
    if (awaitsValue && column > columns.at(-1)!) columns.push(column);
    while (columns.at(-1)! > column) columns.pop();
    return columns.at(-1) === column;
  };
  for (const line of text.split('\n')) {
    if (/^ *(#[ -~]*)?$/.test(line)) continue;
    const [, indent, dash, key, value] = (line.length < 1000 && SIMPLE_LINE.exec(line)) || [];
    if (!dash && !key) return false;
    if (dash && !enter(indent!.length + 0.5)) return false;
    if (dash) awaitsValue = true;
    if (key && !enter(indent!.length + (dash ? 2 : 0))) return false;
    awaitsValue = value === undefined;
  }
  return true;
}

function parse(text: string): ValuesProblem | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const yaml: typeof import('yaml') = require('yaml');
  const at = (offset: number, what: string, fix: string): ValuesProblem =>
    ({ problem: `is not valid YAML: its line ${text.slice(0, offset).split('\n').length} ${what}`, fix });
  let document: Document.Parsed | undefined;
  try {
    // Older Helm reads only the first document.
    [document] = yaml.parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, schema: 'failsafe', logLevel: 'silent' });
  } catch {
    return undefined;
  }
  const contents = document?.contents;
  if (!document || !contents) return undefined;
  if (document.errors.length) {
    const error = document.errors.reduce((first, next) => (next.pos[0] < first.pos[0] ? next : first));
    const reason = yaml.isCollection(contents) ? reasonOf(error, text, contents.range[0]) : undefined;
    return reason && at(error.pos[0], ...reason);
  }
  if (!yaml.isMap(contents)) {
    const isNull = yaml.isScalar(contents) && (contents.tag !== undefined || (contents.type === 'PLAIN' && /^(|~|null|Null|NULL)$/.test(String(contents.value))));
    return isNull ? undefined : { problem: 'must be a YAML map', fix: 'write "key: value" lines, with a space after each colon; a file goes in valueFiles' };
  }

  let found: ValuesProblem | undefined;
  const anchors = new Set<string>();
  const pending: unknown[] = [contents];
  while (pending.length && !found) {
    const node = pending.pop();
    if (yaml.isAlias(node)) {
      if (!anchors.has(node.source)) found = at(node.range![0], 'has an alias with no anchor', 'quote text that starts with "*"');
    } else if (yaml.isPair(node)) {
      if (yaml.isCollection(node.key)) found = at(node.key.range![0], 'has a map or a list as a key', 'quote text that starts with "{{"');
      pending.push(node.value, node.key);
    } else if (yaml.isNode(node)) {
      if (node.anchor) anchors.add(node.anchor);
      if (yaml.isCollection(node)) for (let index = node.items.length - 1; index >= 0; index--) pending.push(node.items[index]);
    }
  }
  return found;
}

/** Helm's parser takes these, against the standard: flow lists and quoted text at any indentation, and more. */
const TOLERATED = /sufficiently indented|Missing closing|must be separated|not allowed within flow|escape sequence \\'|Not a YAML token/;

/** What to say of a parser's first error, unless Helm's parser may take the text all the same. */
function reasonOf({ code, message, pos: [offset] }: YAMLError, text: string, root: number): [string, string] | undefined {
  const closer = /(?:closing |end with a )(["'\]}])/.exec(message)?.[1];
  if (closer && !text.includes(closer, offset)) return [`lacks a closing ${closer}`, 'close what was opened'];
  const start = text.lastIndexOf('\n', offset - 1) + 1;
  const [line] = text.slice(start).split('\n', 1);
  // This parser trips over a comment that stands between a key and its text, further left than the text.
  if (code === 'MULTILINE_IMPLICIT_KEY' && /^\s*#/.test(text.slice(0, start).trimEnd().split('\n').at(-1)!) && !line.includes(':')) return undefined;
  // Helm stops reading where the top map ends, and lets the mark of a block of text stand anywhere.
  const beyondRoot = '{['.includes(text[root]) || line.search(/[^ ]/) < root - text.lastIndexOf('\n', root) - 1;
  if (TOLERATED.test(message) || beyondRoot || /^ *[|>]/.test(line)) return undefined;
  switch (code) {
    case 'TAB_AS_INDENT': return ['is indented with a tab', 'indent with spaces'];
    case 'BAD_DQ_ESCAPE': return ['has a backslash that is no escape', 'double it, or use single quotes'];
    case 'BAD_SCALAR_START': case 'BAD_ALIAS': return ['has text that starts with a reserved character', 'quote it'];
    default: return ['does not fit the lines around it', 'check the indentation and the brackets, and quote text that holds ": "'];
  }
}
