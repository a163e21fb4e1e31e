// The text that the program shows, and compares, in the place of a value that only Terraform can work out.
import { createHash } from 'node:crypto';
import { Value } from './value';

const START = '(known after apply';
const PLAIN_REFERENCE = /^[A-Za-z_][\w.[\]-]*$/;
const WITH_DIGEST = /\(known after apply from #([\da-f]{16})\)/g;

/** Equal only for equal expressions. Only a plain reference is quoted, since a longer one may hold a secret. */
export function unknown(expression?: string): string {
  if (expression === undefined) return `${START})`;
  if (PLAIN_REFERENCE.test(expression)) return `${START} from ${expression})`;
  return `${START} from #${createHash('sha256').update(expression).digest('hex').slice(0, 16)})`;
}

/** Whether all or part of a text is unknown. */
export function isUnknown(value: Value | undefined): boolean {
  return typeof value === 'string' && value.includes(START);
}

/** Whether a text has no known part. */
export function isWhollyUnknown(value: Value | undefined): boolean {
  return isUnknown(value) && /^\([^()]*\)$/.test(value as string);
}

/** Whether a text that is unknown, or partly so, may turn out to be `actual`. */
export function mayBecome(text: string, actual: string): boolean {
  const parts = text.split(/\(known after apply[^()]*\)/);
  if (parts.length === 1) return text === actual;
  let position = parts[0].length;
  for (const part of parts.slice(1, -1)) {
    position = actual.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return actual.startsWith(parts[0]) && actual.slice(position).endsWith(parts.at(-1)!);
}

/** Replaces each digest, from which a weak password could be guessed, with a number. It adds new ones to `numbers`. */
export function numberExpressions(text: string, numbers: Map<string, number>): string {
  return text.replace(WITH_DIGEST, (_, digest: string) => {
    if (!numbers.has(digest)) numbers.set(digest, numbers.size + 1);
    return `${START} from expression ${numbers.get(digest)})`;
  });
}
