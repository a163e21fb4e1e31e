// Which files of a folder are this program's to change and to remove. Several programs may write to one folder, so the
// second line of each file names its owner.
import * as fs from 'node:fs';
import { IConstruct } from 'constructs';

/** Every file of the library's starts with this line. Users have it in Git, so it must never change. */
const HEADER = '# Written by cdktf-argocd. Change the code, not this file.';
const OWNER_PREFIX = '# Owner: ';

/** A `.yaml` entry of a folder. */
export interface FoundFile {
  readonly name: string;
  /** Set if the library has written it. */
  readonly text?: string;
  /** Missing also in a file from a release that wrote no owner. */
  readonly owner?: string;
}

/**
 * The construct's path and the name of the project in the working directory. Both are in Git, and so the same on every
 * machine. It is encoded as a URL is, so that no character of an id can end the comment.
 */
export function ownerOf(construct: IConstruct): string {
  const project = jsonField('package.json', 'name') ?? jsonField('cdktf.json', 'projectId');
  return encodeURI(construct.node.path) + (project ? ` in ${encodeURI(project)}` : '');
}

/** The lines that each of an owner's files starts with. */
export function headerFor(owner: string): string {
  return `${HEADER}\n${OWNER_PREFIX}${owner}\n`;
}

export function foundFile(name: string, text: string): FoundFile {
  if (!text.startsWith(HEADER)) return { name };
  const secondLine = text.split('\n', 2)[1] ?? '';
  const owner = secondLine.startsWith(OWNER_PREFIX) ? secondLine.slice(OWNER_PREFIX.length).trim() : undefined;
  return { name, text, owner };
}

/**
 * The library's files that have this owner or none. Another owner's count too if `names` has every one of them: that is
 * this program before a rename, and to take them over removes nothing.
 */
export function ownFiles(found: FoundFile[], owner: string, names: Set<string>): FoundFile[] {
  const written = found.filter(({ text }) => text !== undefined);
  const otherPrograms = new Set(written.filter(({ name }) => !names.has(name)).map((file) => file.owner));
  return written.filter((file) => file.owner === undefined || file.owner === owner || !otherPrograms.has(file.owner));
}

function jsonField(file: string, field: string): string | undefined {
  if (!fs.existsSync(file)) return undefined;
  try {
    // TextDecoder drops a byte order mark.
    const value: unknown = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)))[field];
    return typeof value === 'string' ? value : undefined;
  } catch (error) {
    throw new Error(`cannot read the project's name from ${file}: ${(error as Error).message}`);
  }
}
