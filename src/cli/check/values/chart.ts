// Reads a chart, with its sub-charts, whether they are folders, archives or fetched dependencies.
import { parseTemplate, Template } from './template-syntax';
import { Tree, Value } from '../../../values/value';
import { documentsIn, listAt, stringsIn, textAt, treeAt } from '../../render/data';
import { Repositories } from '../../render/fetch/repositories';
import { InputPath } from '../../render/files';
import { readChartFiles } from '../../render/sources/chart-files';

export interface Chart {
  readonly name: string;
  /** The entries of `dependencies`. */
  readonly dependencies: Value[];
  readonly defaults: Tree[];
  readonly schema?: Value;
  /** Its templates, and the other files and the defaults that `tpl` may run. */
  readonly templates: Template[];
  readonly subCharts: Chart[];
}

/** The text of each file, by its name within the chart. */
type Files = Map<string, string>;

const IN_SUB_CHART = /^charts\/([^/]+\.tgz\/[^/]+|[^/]+)\/(.+)$/;
const UNUSED_FILE = /^(?:crds\/|.*\.md(?:\.gotmpl)?$|values\.yaml$)/;

export function readChart(folder: InputPath, dependencies: InputPath[], repositories: Repositories): Chart {
  const [chart, ...fetched] = [folder, ...dependencies].map((input) => {
    const prefix = input.checkout.nameOf(input.path);
    const files = readChartFiles(input.checkout, repositories.inspect(input), () => true);
    return toChart(new Map(files.map(([name, text]) => [prefix === '.' ? name : name.slice(prefix.length + 1), text])));
  });
  const kept = chart.subCharts.filter(({ name }) => !fetched.some((other) => other.name === name));
  return { ...chart, subCharts: [...kept, ...fetched] };
}

/** The texts among some values that `tpl` may run. */
export function templatesIn(values: Value): Template[] {
  return stringsIn(values)
    .filter((text) => text.includes('{{'))
    .map(parseTemplate);
}

function toChart(files: Files): Chart {
  const subCharts = new Map<string, Files>();
  const templates: Template[] = [];
  for (const [name, text] of files) {
    const [, folder, inner] = IN_SUB_CHART.exec(name) ?? [];
    if (folder) {
      subCharts.set(folder, (subCharts.get(folder) ?? new Map()).set(inner, text));
    } else if (name.startsWith('templates/') || (!UNUSED_FILE.test(name) && /Values|include/.test(text))) {
      templates.push(parseTemplate(text));
    }
  }
  const read = (name: string): Tree[] => documentsIn(files.get(name) ?? '', name).map((one) => treeAt(one));
  const [[metadata], [requirements], defaults] = ['Chart.yaml', 'requirements.yaml', 'values.yaml'].map(read);
  return {
    name: textAt(metadata, 'name'),
    dependencies: [metadata, requirements].flatMap((document) => listAt(document, 'dependencies')),
    defaults,
    schema: parseSchema(files.get('values.schema.json')),
    templates: [...templates, ...templatesIn(defaults)],
    subCharts: [...subCharts.values()].filter((inner) => inner.has('Chart.yaml')).map(toChart),
  };
}

function parseSchema(text = '{}'): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    // Helm has rendered the chart, so it has not used this schema.
    return undefined;
  }
}
