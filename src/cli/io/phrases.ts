// Counts and lists in sentences, for every command.

const MAX_NAMED = 5;

/** Such as `a, b, c, d, e and 2 more`. */
export function someOf(names: string[]): string {
  const rest = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.slice(0, MAX_NAMED).join(', ') + rest;
}

/** Such as `1 error` or `2 errors`. */
export function counted(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
