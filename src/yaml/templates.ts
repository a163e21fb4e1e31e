// Recognises files that Helm or another tool must render first. Braces and dollar signs in ordinary values are left
// alone.
import { ReadError } from './read-error';
import { INCLUDE_RULES } from './rules';
import { Chunk } from './split';
import { Finding } from '../findings/finding';
import { Path } from '../values/value';

/** How a cdktf string token starts. */
export const TOKEN_START = '${TfToken[';

interface TemplateSyntax {
  readonly pattern: RegExp;
  readonly what: string;
  readonly fix: string;
}

export const HELM: TemplateSyntax = {
  pattern: /\{\{[^{}\n]{0,200}?(?:(?<![\w)])\.(?:Values|Release|Chart|Files|Capabilities)\b|\b(?:include|template) ")/,
  what: 'a Helm template',
  fix: 'render it with "helm template" and use the output',
};
export const BRACES: TemplateSyntax = {
  pattern: /\{\{/,
  what: 'a template for Helm or a similar tool',
  fix: 'render it first and use the output, or quote a "{{ }}" that an ApplicationSet or a chart is to fill in',
};

/** The first that matches counts. None matches a cdktf token. */
const SYNTAXES: TemplateSyntax[] = [
  HELM,
  { pattern: /\{%/, what: 'a Jinja template', fix: 'render it first and use the output' },
  {
    pattern: /%\{[ ~]*(?:if|for|else|end)/,
    what: 'a Terraform template',
    fix: 'fill it in first (in code, pass the text as yaml)',
  },
  { pattern: /^#@/, what: 'a ytt template', fix: 'render it with ytt and use the output' },
  BRACES,
  {
    pattern: /\$\([A-Za-z_][\w.-]{0,200}\)/,
    what: 'a Kustomize template',
    fix: 'run "kustomize build" and use the output',
  },
  {
    pattern: /\$\{(?!TfToken\[)[A-Za-z_][^{}\n]{0,200}\}|^\$[A-Z_][A-Z\d_]+\b/,
    what: 'a template for envsubst, Flux, Kustomize or Terraform',
    fix: 'write the value in its place, or fill it in first (in code, pass the text as yaml)',
  },
  { pattern: /<[A-Za-z][\w.:/#-]{0,200}>/, what: 'a template to fill in', fix: 'write the value in its place' },
];

/** The error for a template action, such as `{{ if }}`, that stands where YAML wants a key or a value. */
export function templateError(action: string, document: string, line: number): ReadError {
  const syntax = templateSyntaxOf(action) ?? BRACES;
  const { what, fix } = syntax === BRACES && HELM.pattern.test(document) ? HELM : syntax;
  return new ReadError(INCLUDE_RULES.template, `this seems to be ${what}`, fix, line);
}

/** The template that explains a syntax error, if the line of the error shows one. */
export function templateErrorAtLine({ text, line: first }: Chunk, line: number): ReadError | undefined {
  const content = text.split('\n', line - first + 1).pop()!;
  if (content.includes(TOKEN_START)) {
    const fix = 'quote a token that stands inside [ ] or { }';
    return new ReadError(INCLUDE_RULES.syntax, 'this line, which holds a token, is not valid YAML', fix, line);
  }
  return templateSyntaxOf(content) && content.includes('{') ? templateError(content, text, line) : undefined;
}

/** The finding for a field of the header that holds a placeholder, which Kubernetes would refuse. */
export function placeholderInHeader(path: Path, value: string | undefined): Finding | undefined {
  const syntax = value === undefined ? undefined : templateSyntaxOf(value);
  return (
    syntax && {
      rule: INCLUDE_RULES.template,
      path,
      value,
      problem: `holds a placeholder, so this seems to be ${syntax.what}`,
      fix: syntax.fix,
    }
  );
}

export function templateSyntaxOf(text: string, except?: TemplateSyntax): TemplateSyntax | undefined {
  return SYNTAXES.find((syntax) => syntax !== except && syntax.pattern.test(text));
}
