/** Results by key, so that work that many applications share is done once. */
export class Memo<T> {
  private readonly results = new Map<string, T>();

  /** The result for a key, from `compute` the first time. */
  public get(key: unknown[], compute: () => T): T {
    const text = JSON.stringify(key);
    if (!this.results.has(text)) this.results.set(text, compute());
    return this.results.get(text)!;
  }
}
