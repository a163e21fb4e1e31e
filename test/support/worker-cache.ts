import { runInThisContext } from 'node:vm';

// Jest gives each test file globals of its own. These are the globals of the process.
const entries: Map<string, string> = runInThisContext('globalThis.testWorkerCache ??= new Map()');

/** Plain data that the test files of one jest worker hand on to each other. Each `get` gives a new copy. */
export const workerCache = {
  has: (key: string) => entries.has(key),
  get: (key: string) => JSON.parse(entries.get(key)!),
  set: (key: string, value: unknown) => entries.set(key, JSON.stringify(value)),
};
