// Fills a row into the placeholders of a text, as Argo CD's two template engines do, and as far as the result is known
// at synth.
import { evaluate, isTrue, Missing, Result, Scope } from './go-expression';
import { Action, BLOCK_OPENERS, GoTemplate, parseGoTemplate } from './go-template';
import { mayHave, Row } from './row';
import { GeneratedParameter, Unknown } from './unknown';
import { isTemplated } from '../../argocd/application-set/generators';
import { needsExponent } from '../../argocd/application-set/parameters';
import { isTree, itemsOf, mapChildren, Opaque, Path, Value, valueAt } from '../../values/value';

/** A stretch of filled text. */
export type Piece =
  /** The template's own text, or what a function has quoted for YAML. */
  | { readonly kind: 'literal'; readonly text: string }
  /** A row's text, put in as it is. */
  | { readonly kind: 'inserted'; readonly text: string; readonly placeholder: string }
  | { readonly kind: 'unknown value' | 'unknown block' }
  | Misfit;

/** A placeholder that the row does not fill as its author meant. */
export type Misfit =
  | { readonly kind: 'missing'; readonly placeholder: string; readonly parameter: string; readonly fails: boolean }
  | { readonly kind: 'not text'; readonly placeholder: string; readonly value: Value };

/** One text of a template, filled in. */
export interface FilledText {
  readonly path: Path;
  readonly pieces: Piece[];
}

/** An `if` or another block that has not ended yet. */
interface Block {
  /** Whether the text of the current branch is written. */
  writes: boolean;
  /** Whether no later branch can be written. */
  decided: boolean;
}

/** The template engine that a set has chosen. */
export class Engine {
  public readonly goTemplate: boolean;
  private readonly strict: boolean;
  private readonly parsed = new Map<string, GoTemplate>();

  constructor(spec: Value | undefined) {
    this.goTemplate = Boolean(valueAt(spec, ['goTemplate']));
    this.strict = itemsOf(valueAt(spec, ['goTemplateOptions'])).includes('missingkey=error');
  }

  /**
   * A template with the row filled in, and each of its texts that had a placeholder. What cannot be filled in is
   * unknown.
   */
  public fill(template: Value, row: Row): { value: Value; texts: FilledText[] } {
    const texts: FilledText[] = [];
    const fillText = (text: string, path: Path): string | Unknown => {
      const pieces = this.goTemplate ? this.goPieces(text, row) : plainPieces(text, row);
      texts.push({ path, pieces });
      return pieces.every((piece) => 'text' in piece) ? pieces.map((piece) => piece.text).join('') : new Unknown(text);
    };
    const visit = (value: Value, path: Path): Value => {
      if (isTemplated(value)) return fillText(value as string, path);
      const filled = mapChildren(value, (child, key) => visit(child, [...path, key]));
      if (!isTree(filled) || !Object.keys(filled).some(isTemplated)) return filled;
      const entries = Object.entries(filled).map(([key, child]) => [
        isTemplated(key) ? fillText(key, [...path, key]) : key,
        child,
      ]);
      return entries.some(([key]) => key instanceof Unknown) ? new Unknown() : Object.fromEntries(entries);
    };
    return { value: visit(template, []), texts };
  }

  private goPieces(text: string, row: Row): Piece[] {
    if (!this.parsed.has(text)) this.parsed.set(text, parseGoTemplate(text));
    const { parts, error } = this.parsed.get(text)!;
    if (error) return [{ kind: 'unknown value' }];
    const scope = { row, strict: this.strict };
    const blocks: Block[] = [];
    return parts.flatMap((part): Piece[] => {
      const writes = blocks.at(-1)?.writes ?? true;
      if (typeof part === 'string') return writes ? [{ kind: 'literal', text: part }] : [];
      const [keyword] = part.items;
      if (keyword === 'end') {
        blocks.pop();
        return [];
      }
      if (BLOCK_OPENERS.includes(keyword)) blocks.push({ writes: false, decided: !writes });
      if (BLOCK_OPENERS.includes(keyword) || keyword === 'else') return enterBranch(blocks.at(-1)!, part, scope);
      const setsVariable = part.items.includes('=');
      return writes && !setsVariable ? [printed(evaluate(part.items, scope), part)] : [];
    });
  }
}

/** Decides whether the branch that starts with this action is written. Of all blocks, only `if` is followed. */
function enterBranch(block: Block, action: Action, scope: Scope): Piece[] {
  block.writes = false;
  if (block.decided) return [];
  const [keyword, , ...condition] = action.items[0] === 'else' ? action.items.slice(2) : action.items;
  const result = keyword === undefined ? true : keyword === 'if' ? evaluate(condition, scope) : new Unknown();
  const holds = isTrue(result);
  block.writes = holds === true;
  block.decided = holds !== false;
  if (holds !== undefined) return [];
  return result instanceof Missing ? [printed(result, action)] : [{ kind: 'unknown block' }];
}

function printed(result: Result, { text: placeholder, items }: Action): Piece {
  if (result instanceof Missing) {
    return { kind: 'missing', placeholder, parameter: result.parameter.join('.'), fails: result.fails };
  }
  if (typeof result === 'string') {
    const isMeantAsYaml =
      items.includes('quote') || items.includes('toJson') || !items.some((item) => item.startsWith('.'));
    if (isMeantAsYaml) return { kind: 'literal', text: result };
    return { kind: 'inserted', text: result, placeholder };
  }
  if (typeof result === 'boolean' || (typeof result === 'number' && !needsExponent(result))) {
    return { kind: 'literal', text: String(result) };
  }
  const isUnknown =
    result === null || (result instanceof GeneratedParameter ? result.type === 'text' : result instanceof Opaque);
  return isUnknown ? { kind: 'unknown value' } : { kind: 'not text', placeholder, value: result };
}

/** The engine without `goTemplate` knows flat names only. */
function plainPieces(text: string, row: Row): Piece[] {
  const [start, ...rest] = text.split('{{');
  return [
    { kind: 'literal', text: start },
    ...rest.flatMap((part): Piece[] => {
      const end = part.indexOf('}}');
      if (end < 0) return [{ kind: 'unknown value' }];
      return [plainPiece(part.slice(0, end), row), { kind: 'literal', text: part.slice(end + 2) }];
    }),
  ];
}

function plainPiece(inside: string, row: Row): Piece {
  const [placeholder, parameter] = [`{{${inside}}}`, inside.trim()];
  const value = valueAt(row.parameters, [parameter]);
  if (typeof value === 'string') return { kind: 'inserted', text: value, placeholder };
  return value !== undefined || mayHave(row, parameter)
    ? { kind: 'unknown value' }
    : { kind: 'missing', placeholder, parameter, fails: false };
}
