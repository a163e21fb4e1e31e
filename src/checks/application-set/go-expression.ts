// Works out the common actions of a Go template for one row. Whatever else an action uses makes its result unknown.
import { Row } from './row';
import { GeneratedParameter, Unknown } from './unknown';
import { normalizeName } from '../../argocd/application-set/parameters';
import { isKnown, isTree, Opaque, Value, valueAt } from '../../values/value';

/** The result of asking for a parameter that the row lacks. */
export class Missing {
  constructor(
    public readonly parameter: string[],
    /** Whether the template fails here. If not, this is Go's nil, which prints as `<no value>`. */
    public readonly fails: boolean,
  ) {}
}

export type Result = Value | Missing;

export interface Scope {
  readonly row: Row;
  /** Whether `goTemplateOptions` has `missingkey=error`. */
  readonly strict: boolean;
}

const MAX_WORDS = 200;
const UNKNOWN = new Unknown();

/** Functions of text. The piped value is the last argument. */
const TEXT_FUNCTIONS: Record<string, (...texts: string[]) => string> = {
  lower: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  trim: (text) => text.trim(),
  trimPrefix: (prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
  trimSuffix: (suffix, text) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
  normalize: normalizeName,
};

/** The value of a pipeline, given as the items of an action. */
export function evaluate(items: string[], scope: Scope): Result {
  const words = wordsOf(items);
  return words.length > MAX_WORDS ? UNKNOWN : pipeline(words, scope);
}

/** Whether `if` takes the result for true, if that is known. */
export function isTrue(result: Result): boolean | undefined {
  if (result instanceof Missing) return result.fails ? undefined : false;
  if (result instanceof Opaque) return undefined;
  return typeof result === 'object' && result !== null ? Object.keys(result).length > 0 : Boolean(result);
}

/** Joins the fields of `.a.b` into one word, and drops the gaps. */
function wordsOf(items: string[]): string[] {
  const words: string[] = [];
  items.forEach((item, index) => {
    const continues = item.startsWith('.') && index > 0 && !' (|'.includes(items[index - 1]);
    if (continues) words.push(words.pop() + item);
    else if (item !== ' ') words.push(item);
  });
  return words;
}

/** Takes the words of one pipeline, and of its closing parenthesis, from the front of `words`. */
function pipeline(words: string[], scope: Scope): Result {
  const piped: Result[] = [];
  for (;;) {
    const name =
      /^[a-z]/i.test(words[0] ?? '') && words[0] !== 'true' && words[0] !== 'false' ? words.shift() : undefined;
    const args: Result[] = [];
    while (words.length && words[0] !== '|' && !words[0].startsWith(')')) args.push(operand(words, scope));
    const result = name ? call(name, [...args, ...piped]) : args.length === 1 && piped.length === 0 ? args[0] : UNKNOWN;
    const next = words.shift() ?? ')';
    if (next !== '|') return next === ')' ? result : UNKNOWN;
    piped[0] = result;
  }
}

function operand(words: string[], scope: Scope): Result {
  const word = words.shift()!;
  if (word === '(') return pipeline(words, scope);
  if (word === 'true' || word === 'false') return word === 'true';
  if (/^(0|[1-9]\d{0,4})$/.test(word)) return Number(word);
  if (/^(`[^]*`|"[^\\]*")$/.test(word)) return word.slice(1, -1);
  // An open row may have keys that are not listed, so it does not stand for itself.
  if (word === '.' || word === '$') return scope.row.openPrefixes.length ? UNKNOWN : scope.row.parameters;
  return /^\$?\.\D/.test(word) ? lookUp(word.split('.').slice(1), scope) : UNKNOWN;
}

function lookUp(parameter: string[], { row, strict }: Scope): Result {
  if (row.openPrefixes.length && !Object.hasOwn(row.parameters, parameter[0])) return UNKNOWN;
  let value: Value = row.parameters;
  for (const key of parameter) {
    if (value instanceof Opaque && !(value instanceof GeneratedParameter && value.type !== 'map')) return UNKNOWN;
    if (!isTree(value)) return new Missing(parameter, true);
    if (!Object.hasOwn(value, key)) return new Missing(parameter, strict);
    value = value[key];
  }
  return value ?? new Missing(parameter, false);
}

function call(name: string, args: Result[]): Result {
  if (name === 'and' || name === 'or') {
    const deciding = args.find((arg) => isTrue(arg) !== (name === 'and')) ?? args.at(-1) ?? UNKNOWN;
    return deciding instanceof Opaque ? UNKNOWN : deciding;
  }
  const missing = args.filter((arg) => arg instanceof Missing);
  const failure = missing.find(({ fails }) => fails);
  if (failure) return failure;
  const last = args.at(-1) ?? UNKNOWN;
  if (last instanceof Opaque) return UNKNOWN;
  if (name === 'default' && args.length === 2) return isTrue(last) ? last : args[0];
  if (name === 'not' || name === 'empty') return !isTrue(last);
  if (missing.length) return Object.hasOwn(TEXT_FUNCTIONS, name) ? new Missing(missing[0].parameter, true) : UNKNOWN;
  return callWithValues(name, args as Value[]);
}

function callWithValues(name: string, args: Value[]): Result {
  const [first, second] = args;
  const isKey = typeof second === 'string' || typeof second === 'number';
  if (args.length === 2 && isKey && name === 'index') return valueAt(first, [second]) ?? UNKNOWN;
  if (args.length === 2 && isKey && name === 'hasKey') return isTree(first) ? Object.hasOwn(first, second) : UNKNOWN;
  if (args.length === 1 && name === 'toJson') return isKnown(first) ? JSON.stringify(first) : UNKNOWN;
  if (!args.every((arg) => typeof arg === 'string')) return UNKNOWN;
  if (args.length === 1 && name === 'quote') return JSON.stringify(first);
  if (args.length === 1 && name === 'squote') return `'${first}'`;
  if (args.length === 2 && (name === 'eq' || name === 'ne')) return (first === second) === (name === 'eq');
  return Object.hasOwn(TEXT_FUNCTIONS, name) && TEXT_FUNCTIONS[name].length === args.length
    ? TEXT_FUNCTIONS[name](...args)
    : UNKNOWN;
}
