// No mode of the `yaml` package writes for the rules by which Helm and kubectl read YAML. This writer leaves a string
// unquoted only if every reader takes it for a string.
import { isTree, Tree, Value } from '../values/value';

const SAFE_UNQUOTED = /^[A-Za-z/](?:[\w ./@+=-]|:(?=[\w/]))*(?<! )$/;
const READ_AS_NON_STRING = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
/** Printable ASCII lines, which a literal block gives back unchanged. */
const SAFE_IN_BLOCK = /^[!-~][\n -~]*$/;
/** Characters that JSON does not escape, but that YAML refuses or takes for a line break. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** A YAML key that is longer than 1,024 characters needs the explicit form. */
const LONG_KEY = 200;

/** Custom quoting for a string, or nothing for the default. `escape` escapes the literal parts for double quotes. */
type Quote = (text: string, escape: (literal: string) => string) => string | undefined;

/** An object or a list without tokens as YAML text. An empty one gives no text. */
export function writeYaml(tree: Tree | Value[], quote?: Quote): string {
  return block(tree, '', quote);
}

function block(value: Tree | Value[], indent: string, quote: Quote | undefined): string {
  const inner = `${indent}  `;
  let lines = '';
  if (Array.isArray(value)) {
    for (const item of value) {
      lines += `${indent}- ${isNonEmptyCollection(item) ? block(item, inner, quote).slice(inner.length) : leaf(item, inner, quote)}`;
    }
    return lines;
  }
  // Sorted, as Terraform's yamlencode does, so that the order in which a language iterates a map changes no plan.
  for (const key of Object.keys(value).sort()) {
    const item = value[key];
    const name = quote?.(key, escape) ?? string(key);
    lines += key.length > LONG_KEY ? `${indent}? ${name}\n${indent}:` : `${indent}${name}:`;
    lines += isNonEmptyCollection(item) ? `\n${block(item, inner, quote)}` : ` ${leaf(item, inner, quote)}`;
  }
  return lines;
}

function leaf(value: Value, indent: string, quote: Quote | undefined): string {
  return `${typeof value === 'string' ? (quote?.(value, escape) ?? text(value, indent)) : JSON.stringify(value)}\n`;
}

function escape(literal: string): string {
  return doubleQuoted(literal).slice(1, -1);
}

function isNonEmptyCollection(value: Value): value is Tree | Value[] {
  return Array.isArray(value) ? value.length > 0 : isTree(value) && Object.keys(value).length > 0;
}

function text(value: string, indent: string): string {
  if (
    !value.includes('\n') ||
    !SAFE_IN_BLOCK.test(value) ||
    value.includes(' \n') ||
    value.endsWith(' ') ||
    value.endsWith('\n\n')
  ) {
    return string(value);
  }
  const ended = value.endsWith('\n');
  const lines = (ended ? value.slice(0, -1) : value).split('\n');
  return `${ended ? '|' : '|-'}\n${lines.map((line) => line && indent + line).join('\n')}`;
}

function string(value: string): string {
  if (value.length < 1000 && SAFE_UNQUOTED.test(value) && !READ_AS_NON_STRING.test(value)) return value;
  // An ApplicationSet fills in `{{ }}` before the text is read as YAML, and a Go template cannot have escapes between
  // the braces.
  if (value.includes('{{') && /["\\]/.test(value) && !/[^ -~]/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  return doubleQuoted(value);
}

function doubleQuoted(value: string): string {
  // Terraform composes Unicode text (NFC). Escapes carry other text through it unchanged.
  const unsafe = value.normalize() === value ? UNPRINTABLE : /[^ -~]/gu;
  return JSON.stringify(value).replace(unsafe, (character) => {
    const code = character.codePointAt(0)!;
    return code > 0xffff ? `\\U${code.toString(16).padStart(8, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}
