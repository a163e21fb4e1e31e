// Finds the real programs that the cluster tests run: on PATH, or installed from conda-forge into .tools/.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';

export const ROOT = path.resolve(__dirname, '../..');
export const TOOLS = path.join(ROOT, '.tools');
const PREFIX = path.join(TOOLS, 'conda');
export const MIRROR = path.join(TOOLS, 'providers');
export const REGISTRIES = ['registry.terraform.io', 'registry.opentofu.org'];

const PACKAGES = {
  etcd: 'etcd=3.4.16',
  'kube-apiserver': 'kubernetes-server=1.34.3',
  kubectl: 'kubernetes-client=1.34.3',
  terraform: 'terraform=1.15.5',
  tofu: 'opentofu=1.11.5',
  helm: 'kubernetes-helm=4.2.0',
  kustomize: 'kustomize=5.8.1',
};
/** Only Argo CD needs these. */
const LIVE_PACKAGES = { 'kube-controller-manager': 'kubernetes-server=1.34.3', 'redis-server': 'redis-server=8.8.0' };
const PROVIDERS = {
  'hashicorp/kubernetes': 'terraform-provider-kubernetes=2.38.0',
  'alekc/kubectl': 'terraform-provider-kubectl=2.1.3',
  // The version that @cdktf/provider-helm pins.
  'hashicorp/helm': 'terraform-provider-helm=3.1.1',
};

/** PATH with the installed programs after the machine's own. */
export const PATH = [process.env.PATH, path.join(PREFIX, 'bin')].join(path.delimiter);

export function which(program: string) {
  return PATH.split(path.delimiter)
    .map((folder) => path.join(folder, program))
    .find((file) => fs.existsSync(file));
}

/** conda-forge files every provider under hashicorp/, in the prefix that it was installed into. */
function providerFolder(source: string) {
  const prefixes = [PREFIX, ...PATH.split(path.delimiter).map((folder) => path.dirname(folder))];
  const folders = prefixes.map((prefix) =>
    path.join(prefix, 'plugins/registry.terraform.io/hashicorp', path.basename(source)),
  );
  return folders.find((folder) => fs.existsSync(folder));
}

/** Argo CD's one program. conda-forge does not have it, so it is never installed. */
export function argocdProgram() {
  const named = process.env.ARGOCD_BIN;
  if (named && !fs.existsSync(named)) {
    throw new Error(`ARGOCD_BIN is ${JSON.stringify(named)}, and there is no such file`);
  }
  return named ? path.resolve(named) : which('argocd');
}

function missing(live: boolean) {
  return [
    ...Object.entries({ ...PACKAGES, ...(live && LIVE_PACKAGES) }).filter(([program]) => !which(program)),
    ...Object.entries(PROVIDERS).filter(([source]) => !providerFolder(source)),
  ];
}

/** Why the cluster tests cannot run, if they cannot. */
export function obstacle(live = false) {
  const names = missing(live).map(([name]) => name);
  return names.length
    ? `${names.join(', ')} not found on PATH, and no micromamba, mamba or conda has installed them`
    : undefined;
}

/** Why a real Argo CD cannot run, if it cannot. */
export function liveObstacle() {
  return argocdProgram()
    ? obstacle(true)
    : 'there is no argocd on PATH or in ARGOCD_BIN; get one from https://github.com/argoproj/argo-cd/releases';
}

/** Installs packages of conda-forge into a prefix, if there is a program to do it. */
export function condaInstall(prefix: string, packages: string[]) {
  const installer = ['micromamba', 'mamba', 'conda'].map(which).find(Boolean);
  if (!installer || packages.length === 0) return;
  console.log(`\nInstalling ${packages.join(' ')} into .tools/`);
  const verb = fs.existsSync(path.join(prefix, 'conda-meta')) ? 'install' : 'create';
  const flags = ['--quiet', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  spawnSync(installer, [verb, ...flags, ...packages], { stdio: 'inherit' });
}

/** Installs what is missing, if it can, and makes the offline provider mirror. */
export function installPrograms() {
  condaInstall(PREFIX, [...new Set(missing(Boolean(argocdProgram())).map(([, spec]) => spec))]);
  if (obstacle()) return;

  // OpenTofu does not follow links in a mirror, so these are copies.
  for (const registry of REGISTRIES) {
    for (const source of Object.keys(PROVIDERS)) {
      const folder = path.join(MIRROR, registry, source);
      if (fs.existsSync(folder)) continue;
      fs.mkdirSync(path.dirname(folder), { recursive: true });
      const draft = fs.mkdtempSync(`${MIRROR}-`);
      fs.cpSync(providerFolder(source)!, draft, { recursive: true, dereference: true });
      fs.renameSync(draft, folder);
    }
  }
}

/** The environment for Terraform, cdktf, kubectl and Helm: offline, and with no way to the user's own clusters. */
export function isolatedEnv(home: string) {
  const config = path.join(home, 'terraformrc');
  fs.writeFileSync(
    config,
    `provider_installation {\n  filesystem_mirror {\n    path = ${JSON.stringify(MIRROR)}\n  }\n}\n`,
  );
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(KUBE|TF_|TERRAFORM_|HELM_|XDG_|SYNTH_|CDKTF_|ARGOCD_|GIT_)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH,
    HOME: home,
    KUBECONFIG: path.join(home, 'kubeconfig'),
    TF_CLI_CONFIG_FILE: config,
    TF_IN_AUTOMATION: '1',
    CHECKPOINT_DISABLE: '1',
    CDKTF_SKIP_PROVIDER_LOCK: 'true',
    DISABLE_VERSION_CHECK: 'true',
    npm_config_update_notifier: 'false',
    // The providers spend much of their time collecting garbage, and the other core has a suite of its own.
    GOGC: '400',
    GOMAXPROCS: '1',
    // Making certificates for the socket to each provider is a tenth of a plan.
    TF_DISABLE_PLUGIN_TLS: '1',
  } as NodeJS.ProcessEnv;
}
