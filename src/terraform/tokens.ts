// From cdktf's tokens to HCL expressions, and back.
import { DefaultTokenResolver, IResolvable, IResolveContext, LazyBase, StringConcat, Token, Tokenization } from 'cdktf';
import { IConstruct } from 'constructs';
import { hcl } from './expression';
import { capture } from '../values/capture';
import { Call, Expression, mapChildren, Opaque, TokenValue, Value } from '../values/value';

const resolver = new DefaultTokenResolver(new StringConcat());

/** Resolves tokens as cdktf does while it prepares a stack, which is when it wires up references across stacks. */
export function resolveTokens(scope: IConstruct, value: unknown): any {
  return Tokenization.resolve(value, { scope, resolver, preparing: true });
}

/** Replaces each token with what it stands for: data where that is known at synth, else an expression. */
export function bindTokens(scope: IConstruct, value: Value): Value {
  return bindAll(scope, value, (token) => fromTerraform(scope, token));
}

/** Replaces only the tokens that stand for data, for output that Terraform never reads. */
export function bindLazies(scope: IConstruct, value: Value): Value {
  return bindAll(scope, value, (token) => new TokenValue(token, token));
}

/** `computed` gives the value for a token that Terraform computes. */
function bindAll(scope: IConstruct, value: Value, computed: (token: IResolvable) => Value): Value {
  return capture(value, ({ token, original }) => {
    const bound = bind(scope, token, computed);
    if (bound instanceof Opaque) bound.original = original;
    return bound;
  });
}

/** A value as cdktf takes it for a resource, where every string is a template. */
export function fromTerraform(scope: IConstruct, value: unknown): Value {
  return fromResolved(resolveTokens(scope, value));
}

function bind(scope: IConstruct, token: IResolvable, computed: (token: IResolvable) => Value): Value | undefined {
  // Fn.rawString escapes its text for a place inside an expression. Here all text is literal already.
  if (token.constructor?.name === 'RawString') return String(token);
  if (!(token instanceof LazyBase)) return computed(token);

  // What a Lazy produces is the user's data like any other, unless it has resolved tokens into Terraform's syntax by
  // itself.
  let resolvesItself = false;
  const produced = token.resolve({
    scope,
    preparing: true,
    registerPostProcessor: () => (resolvesItself = true),
    resolve: (inner: unknown) => {
      resolvesItself = true;
      return resolveTokens(scope, inner);
    },
  });
  if (resolvesItself) return computed(token);
  // A list leaves out a token that gives nothing, so this also covers a Lazy that produces such a Lazy.
  return produced === undefined ? undefined : (bindAll(scope, [capture(produced)], computed) as Value[])[0];
}

/** In what cdktf resolves a token to, every string is a Terraform template. */
function fromResolved(resolved: unknown): Value {
  if (typeof resolved === 'string') return fromTemplate(resolved);
  return typeof resolved === 'object' ? mapChildren(resolved as Value, fromResolved) : capture(resolved ?? null);
}

function fromTemplate(template: string): Value {
  const parts: Value[] = [];
  const starts = /\$\$\{|%%\{|\$\{/g;
  let literal = '';
  let position = 0;
  for (let start = starts.exec(template); start; start = starts.exec(template)) {
    literal += template.slice(position, start.index);
    if (start[0] === '${') {
      const end = closingBrace(template, starts.lastIndex);
      parts.push(literal, new Expression(template.slice(starts.lastIndex, end)));
      literal = '';
      starts.lastIndex = end + 1;
    } else {
      literal += start[0].slice(1);
    }
    position = starts.lastIndex;
  }
  const filled = [...parts, literal + template.slice(position)].filter((part) => part !== '');
  return filled.length > 1 ? new Call('text', filled) : (filled[0] ?? '');
}

/** The index of the `}` that ends the interpolation whose content starts at `from`. */
function closingBrace(template: string, from: number): number {
  const open = ['{'];
  for (let index = from; index < template.length; index++) {
    const character = template[index];
    if (open[open.length - 1] === '"') {
      if (character === '\\') index++;
      else if (character === '"') open.pop();
      else if (template.startsWith('$${', index) || template.startsWith('%%{', index)) index += 2;
      else if (character === '{' && '$%'.includes(template[index - 1])) open.push('{');
    } else if (character === '"' || character === '{') {
      open.push(character);
    } else if (character === '}' && open.pop() && open.length === 0) {
      return index;
    }
  }
  return template.length;
}

/** A value as plain data for the user, with a cdktf token for each part that Terraform computes. */
export function withTokens(value: Value): any {
  return value instanceof Opaque ? (value.original ?? tokenFor(value)) : mapChildren(value, withTokens);
}

function tokenFor(value: Opaque): string | IResolvable {
  const givesCollection =
    value instanceof Call && ['object', 'merge', 'layers', 'concat', 'entries', 'sorted'].includes(value.operation);
  return givesCollection ? computedToken(value) : computedText(value);
}

/** A string token for a value, or for what `compute` makes of it once its tokens are bound. */
export function computedText(value: Value, compute?: (bound: Value) => Value): string {
  return computedToken(value, compute).toString();
}

function computedToken(value: Value, compute = (bound: Value): Value => bound): IResolvable {
  const token: IResolvable = {
    creationStack: [],
    resolve: (context: IResolveContext) => {
      const code = hcl(compute(bindTokens(context.scope, unbound(value))));
      return context.suppressBraces ? code : `\${${code}}`;
    },
    toString: () => Token.asString(token),
  };
  return token;
}

/** The value with its tokens back in the place of their expressions, since an expression is valid in only one stack. */
function unbound(value: Value): Value {
  if (value instanceof Opaque && value.original !== undefined) return capture(value.original);
  return value instanceof Call ? new Call(value.operation, value.args.map(unbound)) : mapChildren(value, unbound);
}
