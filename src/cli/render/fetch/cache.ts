// The cache of fetched commits and charts, and scratch folders that are removed when the program ends.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

export class Cache {
  private readonly scratchFolders = new Set<string>();

  private readonly root = path.resolve(
    process.env.CDKTF_ARGOCD_CACHE ||
      path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'cdktf-argocd'),
  );

  /** The folder for a key, if it has been stored. */
  public find(key: string[]): string | undefined {
    const folder = this.folderFor(key);
    return fs.existsSync(folder) ? folder : undefined;
  }

  /** Moves a finished scratch folder into the cache in one step, so that another run finds all of it or nothing. */
  public store(key: string[], scratch: string): string {
    const folder = this.folderFor(key);
    try {
      fs.renameSync(scratch, folder);
    } catch (error) {
      // Another run has stored the same content.
      if (!fs.existsSync(folder)) throw error;
    }
    return folder;
  }

  /** Runs `use` with an empty folder, and then removes that. */
  public async withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
    fs.mkdirSync(this.root, { recursive: true, mode: 0o700 });
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(this.root, 'scratch-')));
    this.scratchFolders.add(folder);
    try {
      return await use(folder);
    } finally {
      this.remove(folder);
    }
  }

  /** Removes the scratch folders that are still in use. */
  public clean(): void {
    for (const folder of this.scratchFolders) this.remove(folder);
  }

  private remove(folder: string): void {
    fs.rmSync(folder, { recursive: true, force: true });
    this.scratchFolders.delete(folder);
  }

  /** The key is hashed because a URL may hold a password. */
  private folderFor(key: string[]): string {
    return path.join(this.root, createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 32));
  }
}
