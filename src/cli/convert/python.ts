import { Assembly, frameworkOf } from './api';
import {
  call,
  doubleQuoted,
  escapeInvisible,
  Group,
  INTRODUCTION,
  Item,
  Layout,
  statement,
  Style,
  suitsMultilineLiteral,
  wrap,
} from './layout';
import { Code, Constant, Declaration, Program } from './model';
import { constantCase } from './names';
import { isTree, Value } from '../../values/value';

const STYLE: Style = { indent: '    ', width: 120 };

/** jsii adds an underscore to a prop that is named like one of these. */
const KEYWORDS = (
  'and as assert async await break class continue def del elif else except finally for from global if import in is lambda ' +
  'nonlocal not or pass raise return try while with yield'
).split(' ');

export function printPython({ comments, constants, declarations }: Program, assembly: Assembly): string {
  const printer = new PythonPrinter();
  const definitions = constants.map((constant) => printer.constant(constant));
  const body = declarations.map((declaration) => printer.declaration(declaration));
  const names = [...printer.imports].sort().map((value) => ({ value }));
  return [
    // Python would take "coding:" in a comment on the first two lines for the file's encoding.
    `"""${INTRODUCTION}"""`,
    '',
    ...comments.map(comment),
    ...(printer.usesToken ? [`from ${frameworkOf(assembly).name} import Token`] : []),
    statement(
      { open: `from ${assembly.targets.python!.module} import (`, items: names, close: ')', expanded: true },
      0,
      STYLE,
    ),
    'from constructs import Construct',
    ...(definitions.length ? ['', ...definitions] : []),
    '',
    '',
    'class Imported(Construct):',
    '    def __init__(self, scope: Construct, id: str) -> None:',
    '        super().__init__(scope, id)',
    '',
    body.join('\n\n'),
    '',
  ].join('\n');
}

class PythonPrinter {
  public readonly imports = new Set<string>();
  public usesToken = false;

  public constant({ name, value }: Constant): string {
    return statement(wrap(`${constantCase(name)} = `, this.expression(value), ''), 0, STYLE);
  }

  public declaration({ variables, comments, type, id, props, overrides, name }: Declaration): string {
    const construct = { ...this.invoke(this.use(type), [props], ['self', text(id)]), expanded: true };
    return [
      ...variables.map((variable) => wrap(`${snakeCase(variable.name)} = `, this.expression(variable.value), '')),
      ...comments.map(comment),
      wrap(name ? `${snakeCase(name)} = ` : '', construct, ''),
      ...overrides.map(({ pointer, value }) =>
        call(`${snakeCase(name!)}.add_override`, [text(pointer), this.data(value)]),
      ),
    ]
      .map((layout) => statement(layout, 2, STYLE))
      .join('\n');
  }

  private expression(code: Code): Layout {
    switch (code.kind) {
      case 'scalar':
      case 'data':
        return this.data(code.value);
      case 'list':
        return list(code.items.map((item) => this.expression(item)));
      case 'map':
        return dict(code.entries.map(([key, value]) => [key, this.expression(value)]));
      case 'struct':
        return this.invoke(this.use(code.type), [code]);
      case 'enum':
        return `${this.use(code.type)}.${code.member}`;
      case 'factory':
        return this.invoke(`${this.use(code.type)}.${snakeCase(code.method)}`, code.args);
      case 'variable':
        return snakeCase(code.name);
      case 'constant':
        return constantCase(code.name);
      case 'file':
        return call(`${snakeCase(code.source.name)}.file`, [text(code.path)]);
    }
  }

  /** jsii turns a struct that is the last parameter into keyword arguments. */
  private invoke(callee: string, args: (Code | undefined)[], leading: string[] = []): Group {
    const items = args.flatMap((arg, index): Item[] => {
      if (arg?.kind !== 'struct' || index < args.length - 1) return arg ? [{ value: this.expression(arg) }] : [];
      return arg.entries.map(([prop, code]) => ({ key: `${snakeCase(prop)}=`, value: this.expression(code) }));
    });
    return { open: `${callee}(`, items: [...leading.map((value) => ({ value })), ...items], close: ')' };
  }

  private data(value: Value): Layout {
    if (Array.isArray(value)) return list(value.map((item) => this.data(item)));
    if (isTree(value)) return dict(Object.entries(value).map(([key, child]) => [key, this.data(child)]));
    if (typeof value === 'boolean') return value ? 'True' : 'False';
    if (value !== null) return typeof value === 'string' ? text(value) : String(value);
    // jsii drops a `None` on its way to the library.
    this.usesToken = true;
    return 'Token.null_value()';
  }

  private use(type: string): string {
    this.imports.add(type);
    return type;
  }
}

function list(items: Layout[]): Group {
  return { open: '[', items: items.map((value) => ({ value })), close: ']' };
}

function dict(entries: [string, Layout][]): Group {
  return { open: '{', items: entries.map(([key, value]) => ({ key: `${doubleQuoted(key)}: `, value })), close: '}' };
}

function text(value: string): string {
  return suitsMultilineLiteral(value) ? `"""\\\n${value.replace(/\\|"(?=""|$)/g, '\\$&')}"""` : doubleQuoted(value);
}

function snakeCase(name: string): string {
  const snake = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return KEYWORDS.includes(snake) ? `${snake}_` : snake;
}

function comment(line: string): string {
  return `# ${escapeInvisible(line)}`;
}
