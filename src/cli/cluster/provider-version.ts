import * as fs from 'node:fs';
import * as path from 'node:path';

const LOCKED = /^provider "[^"]*\/hashicorp\/kubernetes" \{\s*version\s*=\s*"(\d+)\./m;
const REQUIRED_IN_JSON = /"required_providers":[^]*?"kubernetes":\s*\{[^}]*"version":\s*"\D*(\d+)/;
const REQUIRED_IN_HCL = /required_providers \{[^]*?\bkubernetes\s*=\s*\{[^}]*version\s*=\s*"\D*(\d+)/;

/**
 * Terraform and OpenTofu both write the lock file in `init`, and run no other version than the one that it names.
 * Before that, the configuration has the version of the provider's bindings.
 */
const SOURCES: [file: string, major: RegExp][] = [
  ['.terraform.lock.hcl', LOCKED],
  ['cdk.tf.json', REQUIRED_IN_JSON],
  ['cdk.tf', REQUIRED_IN_HCL],
];

/** The major version of the Kubernetes provider in a stack's folder. */
export function kubernetesProviderMajor(stackFolder: string): number {
  for (const [name, major] of SOURCES) {
    const file = path.join(stackFolder, name);
    const found = fs.existsSync(file) ? major.exec(fs.readFileSync(file, 'utf8')) : null;
    if (found) return Number(found[1]);
  }
  return 2;
}
