// The lexer of Go templates. Nothing here runs one: the preview has Helm do that.

/** Text between two actions. */
export interface Text {
  readonly kind: 'text';
  readonly source: string;
  /** What Go prints: the source without the white space that a `{{-` or a `-}}` beside it trims. */
  readonly printed: string;
}

/** `{{ ... }}`. Its source is `open`, `tokens` and `close`, joined. */
export interface Action {
  readonly kind: 'action';
  readonly source: string;
  readonly open: string;
  /** White space, a comment, a string, a number, a word, a variable or `.a.b` with all its fields, or one character. */
  readonly tokens: string[];
  readonly close: string;
}

/** The rest of a template, from a `{{` that is never closed. */
export interface Unclosed {
  readonly kind: 'unclosed';
  readonly source: string;
}

export type Part = Text | Action | Unclosed;

/** The keywords whose action needs an `{{ end }}`. */
export const BLOCK_KEYWORDS = ['if', 'range', 'with', 'define', 'block'];
const KEYWORDS = [...BLOCK_KEYWORDS, 'else', 'end', 'template', 'break', 'continue'];

const OPEN = /\{\{(?:-\s)?/y;
const CLOSE = /^(?:\s-)?\}\}$/;
const TOKEN = new RegExp(
  [
    /(?:\s-)?\}\}/,
    /\s+?(?=\s-\}\})|\s+/,
    /(?<=\{\{(?:-\s)?)\/\*[^]*?\*\//,
    /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'/,
    /\.?\d[\w.]*/,
    /\$[\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+)*|(?:\.[\p{L}\p{N}_]+)+|[\p{L}\p{N}_]+/u,
    // Go refuses a backslash, and the quotes after one do not pair up, so it takes the rest of its action.
    /\\[^]*?(?=\}\}|$)/,
    /[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);

export function lexGoTemplate(template: string): Part[] {
  const parts: Part[] = [];
  let before: Action | undefined;
  for (let position = 0; ;) {
    const start = template.indexOf('{{', position);
    const action = start < 0 ? undefined : actionAt(template, start);
    parts.push(textBetween(before, template.slice(position, start < 0 ? undefined : start), action));
    if (start < 0) return parts;
    if (!action) return [...parts, { kind: 'unclosed', source: template.slice(start) }];
    parts.push(action);
    before = action;
    position = start + action.source.length;
  }
}

function actionAt(template: string, start: number): Action | undefined {
  OPEN.lastIndex = start;
  const [open] = OPEN.exec(template)!;
  const tokens: string[] = [];
  TOKEN.lastIndex = OPEN.lastIndex;
  for (let match = TOKEN.exec(template); match; match = TOKEN.exec(template)) {
    const [token] = match;
    if (CLOSE.test(token)) {
      return { kind: 'action', source: template.slice(start, TOKEN.lastIndex), open, tokens, close: token };
    }
    const opensStringOrComment = /^["`']$/.test(token) || (tokens.length === 1 && tokens[0] + token === '/*');
    if (opensStringOrComment) break;
    tokens.push(token);
  }
  return undefined;
}

function textBetween(before: Action | undefined, source: string, after: Action | undefined): Text {
  let printed = source;
  if (before?.close.includes('-')) printed = printed.replace(/^[ \t\r\n]+/, '');
  if (after?.open.includes('-')) printed = printed.replace(/(?<![ \t\r\n])[ \t\r\n]+$/, '');
  return { kind: 'text', source, printed };
}

/** The template with other code between the braces of each action. */
export function mapActions(template: string, codeOf: (action: Action) => string): string {
  return lexGoTemplate(template)
    .map((part) => (part.kind === 'action' ? part.open + codeOf(part) + part.close : part.source))
    .join('');
}

/** The index of the `|` or `)` that ends the call at `start`, or else the number of tokens. */
export function endOfCommand(tokens: string[], start: number): number {
  let depth = 0;
  for (let index = start; index < tokens.length; index++) {
    if (depth === 0 && (tokens[index] === '|' || tokens[index] === ')')) return index;
    if (tokens[index] === '(') depth++;
    if (tokens[index] === ')') depth--;
  }
  return tokens.length;
}

/** The tokens of an action, without its white space. */
export function wordsOf({ tokens }: Action): string[] {
  return tokens.filter((token) => token.trim() !== '');
}

/** Whether a token is a word that is neither a keyword nor a constant. */
export function isFunctionName(token: string): boolean {
  return /^[\p{L}_]/u.test(token) && ![...KEYWORDS, 'nil', 'true', 'false'].includes(token);
}

export function isComment({ tokens }: Action): boolean {
  return tokens[0]?.startsWith('/*') ?? false;
}

/** Whether an action prints a value, as a comment, an assignment or an `if` does not. */
export function printsValue(action: Action): boolean {
  const words = wordsOf(action);
  return !isComment(action) && !KEYWORDS.includes(words[0]) && !words.includes('=');
}

/** `.a.b` or `$name.a.b`. The variable is empty for the first. */
export interface FieldChain {
  readonly variable: string;
  readonly keys: string[];
}

/** The token at an index as a chain of fields, unless it is something else or follows a parenthesis. */
export function fieldChainAt({ tokens }: Action, index: number): FieldChain | undefined {
  if (!/^(?:\$[^.]*)?\.\D/.test(tokens[index]) || tokens[index - 1] === ')') return undefined;
  const [variable, ...keys] = tokens[index].split('.');
  return { variable, keys };
}
