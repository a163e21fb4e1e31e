// Helm and kubectl read YAML by rules of their own, which no mode of the `yaml` package writes for, and this runs for every
// application at synth. So the writer is ours: it leaves a string bare only if no reader can take it for anything else.
import { isTree, Tree, Value } from '../manifest/value';

const BARE = /^[A-Za-z/](?:[\w ./@+=-]|:(?=[\w/]))*(?<! )$/;
const RETYPED = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
/** Lines without odd white space, which a literal block gives back unchanged. */
const BLOCK = /^[!-~][\n -~]*$/;
/** What JSON leaves bare, but YAML refuses or takes for a line break. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** A YAML key that is longer than 1,024 characters needs the explicit form. */
const LONG_KEY = 200;

/** An object without tokens as YAML text. An empty object gives no text. */
export function writeYaml(tree: Tree): string {
  return block(tree, '');
}

function block(value: Tree | Value[], indent: string): string {
  const inner = `${indent}  `;
  let out = '';
  if (Array.isArray(value)) {
    for (const item of value) out += `${indent}- ${isFilled(item) ? block(item, inner).slice(inner.length) : `${scalar(item, inner)}\n`}`;
    return out;
  }
  // Sorted, as Terraform's yamlencode does, so that the order in which a language iterates a map changes no plan.
  for (const key of Object.keys(value).sort()) {
    const item = value[key];
    out += key.length > LONG_KEY ? `${indent}? ${string(key)}\n${indent}:` : `${indent}${string(key)}:`;
    out += isFilled(item) ? `\n${block(item, inner)}` : ` ${scalar(item, inner)}\n`;
  }
  return out;
}

function isFilled(value: Value): value is Tree | Value[] {
  return Array.isArray(value) ? value.length > 0 : isTree(value) && Object.keys(value).length > 0;
}

function scalar(value: Value, indent: string): string {
  if (typeof value !== 'string') return JSON.stringify(value);
  if (!value.includes('\n') || !BLOCK.test(value) || value.includes(' \n') || value.endsWith(' ') || value.endsWith('\n\n')) return string(value);
  const ended = value.endsWith('\n');
  const lines = (ended ? value.slice(0, -1) : value).split('\n');
  return `${ended ? '|' : '|-'}\n${lines.map((line) => line && indent + line).join('\n')}`;
}

function string(value: string): string {
  if (value.length < 1000 && BARE.test(value) && !RETYPED.test(value)) return value;
  // An ApplicationSet fills in `{{ }}` before the text is read as YAML, and a Go template cannot have escapes between the braces.
  if (value.includes('{{') && /["\\]/.test(value) && !/[^ -~]/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  // Terraform composes Unicode text (NFC). Escapes carry other text through it unchanged.
  const unsafe = value.normalize() === value ? UNPRINTABLE : /[^ -~]/gu;
  return JSON.stringify(value).replace(unsafe, (character) => {
    const code = character.codePointAt(0)!;
    return code > 0xffff ? `\\U${code.toString(16).padStart(8, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

/** @deprecated use Subject.writtenValues */
export const wasWritten = (_text: string): boolean => false;
