// The manifest that a construct's props give, and the changes that its add methods make afterwards.
import { Override } from './overrides';
import { capture } from '../values/capture';
import { append } from '../values/lists';
import { concat, evaluate, merge } from '../values/operations';
import { PathError, setValue } from '../values/pointer';
import { Call, Fault, isSameScalar, isTree, Manifest, Path, put, Tree, Value, valueAt } from '../values/value';

type MapField = 'labels' | 'annotations';

export class Draft {
  /** It shares nothing with the user's objects, so the methods below change it in place. */
  public readonly manifest: Manifest;
  public readonly overrides: Override[] = [];
  /** The Helm values that were added, by the index of their source. */
  public readonly valueLayers = new Map<number, Value[]>();
  /** Whether a token was in any input. */
  public hasTokens = false;
  /** The labels and annotations that still have their default, as `field key`. */
  private readonly defaultKeys = new Set<string>();

  constructor({
    metadata,
    ...fields
  }: {
    readonly metadata: Record<string, unknown>;
    readonly [field: string]: unknown;
  }) {
    this.manifest = Object.assign(this.captureEach(fields), { metadata: this.captureEach(metadata) }) as Manifest;
  }

  /** The value at a path, before overrides. */
  public get(path: Path): Value | undefined {
    return valueAt(this.manifest, path);
  }

  /** Replaces the value at a path with the user's input, or removes it. */
  public set(path: Path, input: unknown): void {
    try {
      setValue(this.manifest, path, input === undefined ? undefined : this.capture(input));
    } catch (error) {
      if (!(error instanceof PathError)) throw error;
      this.set(
        path.slice(0, -1),
        new Fault(`cannot be added to, since ${error.message}`, 'give all of it in the props'),
      );
    }
  }

  /** Adds items to the end of the list at a path. */
  public append(path: Path, input: unknown): void {
    const [list, items] = [lastPart(this.get(path), 'concat'), this.capture(input)];
    if (Array.isArray(list) && Array.isArray(items)) list.push(...items);
    else this.set(path, concat(this.get(path), items));
  }

  /** Sets keys of the map at a path, whatever values they have. */
  public assign(path: Path, input: unknown): void {
    const [map, added] = [lastPart(this.get(path), 'merge'), this.capture(input)];
    for (const key of isTree(added) ? Object.keys(added) : []) this.defaultKeys.delete(`${path[1]} ${key}`);
    if (isTree(map) && isTree(added)) for (const key of Object.keys(added)) put(map, key, added[key]);
    else this.set(path, map == null ? added : evaluate(merge(this.get(path), added)));
  }

  /** The value of one key of the map at a path, also where the map holds tokens. */
  public entry(path: Path, key: string): Value | undefined {
    return entryIn(this.get(path), capture(key));
  }

  /** Adds labels or annotations that `addMetadata` may set again. */
  public addDefaults(field: MapField, defaults: Record<string, string>): void {
    this.assign(['metadata', field], defaults);
    for (const key of Object.keys(defaults)) this.defaultKeys.add(`${field} ${key}`);
  }

  /** Adds labels or annotations. A key that has another value already, other than its default, is a fault. */
  public addMetadata(field: MapField, input: unknown): void {
    const added = this.capture(input);
    for (const key of isTree(added) ? Object.keys(added) : []) {
      const before = this.entry(['metadata', field], key);
      if (this.defaultKeys.has(`${field} ${key}`) || before == null || isSameScalar(before, valueAt(added, [key]))) {
        continue;
      }
      put(
        added as Tree,
        key,
        new Fault('is set twice, to different values', 'set it once, or change it with addOverride'),
      );
    }
    this.assign(['metadata', field], added);
  }

  public addValueLayer(sourceIndex: number, input: unknown): void {
    append(this.valueLayers, sourceIndex, this.capture(input));
  }

  public addOverride(pointer: string, input: unknown): void {
    this.overrides.push({ pointer, value: this.capture(input ?? null) });
  }

  private capture(input: unknown): Value {
    return capture(input, (token) => {
      this.hasTokens = true;
      return token;
    });
  }

  /** Captures each field alone, so that one that is too large or too deep leaves the rest readable. */
  private captureEach(fields: Record<string, unknown>): Tree {
    const result: Tree = {};
    for (const key of Object.keys(fields)) if (fields[key] !== undefined) put(result, key, this.capture(fields[key]));
    return result;
  }
}

/** Where more can be added to a list or a map that is joined from tokens and literal parts. */
function lastPart(value: Value | undefined, operation: 'concat' | 'merge'): Value | undefined {
  return value instanceof Call && value.operation === operation ? value.args.at(-1) : value;
}

function entryIn(map: Value | undefined, key: Value): Value | undefined {
  if (!(map instanceof Call)) return typeof key === 'string' && isTree(map) ? valueAt(map, [key]) : undefined;
  if (map.operation === 'object') return isSameScalar(map.args[0], key) ? map.args[1] : undefined;
  return map.args.reduce<Value | undefined>((found, part) => entryIn(part, key) ?? found, undefined);
}
