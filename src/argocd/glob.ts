// Globs as Argo CD's library, gobwas/glob, reads them. They run as an automaton, so no pattern can make a match
// backtrack.

export type Matcher = (text: string) => boolean;

type Test = (character: string) => boolean;

/** A state with a test takes one character on its way to the next. One without takes none. */
interface State {
  test?: Test;
  readonly next: State[];
}

const SPECIAL = /[*?[{\\]/;

/** The glob's matcher, or nothing if it is malformed. `*` and `?` do not match the separator, and `**` does. */
export function compileGlob(glob: string, separator?: string): Matcher | undefined {
  const special = glob.search(SPECIAL);
  if (special < 0) return (text) => text === glob;
  const prefix = glob.slice(0, special);
  const rest = glob.slice(special);
  if (rest === '**' || (rest === '*' && !separator)) return (text) => text.startsWith(prefix);
  const automaton = build([...rest], separator);
  return automaton && ((text) => text.startsWith(prefix) && accepts(automaton, text.slice(special)));
}

function build(characters: string[], separator: string | undefined): [start: State, end: State] | undefined {
  const start: State = { next: [] };
  const choices: { fork: State; join: State }[] = [];
  let last = start;
  const goTo = (state: State): State => {
    last.next.push(state);
    return (last = state);
  };
  const take = (test: Test): void => {
    goTo({ test, next: [] });
    goTo({ next: [] });
  };
  const inSegment: Test = (character) => character !== separator;

  for (let index = 0; index < characters.length; index++) {
    const character = characters[index];
    if (character === '*') {
      const crosses = characters[index + 1] === '*';
      if (crosses) index++;
      const loop = goTo({ next: [] });
      loop.next.push({ test: crosses ? () => true : inSegment, next: [loop] });
      goTo({ next: [] });
    } else if (character === '?') {
      take(inSegment);
    } else if (character === '[') {
      const range = readRange(characters, index + 1);
      if (!range) return undefined;
      take(range.test);
      index = range.end;
    } else if (character === '{') {
      choices.push({ fork: last, join: { next: [] } });
    } else if (choices.length && character === ',') {
      goTo(choices.at(-1)!.join);
      last = choices.at(-1)!.fork;
    } else if (choices.length && character === '}') {
      goTo(choices.pop()!.join);
    } else {
      const literal = character === '\\' ? characters[++index] : character;
      if (literal !== undefined) take((other) => other === literal);
    }
  }
  // The end of the pattern closes any open brace.
  while (choices.length) goTo(choices.pop()!.join);
  return [start, goTo({ next: [] })];
}

/** Between brackets stands one range or one list, never a mix. */
function readRange(characters: string[], from: number): { test: Test; end: number } | undefined {
  const negated = characters[from] === '!';
  let index = negated ? from + 1 : from;
  if (characters[index + 1] === '-') {
    const [low, high] = [characters[index].codePointAt(0)!, characters[index + 2]?.codePointAt(0) ?? -1];
    if (characters[index + 3] !== ']' || high < low) return undefined;
    return {
      test: (character) => (character.codePointAt(0)! >= low && character.codePointAt(0)! <= high) !== negated,
      end: index + 3,
    };
  }
  const listed = new Set<string>();
  for (; index < characters.length && characters[index] !== ']'; index++) {
    listed.add(characters[characters[index] === '\\' ? ++index : index]);
  }
  return index < characters.length && listed.size
    ? { test: (character) => listed.has(character) !== negated, end: index }
    : undefined;
}

function accepts([start, end]: [State, State], text: string): boolean {
  let states = closure([start]);
  for (const character of text) {
    const reached: State[] = [];
    for (const state of states) if (state.test?.(character)) reached.push(state.next[0]);
    if (reached.length === 0) return false;
    states = closure(reached);
  }
  return states.has(end);
}

function closure(from: State[]): Set<State> {
  const states = new Set(from);
  for (const state of states) if (!state.test) for (const next of state.next) states.add(next);
  return states;
}
