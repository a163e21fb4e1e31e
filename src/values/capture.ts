import { IResolvable, Tokenization } from 'cdktf';
import { Construct } from 'constructs';
import { evaluate } from './operations';
import { Call, Fault, MAX_DEPTH, Opaque, put, TokenValue, Tree, Value } from './value';

/** The most values that one object may hold. Kubernetes stores no more than 1.5 MB of an object. */
const MAX_VALUES = 1_000_000;

const TOKEN_OR_SURROGATE = /TfToken\[|e\+298|\p{Surrogate}/u;
// cdktf's own search misses number tokens in text, which print as -8.10956...e+298.
const TOKEN_IN_TEXT = /([$#&]\{TfToken\[[\w:.-]+\]\}|-8\.10956\d+e\+298)/;

/** What to put in the place of a token. Nothing, for a `Lazy` that produces `undefined`. */
export type Binder = (token: TokenValue) => Value | undefined;

/** Stands for a token that resolved to `undefined`. The list, the map or the call that holds it leaves it out. */
const OMITTED = new Fault(
  'has a Lazy that produces nothing in the middle of a string',
  'produce an empty string',
  'unwritable-value',
);

/**
 * Copies the user's input into a `Value`, so that later changes to their objects have no effect. Tokens become nodes,
 * calls are evaluated where they can be, and whatever has no JSON form becomes a `Fault`. Keys whose value is
 * `undefined` are left out.
 */
export function capture(input: unknown, bind: Binder = (token) => token): Value {
  const copier = new Copier(bind);
  try {
    const value = copier.visit(input, 0);
    return value === OMITTED ? null : value;
  } catch (error) {
    if (copier.count <= MAX_VALUES) throw error;
    return unwritable(`holds more than ${MAX_VALUES.toLocaleString('en')} values`, 'move the bulk into a file in Git');
  }
}

/** One walk over the user's input. */
class Copier {
  public count = 0;
  private readonly parents: object[] = [];

  constructor(private readonly bind: Binder) {}

  public visit(value: unknown, depth: number): Value {
    if (++this.count > MAX_VALUES) throw new RangeError();
    switch (typeof value) {
      case 'string':
        return this.visitText(value);
      case 'number':
        return this.visitNumber(value);
      case 'boolean':
        return value;
      case 'object':
        return value === null ? null : this.visitObject(value, depth);
      default:
        return withoutJsonForm(value);
    }
  }

  private visitNumber(value: number): Value {
    if (!Number.isFinite(value)) return unwritable(`is ${value}`, 'pass a finite number');
    if (mayBeRounded(value)) {
      return unwritable(`is about ${value}, too large for every digit to be kept`, 'pass it as a string');
    }
    const found = value < -1e298 ? findToken(() => Tokenization.reverseNumber(value)) : undefined;
    return found ? this.token(found, value) : value;
  }

  private visitText(value: string): Value {
    if (!TOKEN_OR_SURROGATE.test(value)) return value;
    if (/\p{Surrogate}/u.test(value)) {
      return unwritable('has half of a UTF-16 surrogate pair', 'cut text between whole characters');
    }
    const pieces = value.split(TOKEN_IN_TEXT);
    const parts = pieces
      .map((piece, index) => (index % 2 ? this.visitEncodedToken(piece) : piece))
      .filter((part) => part !== '');
    // A string token alone keeps the type of what it stands for.
    if (parts.length === 1 && value.startsWith('$')) return parts[0];
    return withOriginal(evaluate(new Call('text', parts)), value);
  }

  private visitEncodedToken(encoded: string): Value {
    if (encoded.startsWith('-')) return this.visitNumber(Number(encoded));
    const found = findToken(() => Tokenization.reverseString(`$${encoded.slice(1)}`).firstToken);
    if (!found) return encoded;
    if (encoded.startsWith('$')) return this.token(found, encoded);
    return unwritable(
      'has a list or map token in the place of a string',
      'use Fn.element, Fn.lookup or Fn.join on it, or Fn.concat to add items',
    );
  }

  private visitObject(value: object, depth: number): Value {
    if (value instanceof Opaque) {
      return value instanceof Call
        ? this.visitCall(value)
        : value instanceof TokenValue
          ? this.bindToken(value)
          : value;
    }
    if (Tokenization.isResolvable(value)) return this.token(value as IResolvable, value);
    if (this.parents.includes(value)) return unwritable('refers to an object that holds it', 'break the cycle');
    if (depth > MAX_DEPTH) return unwritable(`is nested more than ${MAX_DEPTH} levels deep`, 'flatten it');
    this.parents.push(value);
    const result = Array.isArray(value)
      ? this.visitList(value, depth)
      : this.visitMap(value as Record<string, unknown>, depth);
    this.parents.pop();
    return result;
  }

  private visitCall({ operation, args, original }: Call): Value {
    const visited = Array.from(args, (arg) => this.visit(arg, 0));
    const isVariadic = ['merge', 'layers', 'concat'].includes(operation);
    if (!isVariadic && operation !== 'text' && visited.includes(OMITTED)) return OMITTED;
    return withOriginal(
      evaluate(new Call(operation, isVariadic ? visited.filter((arg) => arg !== OMITTED) : visited)),
      original,
    );
  }

  private visitList(list: unknown[], depth: number): Value {
    const found = list.length === 1 ? listToken(list[0]) : undefined;
    if (found) return this.token(found, list);
    const items = Array.from(list, (item) => this.visit(item, depth + 1));
    return items.includes(OMITTED) ? items.filter((item) => item !== OMITTED) : items;
  }

  private visitMap(map: Record<string, unknown>, depth: number): Value {
    if (Construct.isConstruct(map)) {
      return unwritable(`is the construct ${map.node.path}`, 'pass one of its attributes, such as stringValue or name');
    }
    const tag = Object.prototype.toString.call(map);
    if (tag !== '[object Object]') {
      return unwritable(`is a ${tag.slice(8, -1)}`, 'pass a string, a list or a plain object');
    }

    const keys = Object.keys(map);
    const result: Tree = {};
    for (const key of keys) {
      // jsii's Go runtime writes every key that is not a string this way.
      if (key.endsWith(' Value>') && key.startsWith('<')) {
        return unwritable('is a Go map whose keys are not strings', 'use a map[string]any');
      }
      if (TOKEN_OR_SURROGATE.test(key)) return this.visitMapWithTokenKeys(map, keys, depth);
      const child = map[key] === undefined ? OMITTED : this.visit(map[key], depth + 1);
      if (child !== OMITTED) put(result, key, child);
    }
    return result;
  }

  private visitMapWithTokenKeys(map: Record<string, unknown>, keys: string[], depth: number): Value {
    const maps = keys
      .filter((key) => map[key] !== undefined)
      .map((key) => {
        const found = key.startsWith('&') ? findToken(() => Tokenization.reverseMap({ [key]: map[key] })) : undefined;
        return found
          ? this.token(found, { [key]: map[key] })
          : evaluate(new Call('object', [this.visit(key, depth), this.visit(map[key], depth + 1)]));
      });
    return maps.length === 1 ? maps[0] : evaluate(new Call('merge', maps));
  }

  private bindToken(found: TokenValue): Value {
    const value = this.bind(found);
    return value === undefined ? OMITTED : value;
  }

  private token(resolvable: IResolvable, original: unknown): Value {
    return isNull(resolvable) ? null : this.bindToken(new TokenValue(resolvable, original));
  }
}

function unwritable(problem: string, fix: string): Fault {
  return new Fault(problem, fix, 'unwritable-value');
}

function withoutJsonForm(value: unknown): Fault {
  if (value === undefined) {
    return unwritable(
      'is undefined (None in Python, nil in Go)',
      'leave the item out, or write Token.nullValue() for a null',
    );
  }
  if (typeof value === 'bigint') return unwritable(`is the bigint ${value}`, 'pass a number or a string');
  return unwritable(`is a ${typeof value}`, 'pass plain data; to compute a value at synth, use Lazy');
}

/** A 64-bit integer from Python or Go has been rounded on its way here. A round number such as 1e18 has not. */
function mayBeRounded(value: number): boolean {
  const size = Math.abs(value);
  return size > Number.MAX_SAFE_INTEGER && size <= 2 ** 64 && Number(size.toPrecision(12)) !== size;
}

function withOriginal(value: Value, original: unknown): Value {
  if (value instanceof Call && original !== undefined) value.original = original;
  return value;
}

function listToken(item: unknown): IResolvable | undefined {
  if (typeof item === 'string' && item.startsWith('#{TfToken[')) {
    return findToken(() => Tokenization.reverseList([item]));
  }
  return typeof item === 'number' && item < -1e280
    ? findToken(() => Tokenization.reverseNumberList([item]))
    : undefined;
}

/** cdktf throws on text that looks like a token but is not registered as one. Such text is kept as it is. */
function findToken(find: () => IResolvable | undefined): IResolvable | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}

/**
 * `Token.nullValue()` is how Python and Go write null, so it must work where there is no stack to resolve tokens in.
 */
function isNull(token: IResolvable): boolean {
  return token.constructor?.name === 'Intrinsic' && token.resolve(undefined as never) === null;
}
