// Fills a row into plain placeholders: `{{name}}`, or with `goTemplate` `{{ .name }}`. What any other action of a Go
// template prints is unknown here.
import { isTemplated } from './generators';
import {
  Action,
  BLOCK_KEYWORDS,
  fieldChainAt,
  isComment,
  lexGoTemplate,
  Part,
  printsValue,
  wordsOf,
} from './go-template';
import { needsExponent } from './parameters';
import { mayHave, Row } from './row';
import { GeneratedParameter, Unknown } from './unknown';
import { isTree, itemsOf, mapChildren, Opaque, Path, Value, valueAt } from '../../values/value';

/** A part of a text after a row was filled in. */
export type Piece =
  /** The template's own text, or a row's number or boolean. */
  | { readonly kind: 'literal'; readonly text: string }
  /** A row's text, put in as it is. */
  | { readonly kind: 'inserted'; readonly text: string; readonly placeholder: string }
  | { readonly kind: 'unknown value' | 'unknown block' }
  | PlaceholderProblem;

/** A placeholder whose parameter the row lacks, or has as something that Go does not print as it was written. */
export type PlaceholderProblem =
  | { readonly kind: 'missing'; readonly placeholder: string; readonly parameter: string; readonly fails: boolean }
  | { readonly kind: 'not text'; readonly placeholder: string; readonly value: Value };

/** One text of a template, filled in. */
export interface FilledText {
  readonly path: Path;
  readonly pieces: Piece[];
}

const UNKNOWN_VALUE: Piece = { kind: 'unknown value' };

/** What `goTemplateOptions` say of a missing key: `default`, `invalid`, `zero` or `error`. The last one counts. */
export function missingKeyOption(spec: Value | undefined): string {
  const options = itemsOf(valueAt(spec, ['goTemplateOptions'])).filter((option) => typeof option === 'string');
  return (
    options
      .filter((option) => option.startsWith('missingkey='))
      .at(-1)
      ?.split('=')[1] ?? 'default'
  );
}

/** Fills templates in the syntax that a set has chosen. */
export class TemplateFiller {
  public readonly goTemplate: boolean;
  private readonly strict: boolean;
  private readonly lexed = new Map<string, Part[]>();

  constructor(spec: Value | undefined) {
    this.goTemplate = Boolean(valueAt(spec, ['goTemplate']));
    this.strict = missingKeyOption(spec) === 'error';
  }

  /** A template with the row filled in, and each text that had a placeholder. One not wholly filled is `Unknown`. */
  public fill(template: Value, row: Row): { value: Value; texts: FilledText[] } {
    const texts: FilledText[] = [];
    const value = mapTemplatedText(template, (text, path) => {
      const pieces = this.piecesOf(text, row);
      texts.push({ path, pieces });
      return pieces.every((piece) => 'text' in piece) ? pieces.map((piece) => piece.text).join('') : new Unknown(text);
    });
    return { value, texts };
  }

  public piecesOf(text: string, row: Row): Piece[] {
    if (!this.goTemplate) return plainPieces(text, row);
    if (!this.lexed.has(text)) this.lexed.set(text, withoutBlockBodies(lexGoTemplate(text)));
    return this.lexed.get(text)!.flatMap((part): Piece[] => {
      if (part.kind === 'text') return [{ kind: 'literal', text: part.printed }];
      return part.kind === 'action' ? actionPieces(part, row, this.strict) : [UNKNOWN_VALUE];
    });
  }
}

/** A copy with `change` applied to each string and key that has a placeholder. An unknown key makes its map unknown. */
export function mapTemplatedText(
  value: Value,
  change: (text: string, path: Path) => string | Unknown,
  path: Path = [],
): Value {
  if (isTemplated(value)) return change(value as string, path);
  const changed = mapChildren(value, (child, key) => mapTemplatedText(child, change, [...path, key]));
  if (!isTree(changed) || !Object.keys(changed).some(isTemplated)) return changed;
  const entries = Object.entries(changed).map(([key, child]) => [
    isTemplated(key) ? change(key, [...path, key]) : key,
    child,
  ]);
  return entries.some(([key]) => key instanceof Unknown) ? new Unknown() : Object.fromEntries(entries);
}

