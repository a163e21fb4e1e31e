export { Memo } from './memo';

/** Runs `task` on each item, with at most `limit` under way at a time. The results are in the order of the items. */
export async function mapInParallel<T, R>(items: T[], limit: number, task: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  await Promise.all(
    Array.from({ length: Math.min(limit, items.length) }, async () => {
      for (const [index, item] of queue) results[index] = await task(item);
    }),
  );
  return results;
}
