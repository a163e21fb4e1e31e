// Values as HCL. cdktf's own writers lose quotes, backslashes and `%{`, so none of the user's text goes through them.
import { Call, Expression, Fault, isKnown, isTree, Opaque, Operation, Tree, Value } from '../values/value';
import { writeYaml } from '../yaml/writer';

/**
 * What must not stand bare between quotes: HCL's own special characters, a `$` or `%` that could start a template
 * sequence, and text that cdktf would take for a token when it reads the result again.
 */
const SPECIAL = /[\\"\0-\x1f\x7f-\x9f\u2028\u2029\ufeff]|(?<![$%])[$%]+(?=\{|$)|(?<=TfToken)\[|(?<=\d)e(?=\+298)/g;
const SHORT_ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** cdktf's search for number tokens takes quadratic time on a long run of these characters. */
export const NUMBER_LIKE_RUN = /[-|\d.+]{200}/;
const NUMBER_LIKE_RUNS = new RegExp(NUMBER_LIKE_RUN, 'g');

/** A value as one HCL expression: on one line, or on several if an `indent` is given. Tokens must be bound. */
export function hcl(value: Value, indent?: string): string {
  if (typeof value === 'string') return `"${escape(value)}"`;
  if (value instanceof Expression) return value.hcl;
  if (value instanceof Call) return CALLS[value.operation](value.args);
  if (value instanceof Opaque) {
    throw new Error(`cannot write a value that ${value instanceof Fault ? value.problem : 'has an unbound token'}`);
  }
  const inner = indent === undefined ? undefined : `${indent}  `;
  if (Array.isArray(value)) {
    return enclose(
      '[]',
      value.map((item) => hcl(item, inner)),
      indent,
    );
  }
  if (isTree(value)) {
    return enclose(
      '{}',
      Object.keys(value)
        .sort()
        .map((key) => `${hcl(key)} = ${hcl(value[key], inner)}`),
      indent,
    );
  }
  return JSON.stringify(value);
}

/** An expression that is put together from HCL and values, as in: expression`length(${list}) == 0`. */
export function expression(pieces: TemplateStringsArray, ...values: Value[]): Expression {
  return new Expression(pieces.reduce((result, piece, index) => result + hcl(values[index - 1]) + piece));
}

function enclose(brackets: string, items: string[], indent: string | undefined): string {
  if (indent === undefined || items.length === 0) return `${brackets[0]}${items.join(', ')}${brackets[1]}`;
  return `${brackets[0]}\n${items.map((item) => `${indent}  ${item},\n`).join('')}${indent}${brackets[1]}`;
}

function escape(text: string): string {
  return text
    .replace(SPECIAL, (found) => SHORT_ESCAPES[found] ?? Array.from(found, codeOf).join(''))
    .replace(NUMBER_LIKE_RUNS, (run) => run.slice(0, -1) + codeOf(run.slice(-1)));
}

function codeOf(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

const list = (args: readonly Value[]): string => args.map((arg) => hcl(arg)).join(', ');

const CALLS: Record<Operation, (args: readonly Value[]) => string> = {
  text: (parts) => {
    // A template of one interpolation keeps the type of what is in it.
    if (parts.length === 1) return `tostring(${hcl(parts[0])})`;
    return `"${parts.map((part) => (part instanceof Opaque ? `\${${hcl(part)}}` : escape(String(part)))).join('')}"`;
  },
  object: ([key, value]) => `{(${hcl(key)}) = ${hcl(value)}}`,
  merge: (maps) => (maps.length === 1 ? hcl(maps[0]) : `merge(${list(maps)})`),
  // Once the tokens are bound, the layers are merged or a fault.
  layers: (values) => hcl(new Fault(`has ${values.length} layers with unbound tokens`, '')),
  concat: (lists) => (lists.length === 1 ? hcl(lists[0]) : `concat(${list(lists)})`),
  entries: ([map, valueKey, extra]) => {
    const entry = {
      name: new Expression('entry_name'),
      [valueKey as string]: new Expression('entry_value'),
      ...(extra as object),
    };
    return `[for entry_name, entry_value in (${hcl(map)}) : ${hcl(entry)}]`;
  },
  sorted: ([items]) => hcl(items),
  join: ([items, separator]) => `join(${list([separator, items])})`,
  glob: ([items]) => `format(length(${hcl(items)}) > 1 ? "{%s}" : "%s", join(",", ${hcl(items)}))`,
  yaml: ([object]) => (isKnown(object) ? hcl(writeYaml(object as Tree)) : `yamlencode(${hcl(object)})`),
  json: (args) => `jsonencode(${list(args)})`,
  base64: (args) => `base64encode(${list(args)})`,
  hash: (args) => `substr(sha256(jsonencode(${list(args)})), 0, 16)`,
};
