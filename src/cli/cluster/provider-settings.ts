// What a provider takes from its block and from the KUBE_* variables. The two providers differ, most of all in which of
// those wins.
import * as os from 'node:os';
import * as path from 'node:path';
import { kubernetesProviderMajor } from './provider-version';
import { ProviderSettings } from '../../values/gate-request';

/** A cluster, a user or a context, with the keys that it has in a kubeconfig. */
export type Entry = Record<string, any>;

/** The kubeconfig files that a provider reads, and what it sets on top of them. */
export interface Connection {
  /** The stack's folder, where the provider runs. There is none if the files are the user's own. */
  readonly folder?: string;
  readonly files: string[];
  readonly contextName?: string;
  readonly clusterName?: string;
  readonly userName?: string;
  readonly cluster: Entry;
  readonly user: Entry;
  /** It serves only a cluster that has no proxy in the files. */
  readonly proxyUrl?: string;
}

const SHARED_VARIABLES = {
  host: 'KUBE_HOST',
  password: 'KUBE_PASSWORD',
  insecure: 'KUBE_INSECURE',
  client_certificate: 'KUBE_CLIENT_CERT_DATA',
  client_key: 'KUBE_CLIENT_KEY_DATA',
  cluster_ca_certificate: 'KUBE_CLUSTER_CA_CERT_DATA',
  config_context: 'KUBE_CTX',
  config_context_auth_info: 'KUBE_CTX_AUTH_INFO',
  config_context_cluster: 'KUBE_CTX_CLUSTER',
  token: 'KUBE_TOKEN',
  proxy_url: 'KUBE_PROXY_URL',
  tls_server_name: 'KUBE_TLS_SERVER_NAME',
};

const isTrue = (value: unknown): boolean => /^(1|t|true)$/i.test(String(value));
const base64 = (text?: string): string | undefined => text && Buffer.from(text).toString('base64');
const withoutEmpty = (entry: Entry): Entry => Object.fromEntries(Object.entries(entry).filter(([, value]) => value));
const execBlock = (config: Entry): Entry | undefined => [config.exec].flat()[0] ?? undefined;

function fromEnvironment(variables: Record<string, string>, env: NodeJS.ProcessEnv): Entry {
  return withoutEmpty(
    Object.fromEntries(Object.entries(variables).map(([attribute, variable]) => [attribute, env[variable]])),
  );
}

/**
 * `kubernetes_manifest` has its own code for this, unlike that of the provider's other resources. Up to version 2 a
 * variable beats the block, and from version 3 the block beats a variable. The block's `config_context_auth_info` is
 * never read. KUBECONFIG and ~/.kube/config play no part.
 */
function kubernetesAttributes(
  { config_context_auth_info: _, ...config }: Entry,
  env: NodeJS.ProcessEnv,
  major: number,
): Entry {
  const variables = {
    ...fromEnvironment({ ...SHARED_VARIABLES, username: 'KUBE_USERNAME', config_path: 'KUBE_CONFIG_PATH' }, env),
    ...(env.KUBE_CONFIG_PATHS && { config_paths: env.KUBE_CONFIG_PATHS.split(path.delimiter) }),
  };
  const attributes: Entry = major >= 3 ? { ...variables, ...config } : { ...config, ...variables };
  return { ...attributes, files: attributes.config_path ? [attributes.config_path] : (attributes.config_paths ?? []) };
}

/**
 * In the kubectl provider the block beats a variable. `config_path` has a default, which hides `config_paths`, and
 * `exec` turns the files off.
 */
function kubectlAttributes(config: Entry, env: NodeJS.ProcessEnv): Entry {
  const attributes: Entry = {
    load_config_file: true,
    config_path: env.KUBE_CONFIG || env.KUBECONFIG || env.KUBE_CONFIG_PATH || '~/.kube/config',
    ...fromEnvironment({ ...SHARED_VARIABLES, username: 'KUBE_USER', load_config_file: 'KUBE_LOAD_CONFIG_FILE' }, env),
    ...config,
  };
  if (execBlock(config) || !isTrue(attributes.load_config_file)) {
    return {
      ...attributes,
      files: [],
      config_context: undefined,
      config_context_auth_info: undefined,
      config_context_cluster: undefined,
    };
  }
  const listed = config.config_paths?.length
    ? config.config_paths
    : (env.KUBE_CONFIG_PATHS?.split(path.delimiter) ?? []);
  return { ...attributes, files: attributes.config_path ? [attributes.config_path] : listed };
}

function execEntry({ api_version: apiVersion, command, args, env }: Entry): Entry {
  return {
    apiVersion,
    command,
    args: args?.map(String),
    env: Object.entries(env ?? {}).map(([name, value]) => ({ name, value: String(value ?? '') })),
    interactiveMode: 'IfAvailable',
  };
}

/** Follows hashicorp/kubernetes 2.38 to 3.2, and alekc/kubectl 2.1 and later. */
export function connectionOf(provider: ProviderSettings, env: NodeJS.ProcessEnv, stackFolder: string): Connection {
  const config = Object.fromEntries(Object.entries(provider.config).filter(([, value]) => value !== null));
  const attributes =
    provider.type === 'kubernetes'
      ? kubernetesAttributes(config, env, kubernetesProviderMajor(stackFolder))
      : kubectlAttributes(config, env);
  const { host, cluster_ca_certificate: authority, client_certificate: certificate } = attributes;
  const insecure = isTrue(attributes.insecure);
  const scheme = authority || certificate || insecure ? 'https' : 'http';
  const exec = execBlock(config);
  return {
    folder: stackFolder,
    files: attributes.files.filter(Boolean).map((file: string) =>
      path.resolve(
        stackFolder,
        file.replace(/^~(?=$|[/\\])/, () => env.HOME || os.homedir()),
      ),
    ),
    contextName: attributes.config_context,
    clusterName: attributes.config_context_cluster,
    userName: attributes.config_context_auth_info,
    cluster: withoutEmpty({
      server: host && (host.includes('://') ? host : `${scheme}://${host}`),
      'certificate-authority-data': base64(authority),
      'insecure-skip-tls-verify': insecure,
      'tls-server-name': attributes.tls_server_name,
    }),
    user: withoutEmpty({
      token: attributes.token,
      username: attributes.username,
      password: attributes.password,
      'client-certificate-data': base64(certificate),
      'client-key-data': base64(attributes.client_key),
      exec: exec && execEntry(exec),
    }),
    proxyUrl: attributes.proxy_url,
  };
}

/** What kubectl itself would use: this context of the user's kubeconfig, or else its current one. */
export function connectionOfContext(contextName: string | undefined, env: NodeJS.ProcessEnv): Connection {
  const files = env.KUBECONFIG?.split(path.delimiter).filter(Boolean) ?? [];
  return {
    files: files.length
      ? files.map((file) => path.resolve(file))
      : [path.join(env.HOME || os.homedir(), '.kube/config')],
    contextName,
    cluster: {},
    user: {},
  };
}
