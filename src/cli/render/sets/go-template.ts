// Runs a set's Go templates in a chart that is made for the purpose, since Helm has the same engine as Argo CD.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { forHelm, HELPERS } from './helm-dialect';
import { isStringMap } from '../../../argocd/application-set/parameters';
import { Row } from '../../../argocd/application-set/row';
import { isTree, Path, Value } from '../../../values/value';
import { writeYaml } from '../../../yaml/writer';
import { Context } from '../session';

/**
 * First puts the maps of strings in their places: the only such map that Helm can be given is a chart's annotations.
 * `include`, unlike `tpl`, leaves "<no value>" in the text, as Argo CD does. Base64 carries the results through YAML.
 */
const MAIN = `{{- $input := fromJson .Values.input }}
{{- range $input.stringMaps }}
  {{- $parent := $input.rows }}
  {{- range initial .path }}{{ $parent = index $parent (kindIs "string" . | ternary . (int .)) }}{{ end }}
  {{- $_ := set $parent (last .path) (index $.Subcharts .chart).Chart.Annotations }}
{{- end }}
{{- range $row := $input.rows }}
  {{- $texts := list }}
  {{- range $input.templates }}{{ $texts = append $texts (include . $row) }}{{ end }}
# result {{ toJson $texts | b64enc }}
{{- end }}
results: true
`;

/** A template reads a parameter that the row lacks. */
export class MissingKey extends Error {}

/** For each row, the filled templates, from one run of Helm. `missingKey` is the set's `missingkey` option. */
export async function runGoTemplates(
  templates: string[],
  rows: Row[],
  missingKey: string,
  { tools, cache }: Context,
): Promise<string[][]> {
  if (templates.length === 0 || rows.length === 0) return rows.map(() => []);
  return cache.withScratch(async (chart) => {
    const write = (name: string, text: string): void => {
      fs.mkdirSync(path.dirname(path.join(chart, name)), { recursive: true });
      fs.writeFileSync(path.join(chart, name), text);
    };
    const writeChart = (folder: string, name: string, annotations?: Value): void =>
      write(
        `${folder}/Chart.yaml`,
        writeYaml({ apiVersion: 'v2', name, version: '1.0.0', annotations: annotations ?? {} }),
      );
    writeChart('.', 'set');
    write('templates/main.yaml', MAIN);
    write('templates/_helpers', HELPERS);
    templates.forEach((template, index) => write(`templates/_${index}`, forHelm(template, missingKey)));

    const parameters = rows.map((row) => row.parameters);
    const subcharts = new Map<string, string>();
    const stringMaps = stringMapsIn(parameters, []).map(({ map, at }) => {
      const content = JSON.stringify(map);
      if (!subcharts.has(content)) {
        const name = `map${subcharts.size}`;
        subcharts.set(content, name);
        writeChart(`charts/${name}`, name, map);
      }
      return { path: at, chart: subcharts.get(content) };
    });

    const names = templates.map((_, index) => `set/templates/_${index}`);
    const input = JSON.stringify({ rows: parameters, stringMaps, templates: names });
    const output = await tools
      .run('helm', ['template', '.', '--set-file=input=-'], { cwd: chart, input })
      .catch((error: Error) => {
        throw explained(error, templates);
      });
    return [...output.matchAll(/^# result (\S+)$/gm)].map(([, encoded]) =>
      JSON.parse(Buffer.from(encoded, 'base64').toString()),
    );
  });
}

function stringMapsIn(value: Value, at: Path): { map: Value; at: Path }[] {
  if (isTree(value) && isStringMap(value)) return [{ map: value, at }];
  const children = Array.isArray(value) ? [...value.entries()] : isTree(value) ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => stringMapsIn(child, [...at, key]));
}

/** Helm's error, in terms of the set's template. */
function explained(error: Error, templates: string[]): Error {
  const template = templates[Number(/templates\/_(\d+)/.exec(error.message)?.[1])];
  // Helm does not say in which template a `fail` was called.
  if (template === undefined && !error.message.includes('execution error at')) return error;
  const subject = template === undefined ? 'a template' : `the template ${JSON.stringify(template.slice(0, 200))}`;
  const reason = error.message
    .trim()
    .split(/\n\s*|error calling \w+: |\): /)
    .at(-1);
  const message = `${subject} cannot be filled: ${reason}`;
  return /map has no entry for key|can't evaluate field/.test(error.message)
    ? new MissingKey(message)
    : new Error(message);
}
