// The cache of fetched commits and charts, and scratch folders that are removed when the program ends.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { listFiles } from '../files';

/** Part of every key, so that versions of the program that store entries differently can share the cache. */
const LAYOUT = 2;

/** An entry is a folder with `content`, and with a `listing` of that to show that no file has been lost since. */
export class Cache {
  private readonly scratchFolders = new Set<string>();

  private readonly root = path.resolve(
    process.env.CDKTF_ARGOCD_CACHE ||
      path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'cdktf-argocd'),
  );

  /** The folder for a key, if it has been stored and is still complete. */
  public find(key: string[]): string | undefined {
    const [content, listing] = ['content', 'listing'].map((name) => path.join(this.folderFor(key), name));
    const isComplete =
      [content, listing].every(fs.existsSync) && fs.readFileSync(listing, 'utf8') === listingOf(content);
    return isComplete ? content : undefined;
  }

  /** Moves a finished folder into the cache in one step, so that another run finds all of it or nothing. */
  public store(key: string[], content: string): Promise<string> {
    return this.withScratch(async (scratch) => {
      const [entry, target] = [path.join(scratch, 'entry'), this.folderFor(key)];
      fs.mkdirSync(entry);
      fs.writeFileSync(path.join(entry, 'listing'), listingOf(content));
      fs.renameSync(content, path.join(entry, 'content'));
      try {
        if (fs.existsSync(target) && !this.find(key)) fs.renameSync(target, path.join(scratch, 'damaged'));
        fs.renameSync(entry, target);
      } catch (error) {
        // Another run has stored the same content.
        if (!this.find(key)) throw error;
      }
      return path.join(target, 'content');
    });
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
    return path.join(
      this.root,
      createHash('sha256')
        .update(JSON.stringify([LAYOUT, ...key]))
        .digest('hex')
        .slice(0, 32),
    );
  }
}

/** The name and the size of each file. */
function listingOf(folder: string): string {
  return JSON.stringify(
    listFiles(folder, () => true).map((file) => [path.relative(folder, file), fs.lstatSync(file).size]),
  );
}
