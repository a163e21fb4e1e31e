// Finds the files below a path, and turns their bytes into text.
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { attempt, ReadError } from './read-error';
import { INCLUDE_RULES } from './rules';
import { Finding } from '../findings/finding';

export const MAX_BYTES = 16 * 1024 * 1024;

/** The files that `kubectl apply -f` reads in a folder, and Kustomize's file without an extension. */
const YAML_FILE = /\.(ya?ml|json)$|^Kustomization$/i;
const IGNORED = /^\.|^node_modules$|^cdktf\.out$/;

export interface Input {
  readonly text: string;
  /** Whether invalid UTF-8 was replaced by U+FFFD. That is an error in a value, but kubectl allows it in a comment. */
  readonly hasInvalidUtf8: boolean;
}

/**
 * The file at `root`, or the files in that folder, sorted by name at each level. A file that several links lead to is
 * listed once.
 */
export function findFiles(root: string, recurse: boolean): { files: string[]; findings: Finding[] } {
  const files: string[] = [];
  const findings: Finding[] = [];
  const seen = new Set<string>();

  function tryVisit(file: string, top: boolean): void {
    const error = attempt(() => visit(file, top));
    if (error instanceof ReadError) findings.push(error.toFinding(file));
  }

  function visit(file: string, top: boolean): void {
    const name = path.basename(file);
    const wanted = top || YAML_FILE.test(name);
    // A broken link with no extension may have led to a folder.
    if (!wanted && path.extname(name) && !fs.existsSync(file)) return;
    const stats = access(file, () => fs.statSync(file));
    if (stats.isDirectory() ? !(top || recurse) : !wanted) return;
    const real = access(file, () => fs.realpathSync.native(file));
    if (seen.has(real)) return;
    seen.add(real);

    if (stats.isFile()) {
      files.push(file);
    } else if (stats.isDirectory()) {
      for (const entry of access(file, () => fs.readdirSync(file)).sort()) {
        if (!IGNORED.test(entry)) tryVisit(path.join(file, entry), false);
      }
    } else {
      throw new ReadError(
        INCLUDE_RULES.unreadable,
        'this is neither a file nor a folder',
        'save its content to a file',
      );
    }
  }

  tryVisit(root, true);
  return { files, findings };
}

export function readFile(file: string): Input {
  checkSize(access(file, () => fs.statSync(file)).size);
  return decode(access(file, () => fs.readFileSync(file)));
}

/** Like kubectl, this reads UTF-16 if it starts with a byte-order mark, and otherwise UTF-8. */
export function decode(bytes: Buffer): Input {
  checkSize(bytes.length);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return { text: new TextDecoder(encoding).decode(bytes), hasInvalidUtf8: !encoding && !isUtf8(bytes) };
}

export function fromText(text: string): Input {
  checkSize(Buffer.byteLength(text));
  return { text, hasInvalidUtf8: false };
}

export function checkSize(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  const problem = `the input has ${bytes.toLocaleString('en')} bytes, more than the limit of 16 MB`;
  throw new ReadError(INCLUDE_RULES.limit, problem, 'split it into several files in one folder');
}

function access<T>(file: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') {
      throw new ReadError(INCLUDE_RULES.unreadable, `this cannot be read (${code})`, 'check its permissions and links');
    }
    const fix = /[*?]|^~|^\w+:\/\//.test(file)
      ? 'name one local file or folder, with no pattern, "~" or URL'
      : `correct the path${path.isAbsolute(file) ? '' : `, which is taken from ${process.cwd()}`}`;
    throw new ReadError(INCLUDE_RULES.unreadable, 'there is no such file or folder', fix);
  }
}
