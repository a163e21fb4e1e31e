import { Assembly } from './api';
import {
  call,
  escapeInvisible,
  Group,
  INTRODUCTION,
  Layout,
  statement,
  Style,
  suitsMultilineLiteral,
  wrap,
} from './layout';
import { Code, Constant, Declaration, Entry, Program } from './model';
import { constantCase } from './names';
import { isTree, Value } from '../../values/value';

const STYLE: Style = { indent: '  ', width: 120 };

export function printTypeScript({ comments, constants, declarations }: Program, assembly: Assembly): string {
  const printer = new TypeScriptPrinter();
  const definitions = constants.map((constant) => printer.constant(constant));
  const body = declarations.map((declaration) => printer.declaration(declaration));
  const names = [...printer.imports].sort().map((value) => ({ value }));
  return [
    ...[INTRODUCTION, ...comments].map(comment),
    statement({ open: 'import {', items: names, close: `} from '${assembly.name}';`, padded: true }, 0, STYLE),
    "import { Construct } from 'constructs';",
    '',
    ...(definitions.length ? [...definitions, ''] : []),
    'export class Imported extends Construct {',
    '  constructor(scope: Construct, id: string) {',
    '    super(scope, id);',
    '',
    body.join('\n\n'),
    '  }',
    '}',
    '',
  ].join('\n');
}

class TypeScriptPrinter {
  public readonly imports = new Set<string>();

  public constant({ name, value }: Constant): string {
    const type = value.kind === 'struct' ? `: ${this.use(value.type)}` : '';
    return statement(wrap(`const ${constantCase(name)}${type} = `, this.expression(value), ';'), 0, STYLE);
  }

  public declaration({ variables, comments, type, id, props, overrides, name }: Declaration): string {
    const construct = call(`new ${this.use(type)}`, [
      'this',
      text(id),
      { ...this.object(props.entries), expanded: true },
    ]);
    return [
      ...variables.map((variable) => wrap(`const ${variable.name} = `, this.expression(variable.value), ';')),
      ...comments.map(comment),
      wrap(name ? `const ${name} = ` : '', construct, ';'),
      ...overrides.map(({ pointer, value }) =>
        wrap('', call(`${name}.addOverride`, [text(pointer), data(value)]), ';'),
      ),
    ]
      .map((layout) => statement(layout, 2, STYLE))
      .join('\n');
  }

  private expression(code: Code): Layout {
    switch (code.kind) {
      case 'scalar':
      case 'data':
        return data(code.value);
      case 'list':
        return list(code.items.map((item) => this.expression(item)));
      case 'map':
      case 'struct':
        return this.object(code.entries);
      case 'enum':
        return `${this.use(code.type)}.${code.member}`;
      case 'factory':
        return call(
          `${this.use(code.type)}.${code.method}`,
          code.args.flatMap((arg) => (arg ? [this.expression(arg)] : [])),
        );
      case 'variable':
        return code.name;
      case 'constant':
        return constantCase(code.name);
      case 'file':
        return call(`${code.source.name}.file`, [text(code.path)]);
    }
  }

  private object(entries: Entry[]): Group {
    return object(entries.map(([key, code]) => [key, this.expression(code)]));
  }

  private use(type: string): string {
    this.imports.add(type);
    return type;
  }
}

function data(value: Value): Layout {
  if (Array.isArray(value)) return list(value.map(data));
  if (isTree(value)) return object(Object.entries(value).map(([key, child]) => [key, data(child)]));
  return typeof value === 'string' ? text(value) : String(value);
}

function list(items: Layout[]): Group {
  return { open: '[', items: items.map((value) => ({ value })), close: ']' };
}

function object(entries: [string, Layout][]): Group {
  // Without brackets, `__proto__` would set the object's prototype.
  const name = (key: string): string =>
    key === '__proto__' ? `[${quoted(key)}]` : /^[A-Za-z_]\w*$/.test(key) ? key : quoted(key);
  return {
    open: '{',
    items: entries.map(([key, value]) => ({ key: `${name(key)}: `, value })),
    close: '}',
    padded: true,
  };
}

function text(value: string): string {
  return suitsMultilineLiteral(value) ? `\`\\\n${value.replace(/[\\`]|\$(?=\{)/g, '\\$&')}\`` : quoted(value);
}

function quoted(value: string): string {
  return `'${escapeInvisible(value.replace(/['\\]/g, '\\$&'), (hex) => `\\u{${hex}}`)}'`;
}

function comment(line: string): string {
  return `// ${escapeInvisible(line)}`;
}
