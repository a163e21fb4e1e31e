// In a GitOps repository, applications name the very repository that holds them. What the user wants checked is then
// the files at hand, and not those on the server.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { repositoryOf } from '../input/folder';
import { folderKey, isClone, LocalFolders } from '../render/fetch/repositories';
import { isFolder } from '../render/files';
import { Session } from '../render/session';

/** The clone that holds a PATH, as the folder for the URL of its remote `origin`. Empty, if there is none. */
export async function ownClone(start: string, { tools }: Session): Promise<LocalFolders> {
  if (!fs.existsSync(start)) return new Map();
  const folder = repositoryOf(fs.realpathSync.native(isFolder(start) ? start : path.dirname(start)));
  if (!isClone(folder)) return new Map();
  const url = await tools.run('git', ['config', '--get', 'remote.origin.url'], { cwd: folder }).catch(() => '');
  // A clone in CI is shallow, and lacks the other branches and the tags.
  const clone = { folder, committed: false, fetchesOthers: true };
  return new Map(spellingsOf(url.trim()).map((one) => [folderKey(one), clone]));
}

/** CI often clones over HTTPS, with a token in the URL, what Argo CD reads over SSH. */
function spellingsOf(url: string): string[] {
  const [, host, name] = /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|[:/])(.+)$/.exec(url) ?? [];
  const others = host ? [`https://${host}/${name}`, `git@${host}:${name}`] : [];
  return url ? [url, url.replace(/^(https?:\/\/)[^@/]+@/, '$1'), ...others] : [];
}
