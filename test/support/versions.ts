// Other versions of the Kubernetes provider and of Node.js than the ones that the tests take by default.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { condaInstall, MIRROR, REGISTRIES, TOOLS } from './programs';

/** What cdktf's bindings ask for. */
export const PROVIDER_2 = '2.38.0';
export const PROVIDER_3 = '3.1.0';

/** The cdktn CLI does not run on Node.js 20. */
export const NEWER_NODE = '24';

/** The versions that TEST_KUBERNETES_PROVIDER names. A workspace goes on to the next after each apply. */
export const SELECTED_PROVIDERS = process.env.TEST_KUBERNETES_PROVIDER?.split(',').filter(Boolean) ?? [];

/** One prefix holds one version of a package, so each gets its own. */
const prefixOf = (name: string, version: string) => path.join(TOOLS, `${name}-${version}`);

const inMirror = (registry: string, version: string) => path.join(MIRROR, registry, 'hashicorp/kubernetes', version);

export const hasProvider = (version: string) =>
  REGISTRIES.every((registry) => fs.existsSync(inMirror(registry, version)));

/** Adds version 3 and the selected versions to the provider mirror, if it can. */
export function installProviders() {
  if (!fs.existsSync(MIRROR)) return;
  for (const version of [PROVIDER_3, ...SELECTED_PROVIDERS]) {
    if (hasProvider(version)) continue;
    const prefix = prefixOf('terraform-provider-kubernetes', version);
    const folder = path.join(prefix, 'plugins/registry.terraform.io/hashicorp/kubernetes', version);
    if (!fs.existsSync(folder)) condaInstall(prefix, [`terraform-provider-kubernetes=${version}`]);
    if (!fs.existsSync(folder)) continue;
    for (const registry of REGISTRIES.filter((name) => !fs.existsSync(inMirror(name, version)))) {
      const draft = fs.mkdtempSync(`${MIRROR}-`);
      fs.cpSync(folder, draft, { recursive: true, dereference: true });
      fs.renameSync(draft, inMirror(registry, version));
    }
  }
}

/** Makes Terraform take this version in a stack's folder, whatever the stack asks for. A synth keeps the file. */
export function requireProvider(stackFolder: string, version: string) {
  const terraform = { required_providers: { kubernetes: { source: 'hashicorp/kubernetes', version } } };
  fs.mkdirSync(stackFolder, { recursive: true });
  fs.writeFileSync(path.join(stackFolder, 'provider_override.tf.json'), JSON.stringify({ terraform }));
}

/** The folder with `node` and `npm` of a major version. */
export function nodeFolder(major: string) {
  const isRunning = process.versions.node.split('.')[0] === major;
  return isRunning ? path.dirname(process.execPath) : path.join(prefixOf('nodejs', major), 'bin');
}

/** Installs the versions of Node.js that the tests of the packages need, if it can. */
export function installNode() {
  for (const major of [NEWER_NODE, process.env.TEST_NODE]) {
    if (major && !fs.existsSync(nodeFolder(major))) condaInstall(prefixOf('nodejs', major), [`nodejs=${major}`]);
  }
}
