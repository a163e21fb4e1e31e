import { Tokenization } from 'cdktf';
import { Fault } from '../../values/value';

/** Renders each item of a list. A token cannot stand for an item, since the props differ from the manifest's fields. */
export function renderEach<T>(list: T[] | undefined, render: (item: T) => unknown): unknown {
  if (list == null) return undefined;
  const refuse = (what: string): Fault =>
    new Fault(`must be ${what} that is known at synth`, 'write it out, with tokens only for the values inside it');
  if (!Array.isArray(list)) return refuse('a list');
  return list.map((item) =>
    typeof item === 'object' && item !== null && !Tokenization.isResolvable(item) ? render(item) : refuse('an object'),
  );
}
