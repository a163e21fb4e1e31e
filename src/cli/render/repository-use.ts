// Finds a `--repo` that nothing uses. With a mistyped URL, both sides of a diff would read the server's files.
import { textAt } from './data';
import { folderKey } from './fetch/repositories';
import { Context } from './session';
import { isTree, Tree, Value } from '../../values/value';
import { Input } from '../input/declared';

const MAX_LISTED = 20;

/** What an inventory knows of its repositories. */
interface User {
  readonly input: Input;
  readonly context: Context;
  readonly urls: ReadonlySet<string>;
}

/** Each source and each Git generator. */
export function withRepository(value: Value | undefined): Tree[] {
  if (typeof value !== 'object' || value === null) return [];
  return isTree(value) && textAt(value, 'repoURL') ? [value] : Object.values(value).flatMap(withRepository);
}

/** The local folders that nothing has read so far, each after the key of its URL. */
export function unusedFolders(users: User[]): [key: string, folder: string][] {
  const repositories = users.map(({ context }) => context.repositories);
  return repositories
    .flatMap(({ local }) => [...local].map(([key, { folder }]): [string, string] => [key, folder]))
    .filter(([key]) => !repositories.some(({ asked }) => asked.has(key)));
}

/**
 * Throws for a folder whose URL no source, generator or chart has. Unless rendering `isComplete`, something that was
 * not reached may use it, so the message is given as a note.
 */
export function checkFoldersUsed(users: User[], isComplete: boolean): string[] {
  const urls = [...new Set(users.flatMap((user) => [...user.urls]))];
  const keys = new Set([...urls.map(folderKey), ...users.flatMap(({ input }) => input.repositories ?? [])]);
  const unused = unusedFolders(users).find(([key]) => !keys.has(key));
  if (!unused) return [];
  const rest = urls.length > MAX_LISTED ? [`and ${urls.length - MAX_LISTED} more`] : [];
  const problem = `no source uses the URL that is given for the folder ${unused[1]}; the URLs in use are:`;
  const message = [problem, ...urls.slice(0, MAX_LISTED), ...rest].join('\n');
  if (isComplete) throw new Error(message);
  return [message];
}
