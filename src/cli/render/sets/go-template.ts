// Go templates, run by Helm: it has the same engine and the same Sprig functions as Argo CD. What it lacks is written
// in its own terms.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Action, fieldChainAt, lexGoTemplate } from '../../../argocd/application-set/go-template';
import { Row } from '../../../argocd/application-set/row';
import { NotRendered } from '../errors';
import { Context } from '../session';

/**
 * `include`, unlike `tpl`, leaves "<no value>" in the text, as Argo CD does. Base64 carries the results through Helm's
 * YAML.
 */
const MAIN = `{{- range $row := fromJsonArray .Values.rows }}
{{- $texts := list }}
{{- range until (int $.Values.count) }}{{ $texts = append $texts (include (printf "set/templates/_%d" .) $row) }}{{ end }}
# result {{ toJson $texts | b64enc }}
{{- end }}
results: true
`;

const NORMALIZE =
  '{{ define "normalize" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}';

/** A smart cut ends at the last dash that fits, if there is one. */
const slugify = (name: string, length: number, smart: boolean): string => `{{ define "${name}" }}
{{- $slug := regexReplaceAll "[-.]+" (include "normalize" .) "-" }}
{{- if and ${length} (gt (len $slug) ${length}) }}
{{- $slug = and ${smart} (regexFind "^.*-" (trunc ${length + 1} $slug) | trimSuffix "-") | default (trunc ${length} $slug) }}
{{- end }}{{ $slug }}{{ end }}`;

/** A template reads a parameter that the row lacks. */
export class MissingKey extends Error {}

/** For each row, the filled templates, from one run of Helm. `strict` stands for `missingkey=error`. */
export async function runGoTemplates(
  templates: string[],
  rows: Row[],
  strict: boolean,
  { tools, cache }: Context,
): Promise<string[][]> {
  if (templates.length === 0 || rows.length === 0) return rows.map(() => []);
  const helpers = new Set([NORMALIZE]);
  return cache.withScratch(async (chart) => {
    const write = (name: string, text: string): void => fs.writeFileSync(path.join(chart, name), text);
    fs.mkdirSync(path.join(chart, 'templates'));
    write('Chart.yaml', 'apiVersion: v2\nname: set\nversion: 1.0.0\n');
    write('templates/main.yaml', MAIN);
    templates.forEach((template, index) => write(`templates/_${index}`, forHelm(template, strict, helpers)));
    write('templates/_helpers', [...helpers].join('\n'));

    const input = JSON.stringify(rows.map(({ parameters }) => parameters));
    const output = await tools
      .run('helm', ['template', '.', '--set-file=rows=-', `--set=count=${templates.length}`], { cwd: chart, input })
      .catch((error: Error) => {
        throw explained(error, templates);
      });
    return [...output.matchAll(/^# result (\S+)$/gm)].map(([, encoded]) =>
      JSON.parse(Buffer.from(encoded, 'base64').toString()),
    );
  });
}

/** Helm's error, in terms of the set's template. */
function explained(error: Error, templates: string[]): Error {
  const template = templates[Number(/templates\/_(\d+)/.exec(error.message)?.[1])];
  const isMissingKey = /map has no entry for key|can't evaluate field/.test(error.message);
  if (template === undefined && !isMissingKey) return error;
  const reason = error.message
    .trim()
    .split(/\n\s*|error calling \w+: |\): /)
    .at(-1);
  // Helm does not say in which template a `fail` was called.
  const subject = template === undefined ? 'a template' : `the template ${JSON.stringify(template.slice(0, 200))}`;
  const message = `${subject} cannot be filled: ${reason}`;
  if (/wrong number of args for include/.test(error.message)) return new NotRendered(message);
  return isMissingKey ? new MissingKey(message) : new Error(message);
}

/** The template with Argo CD's own functions and its rule for missing keys written in Helm's terms. */
function forHelm(template: string, strict: boolean, helpers: Set<string>): string {
  return lexGoTemplate(template)
    .map((part) => (part.kind === 'action' ? part.open + codeForHelm(part, strict, helpers) + part.close : part.source))
    .join('');
}

function codeForHelm(action: Action, strict: boolean, helpers: Set<string>): string {
  const { tokens } = action;
  let code = '';
  for (let index = 0; index < tokens.length; index++) {
    const chain = fieldChainAt(action, index);
    // Each argument follows white space.
    const [token, , first = '', , second = ''] = tokens.slice(index, index + 5);
    if (chain) {
      code += lookUp(chain.variable, chain.keys, strict);
    } else if (token === 'normalize') {
      code += 'include "normalize"';
    } else if (token === 'index' && /^\$?\.metadata\.(labels|annotations)$/.test(first)) {
      // A label that is missing is empty text in Argo CD, whose labels are a map of strings.
      code += 'get';
    } else if (token === 'slugify') {
      const length = /^\d+$/.test(first) ? first : undefined;
      const smart = length && ['true', 'false'].includes(second) ? second : undefined;
      const name = `slugify ${length} ${smart}`;
      helpers.add(slugify(name, Number(length ?? 50), smart !== 'false'));
      code += `include "${name}"`;
      index += smart ? 4 : length ? 2 : 0;
    } else {
      code += token;
    }
  }
  return code;
}

/**
 * Helm has its own rule for a missing key. Argo CD fails on one under `missingkey=error`, and else has no value for all
 * below it.
 */
function lookUp(variable: string, keys: string[], strict: boolean): string {
  // A capital starts the name of a method, as in `$version.Major`, which may have arguments.
  if (variable.length > 1 && /^[A-Z]/.test(keys.at(-1)!)) return `${variable}.${keys.join('.')}`;
  const chain = (count: number): string =>
    keys.slice(1, count).reduce((parent, key) => `(${parent}).${key}`, `${variable}.${keys[0]}`);
  if (!strict) return chain(keys.length);
  const checks = keys.map((key, index) => {
    const parent = index ? chain(index) : variable || '.';
    return `(or (not (kindIs "map" ${parent})) (hasKey ${parent} "${key}") (fail "map has no entry for key \\"${key}\\""))`;
  });
  return `(and ${checks.join(' ')} ${chain(keys.length)})`;
}
