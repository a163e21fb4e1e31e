// Stand-ins for what Argo CD fills in later. Like a token, each is skipped by every check that asks for a type.
import { isTemplated } from './generators';
import { isTree, mapChildren, Opaque, Value } from '../../values/value';

/** A value that cannot be worked out at synth. `text` is the template that will give it, if there is one. */
export class Unknown extends Opaque {
  constructor(public readonly text?: string) {
    super();
  }
}

/** A parameter that a generator certainly gives, of which only the type is known. */
export class GeneratedParameter extends Opaque {
  constructor(public readonly type: 'text' | 'map' | 'list') {
    super();
  }
}

/** The value with each text that has a placeholder made unknown, and each map that has one in a key. */
export function withoutPlaceholders(value: Value): Value {
  if (isTemplated(value)) return new Unknown(value as string);
  return isTree(value) && Object.keys(value).some(isTemplated)
    ? new Unknown()
    : mapChildren(value, withoutPlaceholders);
}
