// Go templates, run by Helm: it has the same engine and the same Sprig functions as Argo CD. What it lacks is written
// in its own terms.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Tree } from '../../../values/value';
import { NotRendered } from '../errors';
import { Context } from '../session';

const ACTION = /\{\{(?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^"`])*?\}\}/g;
const QUOTED = /"(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)'/.source;
const FUNCTION =
  /(?<![\w.$])(?:normalize|slugify(?:\s+(\d+)(?:\s+(true|false))?)?|index(?=\s+\$?\.metadata\.(?:labels|annotations)\s))(?!\w)/
    .source;
const FIELDS = /(?<![\w.$)\]])(\$\w*)?((?:\.[A-Za-z_]\w*)+)/.source;
const REWRITTEN = new RegExp(`${QUOTED}|${FUNCTION}|${FIELDS}`, 'g');

/**
 * `include`, unlike `tpl`, leaves "<no value>" in the text, as Argo CD does. Base64 carries the results through Helm's
 * YAML.
 */
const MAIN = `{{- range fromJsonArray .Values.jobs }}
{{- $row := .row }}{{ $texts := list }}
{{- range .templates }}{{ $texts = append $texts (include (printf "set/templates/_%v" .) $row) }}{{ end }}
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

/** The templates to fill with one row. */
export interface Job {
  readonly templates: string[];
  readonly row: Tree;
}

/** The filled templates of each job, from one run of Helm. `options` are the set's `goTemplateOptions`. */
export function runGoTemplates(jobs: Job[], options: string[], { tools, cache }: Context): Promise<string[][]> {
  const strict = options.filter((option) => option.startsWith('missingkey=')).at(-1) === 'missingkey=error';
  const numbers = new Map(
    [...new Set(jobs.flatMap(({ templates }) => templates))].map((template, index) => [template, String(index)]),
  );
  const helpers = new Set([NORMALIZE]);
  return cache.withScratch(async (chart) => {
    const write = (name: string, text: string): void => fs.writeFileSync(path.join(chart, name), text);
    fs.mkdirSync(path.join(chart, 'templates'));
    write('Chart.yaml', 'apiVersion: v2\nname: set\nversion: 1.0.0\n');
    write('templates/main.yaml', MAIN);
    numbers.forEach((number, template) => write(`templates/_${number}`, forHelm(template, strict, helpers)));
    write('templates/_helpers', [...helpers].join('\n'));
    const input = JSON.stringify(
      jobs.map(({ templates, row }) => ({ row, templates: templates.map((template) => numbers.get(template)) })),
    );

    const output = await tools
      .run('helm', ['template', '.', '--set-file=jobs=-'], { cwd: chart, input })
      .catch((error: Error) => {
        const number = /templates\/_(\d+)/.exec(error.message)?.[1];
        const template = [...numbers.keys()][Number(number)];
        if (template === undefined) throw error;
        const reason = error.message
          .trim()
          .split(/\n\s*|error calling \w+: |\): /)
          .at(-1);
        const Failure = /wrong number of args for include/.test(error.message) ? NotRendered : Error;
        throw new Failure(`the template ${JSON.stringify(template.slice(0, 200))} cannot be filled: ${reason}`);
      });
    return [...output.matchAll(/^# result (\S+)$/gm)].map(([, encoded]) =>
      JSON.parse(Buffer.from(encoded, 'base64').toString()),
    );
  });
}

function forHelm(template: string, strict: boolean, helpers: Set<string>): string {
  return template.replace(ACTION, (action) =>
    action.replace(REWRITTEN, (token, length = '50', smart = 'true', variable = '', fields = '') => {
      if (fields) return lookUp(variable, fields.slice(1).split('.'), strict);
      if (token === 'normalize') return 'include "normalize"';
      // A label that is missing is empty text in Argo CD, whose labels are a map of strings.
      if (token === 'index') return 'get';
      if (!token.startsWith('slugify')) return token;
      const name = `slugify ${length} ${smart}`;
      helpers.add(slugify(name, Number(length), smart === 'true'));
      return `include "${name}"`;
    }),
  );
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
