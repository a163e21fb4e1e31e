// The Helm values of a source, by the place where each is written.
import { KnownKeys } from './known-keys';
import { sourcesOf } from '../../../argocd/application';
import { Path, Tree } from '../../../values/value';
import { entriesOf, lineAt, Node, nodeAt } from '../../../yaml/node';
import { parseNodes } from '../../../yaml/values';
import { SourceBuild } from '../../render/application';
import { InputPath } from '../../render/files';
import { Entry } from '../../render/inventory';
import { HelmValues, keyOfParameter } from '../../render/sources/helm-values';
import { Judgement } from '../judge';

/** A document of a values file, the inline values, or a parameter. */
export interface Layer {
  readonly root: Node;
  /** Its place in the source's `helm` block. It is empty for the chart's own values.yaml. */
  readonly field: Path;
  readonly file?: InputPath;
  /** Whether it may have been YAML whose anchors are no longer known. */
  readonly hasLostAnchors?: boolean;
}

/** A later layer replaces the values of an earlier one. A file at a URL, or one that cannot be read, gives none. */
export function layersOf(entry: Entry, build: SourceBuild, { files, inline = '', parameters }: HelmValues): Layer[] {
  return [
    ...files.flatMap(({ file, index }) =>
      typeof file === 'string' ? [] : layersIn(file.checkout.read(file.path), { field: ['valueFiles', index], file }),
    ),
    ...inlineLayers(entry, build, inline),
    ...parameters.map((one) => ({ root: nested(keyOfParameter(one), one.value), field: one.field })),
  ];
}

function nested(key: string[], value: string): Node {
  return { line: 1, value: key.length ? new Map([[key[0], nested(key.slice(1), value)]]) : value };
}

/** What a chart's own values.yaml gives to its sub-charts. */
export function layersOfWrapper(file: InputPath, chart: KnownKeys): Layer[] {
  return layersIn(file.checkout.read(file.path), { field: [], file }).map((layer) => {
    const entries = entriesOf(layer.root).filter(([name]) => chart.hasSubChart(name));
    return { ...layer, root: { ...layer.root, value: new Map(entries) } };
  });
}

function layersIn(text: string, layer: Omit<Layer, 'root'>): Layer[] {
  return (parseNodes(text) ?? []).map((root) => ({ ...layer, root }));
}

function inlineLayers({ manifest, document }: Entry, build: SourceBuild, text: string): Layer[] {
  // Code and templates write this text from an object.
  if (!build.source.helm?.valuesObject) return layersIn(text, { field: ['values'], hasLostAnchors: !document });
  const field = ['valuesObject'];
  const written = nodeAt(document?.node, ...pathOfSource(manifest, build), 'helm', ...field);
  return written && build.overrides.length === 0
    ? [{ root: written, field }]
    : layersIn(text, { field, hasLostAnchors: true });
}

function pathOfSource({ spec }: Tree, { written }: SourceBuild): Path {
  return ['spec', ...sourcesOf(spec).find(({ source }) => source === written)!.path];
}

export function isInline({ field }: Layer): boolean {
  return field.length === 1;
}

/** Where a key of a layer stands: in the manifest, in a values file, or in an `.argocd-source` file. */
export function placeOf(
  manifest: Tree,
  build: SourceBuild,
  layer: Layer,
  key: Path,
): Pick<Judgement, 'path' | 'source'> {
  const field = layer.field.length ? ['helm', ...layer.field, ...(isInline(layer) ? key : [])] : ['path'];
  const path = [...pathOfSource(manifest, build), ...field];
  const { checkout, overrides } = build;
  if (layer.file) {
    return { path, source: { checkout: layer.file.checkout, file: layer.file.path, line: lineAt(layer.root, key) } };
  }
  // Of an override, only `valuesObject` is merged with what the manifest has.
  const replaced = layer.field[0] === 'valuesObject' ? field : field.slice(0, 2);
  for (const file of [...overrides].reverse()) {
    const [root] = parseNodes(checkout.read(file)) ?? [];
    if (nodeAt(root, ...replaced)) return { path, source: { checkout, file, line: lineAt(root, field) } };
  }
  return { path };
}
