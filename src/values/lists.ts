/** Adds an item to the list of a key, and starts that list if there is none. */
export function append<K, T>(lists: Map<K, T[]>, key: K, item: T): void {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key)!.push(item);
}
