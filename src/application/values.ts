// `addHelmValues` and `helmValues`: which source they mean, and how a layer is added to it.
import { invalid } from '../core/settings';
import { LocatedSource, sourcesOf } from '../manifest/application';
import { Draft } from '../manifest/draft';
import { Finding } from '../manifest/finding';
import { layers, objectBehind, yaml } from '../manifest/operations';
import { Fault, Tree, Value, valueAt } from '../manifest/value';

const OTHER_TOOLS = ['kustomize', 'directory', 'plugin'];

/** The source with this index, else the only one, else the only one that is known to be a chart. */
export function findHelmSource(spec: Value | undefined, index: number | undefined): { found?: LocatedSource; findings: Finding[] } {
  const sources = sourcesOf(spec);
  const refuse = (problem: string, fix: string): { findings: Finding[] } => ({ findings: invalid(['sourceIndex'], index, problem, fix) });
  const candidates = sources.length === 1 ? sources : sources.filter(({ source }) => source.chart ?? source.helm);
  if (sources.length === 0) return refuse('cannot name a source, since the application has none yet', 'give it a source first');
  if (index == null && candidates.length !== 1) {
    return refuse(`is needed, since the application has ${sources.length} sources`, 'pass the index of the chart, counted from 0');
  }
  const found = index == null ? candidates[0] : sources[index];
  if (!found) return refuse('names no source', `pass an index from 0 to ${sources.length - 1}`);
  return mayBeChart(found.source) ? { found, findings: [] } : refuse('names a source that is no Helm chart', 'make it with Source.helm');
}

function mayBeChart(source: Tree): boolean {
  const isOnlyRef = source.ref !== undefined && source.path === undefined && source.chart === undefined;
  return !isOnlyRef && OTHER_TOOLS.every((tool) => source[tool] === undefined);
}

export function addLayer(draft: Draft, { source, path }: LocatedSource, layer: unknown): void {
  const [values, valuesObject] = [valueAt(source, ['helm', 'values']), valueAt(source, ['helm', 'valuesObject'])];
  // Argo CD ignores `values` beside a `valuesObject`.
  if (valuesObject !== undefined) draft.set(['spec', ...path, 'helm', 'valuesObject'], layers(valuesObject, layer));
  else draft.set(['spec', ...path, 'helm', 'values'], withLayer(values, layer));
}

function withLayer(values: Value | undefined, layer: unknown): unknown {
  if (values instanceof Fault) return values;
  const below = values === undefined ? {} : objectBehind(values);
  if (below !== undefined) return yaml(layers(below, layer));
  return new Fault('is text, to which addHelmValues cannot add', 'give the values as an object, or add parameters with addOverride');
}
