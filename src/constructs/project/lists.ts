import { Tokenization } from 'cdktf';
import { Fault } from '../../values/value';

/** A list of structs whose form in the props is not that in the manifest, so that a token cannot stand for one. */
export function renderEach<T>(list: T[] | undefined, render: (item: T) => unknown): unknown {
  if (list == null) return undefined;
  const refuse = (what: string): Fault =>
    new Fault(`must be ${what} that is known at synth`, 'write it out, with tokens only for the values inside it');
  if (!Array.isArray(list)) return refuse('a list');
  return list.map((item) =>
    typeof item === 'object' && item !== null && !Tokenization.isResolvable(item) ? render(item) : refuse('an object'),
  );
}
