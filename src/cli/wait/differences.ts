// How a live spec differs from the one that was declared.
import { isTree, Opaque, Path, Value, valueAt } from '../../values/value';

export interface Difference {
  /** A list index is that of the live object. */
  readonly path: Path;
  /** Whether the declared spec lacks the field. Otherwise the live object has another value there, or none. */
  readonly isAdded: boolean;
}

/** The fields of an application's spec that hold its sources. */
export const SOURCE_FIELDS = ['source', 'sources', 'sourceHydrator'];

/** The fields of an application's spec that decide what runs, and where. */
export const DEPLOYED_FIELDS = ['project', 'destination', ...SOURCE_FIELDS];

/** Declared text of which only some parts are known. Any text may stand between two of them. */
export class PartlyKnownText extends Opaque {
  constructor(private readonly parts: string[]) {
    super();
  }

  public matches(text: string): boolean {
    const [first, last] = [this.parts[0], this.parts.at(-1)!];
    let position = first.length;
    for (const part of this.parts.slice(1, -1)) {
      position = text.indexOf(part, position);
      if (position < 0) return false;
      position += part.length;
    }
    return text.startsWith(first) && text.slice(position).endsWith(last);
  }
}

/** Argo CD drops these values when it rewrites an object. */
const isZero = (value: Value | undefined): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).every(isZero) : !value;

/** Terraform turns text into a number or a boolean, and back, as the CRD's schema asks. */
const isSameScalar = (declared: Value, live: Value | undefined): boolean =>
  live === undefined || live === null
    ? ['', 'false', '0'].includes(String(declared))
    : typeof live !== 'object' && String(declared) === String(live);

/** Each field at or below `path` in which the two values differ. A declared value that is not known matches any. */
export function differences(declared: Value | undefined, live: Value | undefined, path: Path): Difference[] {
  const changedUnless = (isSame: boolean): Difference[] => (isSame ? [] : [{ path, isAdded: false }]);
  if (declared instanceof PartlyKnownText) return changedUnless(declared.matches(String(live ?? '')));
  if (declared instanceof Opaque) return [];
  // Argo CD gives an application without a project the default one.
  if (!declared && live === 'default' && path.join('.') === 'spec.project') return [];

  const nameOf = itemNaming(path);
  if (nameOf) {
    return listDifferences(Array.isArray(declared) ? declared : [], Array.isArray(live) ? live : [], path, nameOf);
  }
  if (isTree(declared) || (declared == null && isTree(live))) {
    const keys = new Set([declared, live].flatMap((value) => (isTree(value) ? Object.keys(value) : [])));
    return [...keys].flatMap((key) => differences(valueAt(declared, [key]), valueAt(live, [key]), [...path, key]));
  }
  if (declared == null) return isZero(live) ? [] : [{ path, isAdded: true }];
  if (!Array.isArray(declared)) return changedUnless(isSameScalar(declared, live));
  const items = live ?? [];
  if (!Array.isArray(items) || items.length !== declared.length) return changedUnless(false);
  return declared.flatMap((item, index) => differences(item, items[index], [...path, index]));
}

/** `argocd app set` and Image Updater edit these lists item by item, so their items are compared by name. */
function itemNaming(path: Path): ((item: Value) => Value | undefined) | undefined {
  if (path.includes('valuesObject')) return undefined;
  const list = path.slice(-2).join('.');
  if (list === 'helm.parameters' || list === 'helm.fileParameters') return (item) => valueAt(item, ['name']);
  if (list === 'kustomize.images') return (item) => (typeof item === 'string' ? imageName(item) : item);
  return undefined;
}

/** The image that an entry such as `web=registry:5000/web:1.0` or `web@sha256:...` replaces. */
function imageName(entry: string): string {
  return entry.split(/[=@]/, 1)[0].replace(/:[^:/]*$/, '');
}

function listDifferences(
  declared: Value[],
  live: Value[],
  path: Path,
  nameOf: (item: Value) => Value | undefined,
): Difference[] {
  if (declared.some((item) => nameOf(item) instanceof Opaque)) return [];
  // Of two items with one name, the last counts.
  const declaredItems = new Map(declared.map((item) => [nameOf(item), item]));
  const liveIndexes = new Map(live.map((item, index) => [nameOf(item), index]));
  const isMissing = [...declaredItems.keys()].some((name) => !liveIndexes.has(name));
  return [
    ...(isMissing ? [{ path, isAdded: false }] : []),
    ...[...liveIndexes].flatMap(([name, index]) =>
      declaredItems.has(name)
        ? differences(declaredItems.get(name), live[index], [...path, index])
        : [{ path: [...path, index], isAdded: true }],
    ),
  ];
}
