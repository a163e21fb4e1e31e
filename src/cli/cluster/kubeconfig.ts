// Combines a provider's kubeconfig files and its own settings by the rules of client-go, which both providers use.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { Connection, Entry } from './provider-settings';

/** The one cluster and the one user that a provider ends up with. */
export interface Access {
  readonly cluster: Entry;
  readonly user: Entry;
  /** Flags that select the same from the user's own file, if the provider adds nothing to that. */
  readonly flags?: string[];
  /** The context that they come from, if any. */
  readonly contextName?: string;
  /** Where a credential plugin runs. */
  readonly folder?: string;
}

interface Kubeconfig {
  readonly folder: string;
  readonly content: Entry;
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const PATH_KEYS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

/** How messages name the files. */
function nameOf({ folder }: Connection): string {
  return folder ? "the provider's kubeconfig" : 'the kubeconfig';
}

function load(file: string, connection: Connection): Kubeconfig {
  const text = fs.readFileSync(file, 'utf8');
  try {
    return {
      folder: path.dirname(file),
      content: parse(text, { uniqueKeys: false, merge: true, logLevel: 'error' }) ?? {},
    };
  } catch {
    // The parser's own message would quote lines, which can hold a token.
    throw new Error(`${nameOf(connection)} ${file} is not valid YAML`);
  }
}

/**
 * The entry with absolute paths, so that it means the same in a file elsewhere. A bare command is looked up on PATH.
 */
function withAbsolutePaths(entry: Entry, folder: string): Entry {
  const result = { ...entry };
  for (const key of PATH_KEYS) if (entry[key]) result[key] = path.resolve(folder, entry[key]);
  if (/[/\\]/.test(entry.exec?.command ?? '')) {
    result.exec = { ...entry.exec, command: path.resolve(folder, entry.exec.command) };
  }
  return result;
}

/** The first file that has the name wins. */
function find(files: Kubeconfig[], type: 'context' | 'cluster' | 'user', name: string): Entry | undefined {
  for (const { folder, content } of files) {
    const found = content[`${type}s`]?.find((item: Entry) => String(item.name) === name);
    if (found) return withAbsolutePaths(found[type] ?? {}, folder);
  }
  return undefined;
}

function mergeCluster(base: Entry, { cluster: own, proxyUrl }: Connection): Entry {
  const replacesTrust = own['certificate-authority-data'] || own['insecure-skip-tls-verify'];
  return {
    ...base,
    'proxy-url': base['proxy-url'] || proxyUrl || undefined,
    ...(replacesTrust && {
      'certificate-authority': undefined,
      'certificate-authority-data': undefined,
      'insecure-skip-tls-verify': undefined,
    }),
    ...(own.server && { 'tls-server-name': undefined }),
    ...own,
  };
}

function mergeUser(base: Entry, { user: own, folder = process.cwd() }: Connection): Entry {
  return {
    ...base,
    ...(own['client-certificate-data'] && { 'client-certificate': undefined }),
    ...(own['client-key-data'] && { 'client-key': undefined }),
    ...withAbsolutePaths(own, folder),
  };
}

/** With no cluster named, a provider that runs in a Pod uses the Pod's service account. */
function inClusterAccess(
  { user, folder }: Connection,
  { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port }: NodeJS.ProcessEnv,
): Access {
  if (!host || !port) {
    throw new Error(
      folder
        ? 'the provider names no cluster; give it a config_path or a host'
        : 'the kubeconfig has no current context; pass --context',
    );
  }
  return {
    cluster: {
      server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
      'certificate-authority': `${SERVICE_ACCOUNT}/ca.crt`,
    },
    user: user.token ? { token: user.token } : { tokenFile: `${SERVICE_ACCOUNT}/token` },
  };
}

/** Throws where the provider would reach no cluster, since kubectl would then try its own defaults. */
export function accessOf(connection: Connection, env: NodeJS.ProcessEnv): Access {
  const present = connection.files.filter((file) => fs.existsSync(file));
  // kubectl needs no file in a Pod.
  const isInPod = !connection.folder && env.KUBERNETES_SERVICE_HOST;
  if (connection.files.length === 1 && present.length === 0 && !isInPod) {
    throw new Error(`${nameOf(connection)} ${connection.files[0]} does not exist`);
  }
  const files = present.map((file) => load(file, connection));
  const lookUp = (
    type: 'context' | 'cluster' | 'user',
    chosen: string | undefined,
    usual: unknown,
  ): [string, Entry] => {
    const name = String(chosen || (usual ?? ''));
    const entry = find(files, type, name);
    if (chosen && !entry) throw new Error(`${nameOf(connection)} has no ${type} ${JSON.stringify(chosen)}`);
    return [name, entry ?? {}];
  };
  const [contextName, context] = lookUp(
    'context',
    connection.contextName,
    files.map(({ content }) => content['current-context']).find(Boolean),
  );
  const [clusterName, baseCluster] = lookUp('cluster', connection.clusterName, context.cluster);
  const [userName, baseUser] = lookUp('user', connection.userName, context.user);

  const cluster = mergeCluster(baseCluster, connection);
  if (!cluster.server) return inClusterAccess(connection, env);
  const isFileAlone =
    files.length === 1 &&
    !connection.proxyUrl &&
    Object.keys({ ...connection.cluster, ...connection.user }).length === 0;
  const flags = [
    `--kubeconfig=${present[0]}`,
    `--context=${contextName}`,
    `--cluster=${clusterName}`,
    `--user=${userName}`,
  ];
  const { folder } = connection;
  return {
    cluster,
    user: mergeUser(baseUser, connection),
    flags: isFileAlone ? flags : undefined,
    contextName,
    folder,
  };
}

/** A kubeconfig with nothing but this cluster and this user. */
export function formatKubeconfig({ cluster, user }: Access): string {
  const name = 'provider';
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  });
}
