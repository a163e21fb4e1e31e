import { CollectionKind, isCollectionTypeReference, TypeReference } from '@jsii/spec/lib/assembly';
import { Api, Assembly, frameworkOf, primitiveName, typeName } from './api';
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
import { Code, Constant, Declaration, Program, Struct } from './model';
import { capitalise } from './names';
import { isTree, Value } from '../../values/value';

const STYLE: Style = { indent: '\t', width: 130, align };

const PRIMITIVES: Record<string, string> = { string: '*string', number: '*float64', boolean: '*bool', any: 'any' };
const POINTER_HELPERS: Record<string, string> = { string: 'jsii.String', number: 'jsii.Number', boolean: 'jsii.Bool' };

export function printGo({ comments, constants, declarations }: Program, assembly: Assembly): string {
  const printer = new GoPrinter(new Api(assembly));
  const definitions = constants.map((constant) => printer.constant(constant));
  const body = declarations.map((declaration) => printer.declaration(declaration));
  const { moduleName, packageName } = assembly.targets.go!;
  return [
    ...[INTRODUCTION, ...comments].map(comment),
    '',
    'package main',
    '',
    'import (',
    '\t"github.com/aws/constructs-go/constructs/v10"',
    '\t"github.com/aws/jsii-runtime-go"',
    `\targocd "${moduleName}/${packageName}"`,
    ...(printer.usesToken ? [`\t"${frameworkOf(assembly).goModule}"`] : []),
    ')',
    '',
    'func NewImported(scope constructs.Construct, id string) constructs.Construct {',
    '\timported := constructs.NewConstruct(scope, &id)',
    '',
    ...(definitions.length ? [...definitions, ''] : []),
    body.join('\n\n'),
    '',
    '\treturn imported',
    '}',
    '',
  ].join('\n');
}

class GoPrinter {
  public usesToken = false;

  constructor(private readonly api: Api) {}

  /** It stands in the function, where its name cannot clash with one in another file of the package. */
  public constant({ name, value }: Constant): string {
    const layout =
      value.kind === 'scalar'
        ? `const ${name} = ${literal(value.value)}`
        : wrap(`${name} := `, this.expression(value), '');
    return statement(layout, 1, STYLE);
  }

  public declaration({ variables, comments, type, id, props, overrides, name }: Declaration): string {
    const options = wrap(`&argocd.${props.type}`, { ...this.fields(props), expanded: true }, '');
    const construct = call(`argocd.New${type}`, ['imported', pointer(id), options]);
    return [
      ...variables.map((variable) => wrap(`${variable.name} := `, this.expression(variable.value), '')),
      ...comments.map(comment),
      wrap(name ? `${name} := ` : '', construct, ''),
      ...overrides.map((override) =>
        call(`${name}.AddOverride`, [pointer(override.pointer), this.data(override.value)]),
      ),
    ]
      .map((layout) => statement(layout, 1, STYLE))
      .join('\n');
  }

  private expression(code: Code): Layout {
    switch (code.kind) {
      case 'scalar':
        return pointer(code.value);
      case 'data':
        return this.data(code.value);
      case 'list':
        return this.list(code.itemType, code.items);
      case 'map':
        return wrap(`&map[string]${this.type(code.itemType)}`, this.item(code), '');
      case 'struct':
        return wrap(`&argocd.${code.type}`, this.fields(code), '');
      case 'enum':
        return `argocd.${code.type}_${code.member}`;
      case 'factory':
        return call(
          `argocd.${code.type}_${capitalise(code.method)}`,
          code.args.map((arg) => (arg ? this.expression(arg) : 'nil')),
        );
      case 'variable':
        return code.name;
      case 'constant':
        return code.value.kind === 'scalar' ? `jsii.String(${code.name})` : code.name;
      case 'file':
        return call(`${code.source.name}.File`, [pointer(code.path)]);
    }
  }

  private list(itemType: TypeReference, items: Code[]): Group {
    if (
      primitiveName(itemType) === 'string' &&
      items.every((item) => item.kind === 'scalar' || item.kind === 'constant')
    ) {
      const texts = items.map((item) => ({ value: item.kind === 'scalar' ? literal(item.value) : item.name }));
      return { open: 'jsii.Strings(', items: texts, close: ')' };
    }
    return braces(
      `&[]${this.type(itemType)}`,
      items.map((item) => ({ value: this.item(item) })),
    );
  }

  /** Inside a slice, a struct or a map is written without its type. */
  private item(code: Code): Layout {
    if (code.kind === 'map') {
      return braces(
        '',
        code.entries.map(([key, value]) => ({ key: `${doubleQuoted(key)}: `, value: this.expression(value) })),
      );
    }
    return code.kind === 'struct' ? this.fields(code) : this.expression(code);
  }

  private fields({ entries }: Struct): Group {
    return braces(
      '',
      entries.map(([prop, code]) => ({ key: `${capitalise(prop)}: `, value: this.expression(code) })),
    );
  }

  private type(type: TypeReference): string {
    if (isCollectionTypeReference(type)) {
      return `*${type.collection.kind === CollectionKind.Map ? 'map[string]' : '[]'}${this.type(type.collection.elementtype)}`;
    }
    const name = typeName(type);
    return name ? `${this.api.isStruct(name) ? '*' : ''}argocd.${name}` : PRIMITIVES[primitiveName(type)!];
  }

  private data(value: Value): Layout {
    if (Array.isArray(value)) {
      return braces(
        '[]any',
        value.map((item) => ({ value: this.data(item) })),
      );
    }
    if (isTree(value)) {
      return braces(
        'map[string]any',
        Object.entries(value).map(([key, child]) => ({ key: `${doubleQuoted(key)}: `, value: this.data(child) })),
      );
    }
    if (value !== null) return literal(value as string | number | boolean);
    // jsii drops a `nil` on its way to the library.
    this.usesToken = true;
    return `${frameworkOf(this.api.assembly).name}.Token_NullValue()`;
  }
}

function braces(type: string, items: Item[]): Group {
  return { open: `${type}{`, items, close: '}' };
}

function pointer(value: string | number | boolean): string {
  return `${POINTER_HELPERS[typeof value]}(${literal(value)})`;
}

function literal(value: string | number | boolean): string {
  if (typeof value === 'string') {
    return suitsMultilineLiteral(value) && !value.includes('`') ? `\`${value}\`` : doubleQuoted(value);
  }
  // A larger integer might overflow an `int`.
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

function comment(line: string): string {
  return `// ${escapeInvisible(line)}`;
}

/**
 * Pads keys as gofmt does. It lines up the values of consecutive one-line entries. Where a key is longer than 40 bytes,
 * it starts anew at a key that differs by a factor of 2.5 from the geometric mean of those before.
 */
function align(items: { key: string; isOneLine: boolean }[]): string[] {
  const sections: string[][] = [];
  let logSum = 0;
  let previous = 0;
  for (const { key, isOneLine } of items) {
    const size = isOneLine && key ? Buffer.byteLength(key) - ': '.length : 0;
    const ratio = size / Math.exp(logSum / (sections.at(-1)?.length ?? 1));
    const continues = previous > 0 && size > 0 && (Math.max(previous, size) <= 40 || (2.5 * ratio > 1 && ratio < 2.5));
    if (continues) sections.at(-1)!.push(key);
    else sections.push([key]);
    logSum = (continues ? logSum : 0) + Math.log(size || 1);
    previous = size;
  }
  return sections.flatMap((keys) => {
    const width = keys.reduce((widest, key) => Math.max(widest, [...key].length), 0);
    return keys.map((key) => key + ' '.repeat(width - [...key].length));
  });
}
