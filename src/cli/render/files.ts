// The files of a repository. Its content is not trusted, so no path or link may lead out of it, or into .git with its
// credentials.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { documentsIn } from './data';
import { Value } from '../../values/value';
import { decode } from '../../yaml/files';

const MAX_FILES = 200_000;
const MAX_FILE_MB = 16;

/** A folder with the content of a Git commit or of a chart. Its methods take and give absolute paths. */
export class Checkout {
  public readonly root: string;

  /** `revision` is the commit, the chart's version or the digest. A folder that is no Git repository has none. */
  constructor(
    root: string,
    public readonly revision?: string,
  ) {
    this.root = fs.realpathSync.native(root);
  }

  /** The path that `name` stands for in `folder`. An absolute name starts at the root. The file need not exist. */
  public resolve(folder: string, name: string): string {
    return this.checkInside(path.join(name.startsWith('/') ? this.root : folder, name, '.'), name);
  }

  /** A path relative to the root, with forward slashes. */
  public nameOf(file: string): string {
    return path.relative(this.root, file).replaceAll(path.sep, '/') || '.';
  }

  /** The text of a file. */
  public read(file: string): string {
    const { size } = fs.statSync(this.checkInside(file));
    if (size > MAX_FILE_MB * 2 ** 20) {
      throw new Error(`${this.nameOf(file)} is larger than the limit of ${MAX_FILE_MB} MB`);
    }
    return decode(fs.readFileSync(file)).text;
  }

  /** The first document of a YAML or JSON file. */
  public readYaml(file: string): Value | undefined {
    return documentsIn(this.read(file), this.nameOf(file))[0];
  }

  /** The file itself, or every file below the folder. Links are followed, as Helm and Kustomize follow them. */
  public filesAt(start: string): string[] {
    const files: string[] = [];
    let visited = 0;
    const visit = (file: string): void => {
      if (++visited > MAX_FILES) {
        throw new Error(`${this.nameOf(start)} has more than the limit of ${MAX_FILES.toLocaleString('en')} files`);
      }
      const stats = fs.statSync(this.checkInside(file), { throwIfNoEntry: false });
      if (stats?.isDirectory()) entriesOf(file).forEach(({ name }) => visit(path.join(file, name)));
      else if (stats?.isFile()) files.push(file);
    };
    visit(start);
    return files;
  }

  /** Copies a file or a folder, with files in the place of links. */
  public copy(from: string, to: string): void {
    for (const file of this.filesAt(from)) {
      const target = path.join(to, path.relative(from, file));
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, fs.readFileSync(file));
    }
  }

  private checkInside(file: string, name?: string): string {
    if (!this.isInside(file)) {
      throw new Error(`${JSON.stringify(name ?? this.nameOf(file))} is outside the repository's files`);
    }
    const real = fs.existsSync(file) ? fs.realpathSync.native(file) : file;
    if (real !== file && !this.isInside(real)) {
      throw new Error(`${this.nameOf(file)} is a link that leads out of the repository`);
    }
    return file;
  }

  private isInside(file: string): boolean {
    const [root, inner] = [this.root, file].map((place) => path.join(place, path.sep));
    return inner.startsWith(root) && !inner.slice(root.length).toLowerCase().split(path.sep).includes('.git');
  }
}

/**
 * The files and links in a folder, sorted, and those in each folder below it that `shouldEnter` accepts. No link is
 * followed.
 */
export function listFiles(folder: string, shouldEnter: (folder: string) => boolean): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) return [file];
    return shouldEnter(file) ? listFiles(file, shouldEnter) : [];
  });
}

export function isFolder(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

export function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

function entriesOf(folder: string): fs.Dirent[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== '.git')
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A file or a folder that a tool reads. */
export interface InputPath {
  readonly checkout: Checkout;
  readonly path: string;
}