/** Leaves of each `if`, `range` or `with` only the action that opens it. */
function withoutBlockBodies(parts: Part[]): Part[] {
  let depth = 0;
  return parts.filter((part) => {
    const isOutside = depth === 0;
    const keyword = part.kind === 'action' ? wordsOf(part)[0] : '';
    if (BLOCK_KEYWORDS.includes(keyword)) depth++;
    if (keyword === 'end' && depth > 0) depth--;
    return isOutside;
  });
}

function actionPieces(action: Action, row: Row, strict: boolean): Piece[] {
  if (isComment(action)) return [];
  const words = wordsOf(action);
  const parameters = action.tokens.flatMap((_, index) => {
    const chain = fieldChainAt(action, index);
    return chain && ['', '$'].includes(chain.variable) ? [parameterPiece(chain.keys, action.source, row, strict)] : [];
  });
  if (words.length === 1 && parameters.length === 1) return parameters;

  // Go reads every parameter of an action, unless `and` or `or` stops early.
  const readsAll = !words.includes('and') && !words.includes('or');
  const failure = parameters.find((piece) => readsAll && piece.kind === 'missing' && piece.fails);
  if (failure) return [failure];
  if (printsValue(action)) return [UNKNOWN_VALUE];
  return words[0].startsWith('$') ? [] : [{ kind: 'unknown block' }];
}

/** What Go prints for `.a.b`. */
function parameterPiece(keys: string[], placeholder: string, row: Row, strict: boolean): Piece {
  const missing = (fails: boolean): Piece => ({ kind: 'missing', placeholder, parameter: keys.join('.'), fails });
  if (row.openPrefixes.length && !Object.hasOwn(row.parameters, keys[0])) return UNKNOWN_VALUE;
  let value: Value = row.parameters;
  for (const key of keys) {
    const mayBeMap = value instanceof GeneratedParameter ? value.type === 'map' : value instanceof Opaque;
    if (mayBeMap) return UNKNOWN_VALUE;
    if (!isTree(value)) return missing(true);
    if (!Object.hasOwn(value, key)) return missing(strict);
    value = value[key];
  }
  if (value === null) return missing(false);
  if (typeof value === 'string') return { kind: 'inserted', text: value, placeholder };
  if (typeof value === 'boolean' || (typeof value === 'number' && !needsExponent(value))) {
    return { kind: 'literal', text: String(value) };
  }
  const mayBeText = value instanceof GeneratedParameter ? value.type === 'text' : value instanceof Opaque;
  return mayBeText ? UNKNOWN_VALUE : { kind: 'not text', placeholder, value };
}

/** A text of a set without `goTemplate`, for a row that is wholly known. A placeholder with no text for it stays. */
export function fillPlainText(text: string, row: Row): string {
  return plainPieces(text, row)
    .map((piece) => ('text' in piece ? piece.text : (piece as PlaceholderProblem).placeholder))
    .join('');
}

/** Without `goTemplate`, all that stands between the braces is the name of a parameter. */
function plainPieces(text: string, row: Row): Piece[] {
  const pieces: Piece[] = [];
  let position = 0;
  for (let start = text.indexOf('{{'); start >= 0; start = text.indexOf('{{', position)) {
    const end = text.indexOf('}}', start + 2);
    if (end < 0) break;
    pieces.push({ kind: 'literal', text: text.slice(position, start) }, plainPiece(text.slice(start, end + 2), row));
    position = end + 2;
  }
  return [...pieces, { kind: 'literal', text: text.slice(position) }];
}

function plainPiece(placeholder: string, row: Row): Piece {
  const parameter = placeholder.slice(2, -2).trim();
  const value = valueAt(row.parameters, [parameter]);
  if (typeof value === 'string') return { kind: 'inserted', text: value, placeholder };
  const isUnknown = value === undefined ? mayHave(row, parameter) : value instanceof Opaque;
  return isUnknown ? UNKNOWN_VALUE : { kind: 'missing', placeholder, parameter, fails: false };
}
