// What Argo CD does with the parameters of a set's rows, for the checks and for rendering alike.
import { Value } from '../../values/value';

/** A name as `normalize` gives it, and as the parameters that end in `Normalized` have it. */
export function normalizeName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/gu, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
}

/** Every number of a row is a float to Go, which prints 1000000 as 1e+06. */
export function needsExponent(value: number): boolean {
  return value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4);
}

/** A parameter that is no list or map, as Go prints it. */
export function asGoText(leaf: Value): string {
  if (typeof leaf !== 'number' || !needsExponent(leaf)) return String(leaf ?? '<nil>');
  return leaf.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
}

/**
 * Whether a label or a parameter, which may be absent, meets an expression of a selector. An unknown operator has no
 * answer.
 */
export function meetsExpression(
  value: Value | undefined,
  operator: Value | undefined,
  values: Value[],
): boolean | undefined {
  const isListed = value !== undefined && values.includes(value);
  switch (operator) {
    case 'In':
      return isListed;
    case 'NotIn':
      return !isListed;
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    default:
      return undefined;
  }
}
