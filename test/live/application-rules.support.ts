/** The messages of an application's conditions that are errors. */
export const errorsOf = ({ status }: any): string[] =>
  (status?.conditions ?? []).filter(({ type }: any) => type.endsWith('Error')).map(({ message }: any) => message);

/** Starts a task when it is first asked for, so that one test can start those of all the others. */
export function lazily<T>(start: () => T) {
  let result: T | undefined;
  return () => (result ??= start());
}
