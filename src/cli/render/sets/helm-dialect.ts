// Helm has Argo CD's template engine and nearly its functions. This rewrites a set's template where the two differ.
import { GO_FUNCTIONS } from '../../../argocd/application-set/go-functions';
import {
  Action,
  endOfCommand,
  FieldChain,
  fieldChainAt,
  isFunctionName,
  mapActions,
} from '../../../argocd/application-set/go-template';

/** Argo CD's own functions. `slugify` gets a list: an optional length, whether to cut at a dash, and the text. */
export const HELPERS = `
{{- define "normalize" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}
{{- define "slugify" }}
  {{- $length := 50 }}{{ if gt (len .) 1 }}{{ $length = index . 0 }}{{ end }}
  {{- $atDash := true }}{{ if gt (len .) 2 }}{{ $atDash = index . 1 }}{{ end }}
  {{- if not (and (typeIs "int" $length) (typeIs "bool" $atDash)) }}{{ fail "slugify takes an int and a bool" }}{{ end }}
  {{- $slug := include "normalize" (last .) }}
  {{- if not $atDash }}{{ $slug = trunc $length $slug }}{{ end }}
  {{- $slug = regexReplaceAll "[-.]+" $slug "-" | trimAll "-" }}
  {{- if and $atDash (gt $length 0) (gt (len $slug) $length) }}
    {{- $slug = regexFind "^.*-" (trunc (add1 $length | int) $slug) | trimSuffix "-" | default (trunc $length $slug) }}
  {{- end }}
  {{- $slug }}
{{- end }}
{{- define "jsonOrNull" }}
  {{- $_ := fromJson . }}{{ hasKey (fromJson (printf "{%q:%s}" "value" .)) "value" | ternary . "null" }}
{{- end }}
{{- define "yamlMap" }}{{ include "failOnYamlError" (fromYaml .).Error }}{{ . }}{{ end }}
{{- define "yamlList" }}{{ include "failOnYamlError" (first (fromYamlArray .)) }}{{ . }}{{ end }}
{{- define "failOnYamlError" }}
  {{- if regexMatch "^error (converting YAML to|unmarshaling) JSON: " (toString .) }}
    {{- fail "the text is not YAML of the expected kind" }}
  {{- end }}
{{- end }}`;

/**
 * What stands for a function before its arguments, and after them. Helm's parsers give an error as a value, where
 * Argo CD's fail or give null, and its `fromJson` reads only maps.
 */
const REPLACEMENTS = new Map([
  ['normalize', ['include "normalize"', '']],
  ['slugify', ['list', ' | include "slugify" ']],
  ['fromJson', ['include "jsonOrNull"', ' | mustFromJson ']],
  ['fromYaml', ['include "yamlMap"', ' | fromYaml ']],
  ['fromYamlArray', ['include "yamlList"', ' | fromYamlArray ']],
]);

/** `missingKey` is the set's `missingkey` option. Throws if the template calls a function that only Helm has. */
export function forHelm(template: string, missingKey: string): string {
  return mapActions(template, (action) => codeForHelm(action, missingKey));
}

function codeForHelm(action: Action, missingKey: string): string {
  const code = [...action.tokens, ''];
  for (const [index, token] of action.tokens.entries()) {
    const chain = fieldChainAt(action, index);
    if (isFunctionName(token) && !GO_FUNCTIONS.has(token)) {
      throw new Error(
        `the template ${JSON.stringify(action.source.slice(0, 200))} cannot be filled: function "${token}" not defined`,
      );
    }
    if (chain) code[index] = lookUp(chain, missingKey);
    const [before, after] = REPLACEMENTS.get(token) ?? [];
    if (before) {
      code[index] = before;
      const end = endOfCommand(action.tokens, index);
      code[end] = after + code[end];
    }
  }
  return code.join('');
}

/**
 * Helm always runs with `missingkey=zero`. By default Argo CD has no value for a missing key or for anything below it,
 * and with `missingkey=error` it fails. A key below a null fails either way.
 */
function lookUp({ variable, keys }: FieldChain, missingKey: string): string {
  // A capital starts the name of a method, as in `$version.Major`, which may have arguments.
  const isMethod = variable.length > 1 && /^[A-Z]/.test(keys.at(-1)!);
  if (isMethod || missingKey === 'zero') return `${variable}.${keys.join('.')}`;

  const guards: string[] = [];
  let parent = variable || '.';
  for (const [index, key] of keys.entries()) {
    const isLast = index === keys.length - 1;
    // In a map of strings Helm would find empty text for a missing key.
    const map = isLast
      ? `(or (and (typeIs "map[string]string" ${parent}) (fromJson (toJson ${parent}))) ${parent})`
      : parent;
    const isOther = `(not (typeIs "map[string]interface {}" ${map}))`;
    const hasKey = `(hasKey ${map} "${key}")`;
    parent = `(${map}).${key}`;
    if (missingKey === 'error') guards.push(`(or ${isOther} ${hasKey} (fail "map has no entry for key \\"${key}\\""))`);
    if (!isLast) {
      guards.push(`(or ${isOther} (not ${hasKey}) (not (kindIs "invalid" ${parent})) (fail "${key} is null"))`);
    }
  }
  return guards.length ? `(and ${guards.join(' ')} ${parent})` : parent;
}
