// The Helm values of a source, by the place where each is written.
import { sourcesOf } from '../../../argocd/application';
import { Path, Tree } from '../../../values/value';
import { lineAt, Node, nodeAt } from '../../../yaml/node';
import { parseNodes } from '../../../yaml/values';
import { SourceBuild } from '../../render/application';
import { InputPath } from '../../render/files';
import { Entry } from '../../render/inventory';
import { HelmValues, keyOfParameter } from '../../render/sources/helm-values';
import { Judgement } from '../judge';

/** A document of a values file, the inline values, or a parameter. */
export interface Layer {
  readonly root: Node;
  /** Its place in the source's `helm` block. */
  readonly field: Path;
  readonly file?: InputPath;
  /** Whether it may have been YAML whose anchors are no longer known. */
  readonly hasLostAnchors?: boolean;
}

/** A later layer replaces the values of an earlier one. A file at a URL, or one that cannot be read, gives none. */
export function layersOf(entry: Entry, build: SourceBuild, { files, inline = '', parameters }: HelmValues): Layer[] {
  const layersIn = (text: string, field: Path, file?: InputPath): Layer[] =>
    (parseNodes(text) ?? []).map((root) => ({ root, field, file }));
  return [
    ...files.flatMap(({ file, index }) =>
      typeof file === 'string' ? [] : layersIn(file.checkout.read(file.path), ['valueFiles', index], file),
    ),
    ...(build.source.helm?.valuesObject ? objectLayers(entry, build, inline) : layersIn(inline, ['values'])),
    ...parameters.map((parameter) => ({
      root: keyOfParameter(parameter).reduceRight((inner: Node, name) => ({ line: 1, value: new Map([[name, inner]]) }), {
        line: 1,
        value: parameter.value,
      }),
      field: parameter.field,
    })),
  ];
}

function objectLayers({ manifest, document }: Entry, build: SourceBuild, json: string): Layer[] {
  const field = ['valuesObject'];
  const written = nodeAt(document?.node, ...pathOfSource(manifest, build), 'helm', ...field);
  return written && build.overrides.length === 0
    ? [{ root: written, field }]
    : (parseNodes(json) ?? []).map((root) => ({ root, field, hasLostAnchors: true }));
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
  const field = ['helm', ...layer.field, ...(isInline(layer) ? key : [])];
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
