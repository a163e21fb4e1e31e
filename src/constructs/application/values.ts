// `addHelmValues` and `helmValues`: which source they mean.
import { LocatedSource, sourcesOf } from '../../argocd/application';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { Tree, Value } from '../../values/value';

const OTHER_TOOLS = ['kustomize', 'directory', 'plugin'];

interface FoundSource {
  readonly found?: LocatedSource & { readonly index: number };
  readonly findings: Finding[];
}

/** The source with this index, else the only one, else the only one that is known to be a chart. */
export function findHelmSource(spec: Value | undefined, index: number | undefined): FoundSource {
  const sources = sourcesOf(spec).map((located, at) => ({ ...located, index: at }));
  const refuse = (problem: string, fix: string): FoundSource => ({
    findings: invalid(['sourceIndex'], index, problem, fix),
  });
  const candidates = sources.length === 1 ? sources : sources.filter(({ source }) => source.chart ?? source.helm);
  if (sources.length === 0) {
    return refuse('cannot name a source, since the application has none yet', 'give it a source first');
  }
  if (index == null && candidates.length !== 1) {
    return refuse(
      `is needed, since the application has ${sources.length} sources`,
      'pass the index of the chart, counted from 0',
    );
  }
  const found = index == null ? candidates[0] : sources[index];
  if (!found) return refuse('names no source', `pass an index from 0 to ${sources.length - 1}`);
  return mayBeChart(found.source)
    ? { found, findings: [] }
    : refuse('names a source that is no Helm chart', 'make it with Source.helm');
}

function mayBeChart(source: Tree): boolean {
  const isOnlyRef = source.ref !== undefined && source.path === undefined && source.chart === undefined;
  return !isOnlyRef && OTHER_TOOLS.every((tool) => source[tool] === undefined);
}
