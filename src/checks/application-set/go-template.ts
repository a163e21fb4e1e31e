// Splits a Go template into its text and its actions, and finds the mistakes that stop Argo CD from parsing it.
import { Mistake } from '../helpers';
import { closest } from '../suggest';

/** Go's own, Sprig's less those that read the environment, and Argo CD's. */
const FUNCTIONS = new Set(
  `
  and call eq ge gt html index js le len lt ne not or print printf println slice urlquery
  abbrev abbrevboth add add1 add1f addf adler32sum ago all any append atoi b32dec b32enc b64dec b64enc base bcrypt biggest buildCustomCert camelcase
  cat ceil chunk clean coalesce compact concat contains date dateInZone dateModify date_in_zone date_modify decryptAES deepCopy deepEqual default
  derivePassword dict dig dir div divf duration durationRound empty encryptAES ext fail first float64 floor fromJson genCA genCAWithKey genPrivateKey
  genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey get has hasKey hasPrefix hasSuffix hello htmlDate htmlDateInZone
  htpasswd indent initial initials int int64 isAbs join kebabcase keys kindIs kindOf last list lower max maxf merge mergeOverwrite min minf mod mul
  mulf mustAppend mustChunk mustCompact mustDateModify mustDeepCopy mustFirst mustFromJson mustHas mustInitial mustLast mustMerge mustMergeOverwrite
  mustPrepend mustPush mustRegexFind mustRegexFindAll mustRegexMatch mustRegexReplaceAll mustRegexReplaceAllLiteral mustRegexSplit mustRest
  mustReverse mustSlice mustToDate mustToJson mustToPrettyJson mustToRawJson mustUniq mustWithout must_date_modify nindent nospace now omit osBase
  osClean osDir osExt osIsAbs pick pluck plural prepend push quote randAlpha randAlphaNum randAscii randBytes randInt randNumeric regexFind
  regexFindAll regexMatch regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit repeat replace rest reverse round semver semverCompare seq
  set sha1sum sha256sum sha512sum shuffle snakecase sortAlpha split splitList splitn squote sub subf substr swapcase ternary title toDate toDecimal
  toJson toPrettyJson toRawJson toString toStrings trim trimAll trimPrefix trimSuffix trimall trunc tuple typeIs typeIsLike typeOf uniq unixEpoch
  unset until untilStep untitle upper urlJoin urlParse uuidv4 values without wrap wrapWith
  normalize slugify toYaml fromYaml fromYamlArray
`
    .trim()
    .split(/\s+/),
);

export const BLOCK_OPENERS = ['if', 'range', 'with', 'define', 'block'];
const KEYWORDS = new Set([...BLOCK_OPENERS, 'else', 'end', 'template', 'break', 'continue', 'nil', 'true', 'false']);

/**
 * The next item of an action: its end, a gap, a string, a character, a field or variable or number or word, or any one
 * character.
 */
const ITEM = /\s+-\}\}|\}\}|\s+|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'|[$.]?[\p{L}\p{N}_]+|[^]/uy;

export const ESCAPE_FIX = 'or, if the braces are meant for Helm or another tool, write {{`{{ ... }}`}}';

/** What stands between `{{` and `}}`. */
export interface Action {
  /** As it was written, with its braces. */
  readonly text: string;
  /** Its words and signs, with a space for each gap. */
  readonly items: string[];
}

export interface SyntaxMistake {
  /** The action at fault, unless it seems to have run on into other text, which may be secret. */
  readonly action?: string;
  readonly mistake: Mistake;
}

export interface GoTemplate {
  /**
   * The literal text, trimmed where `{{-` or `-}}` asks for it, and the actions. There are none if there is an error.
   */
  readonly parts: (string | Action)[];
  readonly error?: SyntaxMistake;
}

