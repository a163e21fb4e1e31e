import { Call, Opaque, Tree, Value } from './value';

/** The bytes of a value's keys and text, and one for each other value. As JSON it is no smaller. */
export function sizeOf(value: Value | undefined): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (typeof value !== 'object' || value === null) return 1;
  if (value instanceof Opaque) return value instanceof Call ? sizeOf([...value.args]) : 1;
  let size = 1;
  for (const key of Object.keys(value)) size += (Array.isArray(value) ? 0 : key.length) + sizeOf((value as Tree)[key]);
  return size;
}
