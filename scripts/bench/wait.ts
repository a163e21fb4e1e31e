export async function benchWait(_folder: string): Promise<void> {
  throw new Error('not built yet');
}