/** Reads text up to its first mistake. What it does not report may still be wrong. */
export function parseGoTemplate(text: string): GoTemplate {
  const parts: GoTemplate['parts'] = [];
  const openBlocks: string[] = [];
  const variables = new Set<string>();
  const fail = (action: string | undefined, mistake: Mistake): GoTemplate => ({
    parts: [],
    error: { action: action?.includes('\n') ? undefined : action, mistake },
  });
  const literalBetween = (from: number, to: number): string => {
    const literal = /\s-\}\}$/.test(text.slice(Math.max(from - 4, 0), from))
      ? text.slice(from, to).trimStart()
      : text.slice(from, to);
    return /^\{\{-\s/.test(text.slice(to, to + 4)) ? literal.trimEnd() : literal;
  };

  let position = 0;
  for (let start = text.indexOf('{{'); start >= 0; start = text.indexOf('{{', position)) {
    parts.push(literalBetween(position, start));
    const { items, end } = itemsFrom(text, start + (/^-\s/.test(text.slice(start + 2, start + 4)) ? 4 : 2));
    if (end === undefined) {
      return fail(undefined, ['has a placeholder that is never closed', `close it with }}, ${ESCAPE_FIX}`]);
    }
    position = end;
    if (!items) continue;

    const action = text.slice(start, end);
    const [first] = items;
    const mistake = actionMistake(items, variables);
    if (mistake) return fail(action, mistake);
    if ((first === 'end' || first === 'else') && openBlocks.length === 0) {
      return fail(action, [`has an ${first} outside any block`, 'remove it; a block cannot span two strings']);
    }
    if (first === 'end') openBlocks.pop();
    if (BLOCK_OPENERS.includes(first)) openBlocks.push(action);
    parts.push({ text: action, items });
  }
  if (openBlocks.length) {
    return fail(openBlocks.pop(), [
      'opens a block that never ends',
      'add {{ end }} in the same string, or use templatePatch',
    ]);
  }
  return { parts: [...parts, literalBetween(position, text.length)] };
}

/** The items of the action whose content starts at `from`, and where it ends. A comment has no items. */
function itemsFrom(text: string, from: number): { items?: string[]; end?: number } {
  if (text.startsWith('/*', from)) {
    const closed = text.indexOf('*/', from + 2);
    const end = closed < 0 ? -1 : text.indexOf('}}', closed);
    return end < 0 ? {} : { end: end + 2 };
  }
  const items: string[] = [];
  const scanner = new RegExp(ITEM);
  scanner.lastIndex = from;
  for (let found = scanner.exec(text); found; found = scanner.exec(text)) {
    const [item] = found;
    if (item === '}}' || item.trimStart() === '-}}') {
      return { items: items.at(-1) === ' ' ? items.slice(0, -1) : items, end: scanner.lastIndex };
    }
    if (item.trim() !== '') items.push(item);
    else if (items.length) items.push(' ');
    // A lone quote starts a string that never ends.
    if (item === '"' || item === '`' || item === "'") break;
    if (item === '\\') return { items, end: Math.max(text.indexOf('}}', found.index) + 2, scanner.lastIndex) };
  }
  return {};
}

/** `variables` has those that earlier actions have set, and gets those that this one sets. */
function actionMistake(items: string[], variables: Set<string>): Mistake | undefined {
  if (items.length === 0) return ['has an empty placeholder', `name a parameter, ${ESCAPE_FIX}`];
  const assigned = items.indexOf('=');
  for (const [index, item] of items.entries()) {
    const before = items[index - 1] ?? '';
    if (item === '\\') {
      return [
        'has a backslash in a placeholder',
        'write a string between the braces with backticks, as in {{ index .metadata.labels `env` }}',
      ];
    }
    if (item === '[' || ((item === '-' || item === '/') && /^[$.]\D/.test(before))) {
      return [
        `has "${item}" in a parameter's name`,
        'use index, as in {{ index .path.segments 0 }} or {{ index .metadata.labels `my-key` }}',
      ];
    }
    if (item.length > 1 && item[0] === '$') {
      if (index < assigned) variables.add(item);
      if (!variables.has(item)) {
        return [`uses the variable ${item}, which it never sets`, `set it in the same string, ${ESCAPE_FIX}`];
      }
    }
    if (!/^[\p{L}_]/u.test(item) || KEYWORDS.has(item) || FUNCTIONS.has(item)) continue;
    const guess = index > 0 || items[1] === ' ' ? closest(item, FUNCTIONS) : undefined;
    return [
      `calls ${item}, which is not a function`,
      `${guess ? `did you mean ${guess}? Else ` : ''}write .${item} for a parameter, ${ESCAPE_FIX}`,
    ];
  }
  return undefined;
}
