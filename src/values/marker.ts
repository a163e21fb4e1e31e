// A construct library may bring its own copy of this package. `Symbol.for` gives every copy the same symbols.

/** Data that is attached to an object, such as a construct, and that any copy of this package can read. */
export class Marker<T> {
  private readonly symbol: symbol;

  constructor(name: string) {
    this.symbol = Symbol.for(`cdktf-argocd.${name}`);
  }

  public set(target: object, value: T): void {
    (target as Record<symbol, T>)[this.symbol] = value;
  }

  public get(target: unknown): T | undefined {
    return (target as Record<symbol, T> | undefined)?.[this.symbol];
  }
}

/**
 * Makes `instanceof` true for the instances of this class from any copy of the package. Its subclasses are not
 * affected.
 */
export function markClass(type: { readonly prototype: object }, name: string): void {
  const symbol = Symbol.for(`cdktf-argocd.${name}`);
  Object.defineProperty(type.prototype, symbol, { value: true });
  Object.defineProperty(type, Symbol.hasInstance, {
    value(this: typeof type, value: unknown): boolean {
      return this === type
        ? (value as Record<symbol, unknown> | undefined)?.[symbol] === true
        : this.prototype.isPrototypeOf(value as object);
    },
  });
}
