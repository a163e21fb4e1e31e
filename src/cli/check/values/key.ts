// The keys of Helm values that a chart knows, as a tree.

/** Stands for every name, as in a loop over a map. */
export const ANY = Symbol('any name');

export type Name = string | typeof ANY;

export class Key {
  public readonly children = new Map<Name, Key>();
  /** Other trees that describe this key too: a sub-chart's, or a part of a schema. */
  public readonly links: Key[] = [];
  /** Whether it stands for all the values of a chart or a sub-chart. */
  public isChart = false;
  public isInDefaults = false;
  /** Whether a template or Helm itself looks it up. */
  public isRead = false;
  /** Whether it is used as a whole, so that any key below it may matter. */
  public isFreeForm = false;

  /** The child of this name, which is added if it is missing. */
  public child(name: Name): Key {
    if (!this.children.has(name)) this.children.set(name, new Key());
    return this.children.get(name)!;
  }

  /** The key at a path, which is marked as read, like those on the way. */
  public read(...path: Name[]): Key {
    this.isRead = true;
    return path.length ? this.child(path[0]).read(...path.slice(1)) : this;
  }
}

/** The keys, and all that they link to. */
export function withLinks(keys: Key[]): Key[] {
  const all = new Set(keys);
  for (const key of all) key.links.forEach((link) => all.add(link));
  return [...all];
}

/** All that describes one child of a map, given all that describes the map. It is empty for an unknown name. */
export function keysBelow(keys: Key[], name: string): Key[] {
  return withLinks(keys.flatMap(({ children }) => [children.get(name) ?? [], children.get(ANY) ?? []].flat()));
}

/** Whether any name may stand in a map. That is also so if no name in it is known, as with a default of `{}`. */
export function takesAnyName(keys: Key[]): boolean {
  return keys.some(({ isFreeForm }) => isFreeForm) || keys.every(({ children }) => children.size === 0);
}
