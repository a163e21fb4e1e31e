import * as fs from 'node:fs';
import * as path from 'node:path';

/** Terraform and OpenTofu both write this file in `init`, and run no other version than the one that it names. */
const LOCK_FILE = '.terraform.lock.hcl';

const KUBERNETES_VERSION = /^provider "[^"]*\/hashicorp\/kubernetes" \{\s*version\s*=\s*"(\d+)\./m;

/** The major version of the Kubernetes provider in a stack's folder. Before `init`, it is that of cdktf's bindings. */
export function kubernetesProviderMajor(stackFolder: string): number {
  const file = path.join(stackFolder, LOCK_FILE);
  const locked = fs.existsSync(file) ? KUBERNETES_VERSION.exec(fs.readFileSync(file, 'utf8')) : null;
  return locked ? Number(locked[1]) : 2;
}
