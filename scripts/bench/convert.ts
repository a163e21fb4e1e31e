export async function benchConvert(_folder: string): Promise<void> {
  throw new Error('not built yet');
}
