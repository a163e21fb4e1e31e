import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

/** Waits for its standard input to close, which the system does when this process ends in any way. */
const CLEANER = 'read -r _; rm -rf -- "$0"';

/** Writes a file that only this user can read, and that is removed when this process ends. Gives its path. */
export function writePrivateFile(name: string, content: string): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-'));
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  // An interrupted Terraform ends its provisioners with SIGKILL, after which no handler runs. Windows has no sh, and
  // only the handler.
  spawn('/bin/sh', ['-c', CLEANER, folder], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
    .on('error', () => {})
    .unref();
  const file = path.join(folder, name);
  fs.writeFileSync(file, content, { mode: 0o600 });
  return file;
}
