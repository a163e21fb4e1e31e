// The generated program, independent of language. The mappers build it and the printers write it.
import { PrimitiveType, TypeReference } from '@jsii/spec/lib/assembly';
import { Value } from '../../values/value';

export type Entry = [key: string, value: Code];

/** An expression. */
export type Code =
  | { readonly kind: 'scalar'; readonly value: string | number | boolean }
  /** Free-form JSON, such as Helm values. */
  | { readonly kind: 'data'; readonly value: Value }
  | { readonly kind: 'list'; readonly itemType: TypeReference; readonly items: Code[] }
  | { readonly kind: 'map'; readonly itemType: TypeReference; readonly entries: Entry[] }
  | { readonly kind: 'enum'; readonly type: string; readonly member: string }
  /** A call of a static method. An optional argument that is left out is `undefined`. */
  | { readonly kind: 'factory'; readonly type: string; readonly method: string; readonly args: (Code | undefined)[] }
  /** `source.file(path)` */
  | { readonly kind: 'file'; readonly source: Variable; readonly path: string }
  | Struct
  | Variable
  | Constant;

export interface Struct {
  readonly kind: 'struct';
  readonly type: string;
  readonly entries: Entry[];
}

export interface Variable {
  readonly kind: 'variable';
  /** In camel case. */
  readonly name: string;
  readonly value: Code;
}

/** A URL or a struct that is written once, above the declarations. */
export interface Constant {
  readonly kind: 'constant';
  /** In camel case. */
  readonly name: string;
  readonly value: Code;
}

/** A call of `addOverride`. A null removes the field. */
export interface Override {
  readonly pointer: string;
  readonly value: Value;
}

/** One Application, AppProject or ApplicationSet. */
export interface Declaration {
  /** The variables that this declaration is the first to use. */
  readonly variables: Variable[];
  readonly comments: string[];
  readonly type: string;
  readonly id: string;
  readonly props: Struct;
  readonly overrides: Override[];
  /** The variable that holds the construct, if it has overrides. */
  readonly name?: string;
}

export interface Program {
  /** For the top of the file. */
  readonly comments: string[];
  readonly constants: Constant[];
  readonly declarations: Declaration[];
}

export function scalar(value: string | number | boolean): Code {
  return { kind: 'scalar', value };
}

export function strings(values: string[]): Code {
  return { kind: 'list', itemType: { primitive: PrimitiveType.String }, items: values.map(scalar) };
}

/** The variables that an expression uses, each as often as it does. */
export function variablesIn(code: Code): Variable[] {
  if (code.kind === 'variable') return [code];
  return code.kind === 'file' ? [code.source] : childrenOf(code).flatMap(([, child]) => variablesIn(child));
}

/** The expressions that are written directly inside one. Those in a struct come with their prop. */
export function childrenOf(code: Code): [prop: string | undefined, child: Code][] {
  switch (code.kind) {
    case 'list':
      return code.items.map((item) => [undefined, item]);
    case 'factory':
      return code.args.filter((arg) => arg !== undefined).map((arg) => [undefined, arg]);
    case 'map':
      return code.entries.map(([, value]) => [undefined, value]);
    case 'struct':
      return code.entries;
    default:
      return [];
  }
}

/** A copy with `change` applied to each of those expressions. */
export function mapChildren(code: Code, change: (child: Code, prop?: string) => Code): Code {
  switch (code.kind) {
    case 'list':
      return { ...code, items: code.items.map((item) => change(item)) };
    case 'factory':
      return { ...code, args: code.args.map((arg) => arg && change(arg)) };
    case 'map':
      return { ...code, entries: code.entries.map(([key, value]) => [key, change(value)]) };
    case 'struct':
      return { ...code, entries: code.entries.map(([prop, value]) => [prop, change(value, prop)]) };
    default:
      return code;
  }
}
