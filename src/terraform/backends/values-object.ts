// Server-side apply merges a `valuesObject` key by key, and makes a null of a map that loses its last key. To Helm that
// null means "delete the chart's default". Inside a list, such as `sources`, all is replaced at once and nothing is
// lost.
import { isTree, Manifest, Path, Tree, Value, valueAt } from '../../values/value';

const VALUES_OBJECTS = [
  ['spec', 'source', 'helm', 'valuesObject'],
  ['spec', 'template', 'spec', 'source', 'helm', 'valuesObject'],
];

/** Each map of Helm values that server-side apply merges, the `valuesObject` itself included. */
export function valuesObjectMaps(manifest: Manifest): { path: Path; map: Tree }[] {
  const mapsIn = (value: Value | undefined, path: Path): { path: Path; map: Tree }[] =>
    isTree(value)
      ? [{ path, map: value }, ...Object.keys(value).flatMap((key) => mapsIn(value[key], [...path, key]))]
      : [];
  return VALUES_OBJECTS.flatMap((path) => mapsIn(valueAt(manifest, path), path));
}

export function isEmptyMap(map: Tree): boolean {
  return Object.keys(map).length === 0;
}
