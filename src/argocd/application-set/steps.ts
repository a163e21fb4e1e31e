// Synth cannot await, and the preview must. Code that serves both is a generator function, with `yield* resultOf(x)`
// where it would have `await x`.

export type Steps<T> = Generator<unknown, T, unknown>;

export function* resultOf<T>(work: T | Promise<T>): Steps<T> {
  return (yield work) as T;
}

/** Runs steps that yield no promise. */
export function runSync<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

export async function runAsync<T>(steps: Steps<T>): Promise<T> {
  let step = steps.next();
  while (!step.done) step = steps.next(await step.value);
  return step.value;
}
