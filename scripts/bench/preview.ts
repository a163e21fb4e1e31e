export async function benchPreview(_folder: string): Promise<void> {
  throw new Error('not built yet');
}
