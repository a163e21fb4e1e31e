// jsii's Python turns a dict into a struct only where it is the whole value of a struct's field. Anywhere else, as in a
// list, the dict travels as it is, and every key that is not camelCase is dropped without a word. This adds the missing
// conversions. jsii also drops a `None` in a dict of free-form data, so this adds a check that refuses one.
import { Assembly, Callable, elementOf, fieldsOf, Slot, Type, TypeReference } from './package-assembly';

const IMPORT = '\nfrom ._jsii import *\n';

/** The generated `__init__.py`, with those lines at the start of each function that takes structs or free-form data. */
export function convertDicts(source: string, assembly: Assembly): string {
  if (!source.includes(IMPORT)) throw unexpected('its imports');
  let result = source.replace(
    IMPORT,
    `${IMPORT}from ._structs import convert as _convert, refuse_none as _refuse_none\n`,
  );
  const isStruct = ({ fqn }: TypeReference): boolean => Boolean(fqn && assembly.types[fqn]?.datatype);
  const holdsStruct = ({ type }: Slot): boolean => isStruct(elementOf(type));

  // A struct that comes last is spread into keyword arguments, which go through its own class.
  const positional = ({ parameters = [] }: Callable): Slot[] =>
    parameters.filter(({ type, variadic }, index) => index < parameters.length - 1 || variadic || !isStruct(type));

  for (const type of Object.values(assembly.types)) {
    const settable = type.properties?.find((property) => !property.immutable && holdsStruct(property));
    if (settable) {
      throw new Error(
        `${type.name}.${settable.name} can be set to a struct, and Python dicts are not converted there; make it readonly`,
      );
    }

    const functions: [string, Slot[]][] = type.datatype
      ? [['__init__', fieldsOf(type, assembly)]]
      : [type.initializer ?? {}, ...(type.methods ?? [])].map((callable) => [
          callable.name ? snakeCase(callable.name) : '__init__',
          positional(callable),
        ]);
    for (const [name, slots] of functions) {
      const converted = slots.filter(holdsStruct);
      if (converted.length) result = addConversions(result, type, name, converted, assembly);
      // A test such as `is_argo_object` takes any value, and keeps none.
      const freeForm = name.startsWith('is_') ? [] : slots.filter((slot) => elementOf(slot.type).primitive === 'any');
      if (freeForm.length) result = addNoneChecks(result, type, name, freeForm);
    }
  }
  return result;
}

function addConversions(source: string, owner: Type, name: string, slots: Slot[], assembly: Assembly): string {
  const { signature, body } = findFunction(source, owner, name);
  const lines = slots.map(({ name: field, type, variadic }) => {
    const variable = snakeCase(field);
    const struct = assembly.types[elementOf(type).fqn!].name;
    if (!new RegExp(`[ *]${variable}: [^\\n]*\\b${struct}\\b`).test(signature)) {
      throw unexpected(`the parameter ${variable} of ${owner.name}.${name}`);
    }
    const layers = variadic ? ['array'] : [];
    for (let layer = type.collection; layer; layer = layer.elementtype.collection) layers.push(layer.kind);
    const call = `_convert(${variable}, ${struct}, ${JSON.stringify(layers)}, "${variable}")`;
    return `        ${variable} = ${variadic ? `tuple(${call})` : call}\n`;
  });
  return source.slice(0, body) + lines.join('') + source.slice(body);
}

function addNoneChecks(source: string, owner: Type, name: string, slots: Slot[]): string {
  const { signature, body } = findFunction(source, owner, name);
  const lines = slots.map((slot) => {
    const variable = snakeCase(slot.name);
    if (!new RegExp(`[ *]${variable}: `).test(signature)) {
      throw unexpected(`the parameter ${variable} of ${owner.name}.${name}`);
    }
    return `        _refuse_none(${variable}, "${variable}")\n`;
  });
  return source.slice(0, body) + lines.join('') + source.slice(body);
}

/** A function's signature, and where its statements start. */
function findFunction(source: string, owner: Type, name: string): { signature: string; body: number } {
  const start = source.indexOf(`jsii_type="${owner.fqn}"`);
  const next = source.indexOf('jsii_type="', start + 1);
  const definition = source.indexOf(`\n    def ${name}(`, start);
  if (start < 0 || definition < 0 || (next >= 0 && definition > next)) throw unexpected(`${owner.name}.${name}`);

  const signatureEnd = source.indexOf(':\n', definition) + 2;
  const quotes = "'''";
  if (!source.startsWith(`        ${quotes}`, signatureEnd)) throw unexpected(`the docstring of ${owner.name}.${name}`);
  const docstringEnd = source.indexOf(`${quotes}\n`, source.indexOf(quotes, signatureEnd) + quotes.length);
  return { signature: source.slice(definition, signatureEnd), body: docstringEnd + quotes.length + 1 };
}

function snakeCase(name: string): string {
  return name.replace(/([a-z\d])([A-Z])/g, '$1_$2').toLowerCase();
}

function unexpected(what: string): Error {
  return new Error(
    `the generated Python does not have ${what} in the expected form; adapt scripts/package-python.ts to this jsii-pacmak`,
  );
}
