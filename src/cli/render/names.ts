// How the output names an object.
import { Entry } from './inventory';

/** The plain parts of an object's label. */
export interface Identity {
  readonly name: string;
  readonly namespace: string;
  readonly stack?: string;
}

export function identityOf({ name, namespace, resource, parent }: Entry): Identity {
  return { name, namespace, stack: resource?.stack ?? (parent && identityOf(parent).stack) };
}

/** People read a label as the `name`. In JSON, the label has a field of its own. */
export function withPlainName<T extends { kind: string; name: string; identity?: Identity }>(result: T): object {
  const { kind, name, identity, ...rest } = result;
  return { kind, name, ...identity, label: name, ...rest };
}

/** Such as `web, from services`. What both labels would say in brackets is said once. */
export function labelWithParent(label: string, parent: string | undefined): string {
  if (!parent) return label;
  const [, name, brackets = '', from] = /^(.*?)( \((?:from (.*)|.*)\))?$/s.exec(label)!;
  if (from && ` ${parent}`.endsWith(` ${from}`)) return `${name}, from ${parent}`;
  return `${label}, from ${brackets && parent.endsWith(brackets) ? parent.slice(0, -brackets.length) : parent}`;
}
