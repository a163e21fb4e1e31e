// The Secret of a cluster, and the JSON in its key `config`.
import { checkKeys, ValueFormat, isLiteral, keyFinding, Keys, literalSecret } from './keys';
import { SECRET_RULES } from './rules';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { readConfig } from '../../argocd/cluster-config';
import { namespacesOf, normalServer } from '../../argocd/secret-values';
import { Finding, Rule } from '../../findings/finding';
import { isTree, Opaque, Path, Tree, Value, valueAt } from '../../values/value';
import { isValidNamespace, NAMESPACE_PROBLEM } from '../metadata';
import { Subject } from '../rule';

const format = (what: string, fits: (value: Value) => boolean, fix = 'give one'): ValueFormat => ({
  problem: `must be ${what}`,
  fix,
  fits,
});
const isText = (value: Value): boolean => typeof value === 'string' || value instanceof Opaque;

const TEXT = format('a string', isText);
const BOOLEAN = format('a boolean', (value) => typeof value === 'boolean');
const STRUCT = format('an object', isTree);
const BASE64 = format('PEM in base64', isBase64, 'encode PEM text with Fn.base64encode');
const PROXY_URL = format('an http, https or socks5 URL', (value) => /^((https?|socks5):\/\/|$)/i.test(String(value)));
const EXEC_VERSION = format(
  'a version of client.authentication.k8s.io',
  (value) => /^client\.authentication\.k8s\.io\/v1(beta1)?$/.test(String(value)),
  'give "client.authentication.k8s.io/v1beta1" or "client.authentication.k8s.io/v1"',
);

export const CLUSTER_KEYS: Keys = {
  name: {},
  server: { url: true },
  project: {},
  namespaces: {},
  clusterResources: {},
  shard: {},
  config: {},
};

export const CONFIG_KEYS: Keys = {
  username: { format: TEXT },
  password: { format: TEXT, secret: true },
  bearerToken: { format: TEXT, secret: true },
  tlsClientConfig: {
    format: STRUCT,
    fields: {
      insecure: { format: BOOLEAN },
      serverName: { format: TEXT },
      certData: { format: BASE64 },
      keyData: { format: BASE64, secret: true },
      caData: { format: BASE64 },
    },
  },
  awsAuthConfig: {
    format: STRUCT,
    fields: { clusterName: { format: TEXT }, roleARN: { format: TEXT }, profile: { format: TEXT, since: '2.11' } },
  },
  execProviderConfig: {
    format: STRUCT,
    fields: {
      command: { format: TEXT },
      args: { format: format('a list of strings', (value) => Array.isArray(value) && value.every(isText)) },
      env: { format: format('a map of strings', (value) => isTree(value) && Object.values(value).every(isText)) },
      apiVersion: { format: EXEC_VERSION },
      installHint: { format: TEXT },
      provideClusterInfo: { format: BOOLEAN, since: '3.5' },
      config: { since: '3.5' },
    },
  },
  disableCompression: { format: BOOLEAN, since: '2.14' },
  proxyUrl: { url: true, since: '2.14', format: PROXY_URL },
};

const CONFIG: Path = ['stringData', 'config'];
const SECRET_VARIABLE = /(SECRET|SECRET_ACCESS_KEY|TOKEN|PASSWORD|PRIVATE_KEY|API_KEY)$/i;

/** What Argo CD does not read for the cluster that it runs in. */
const REMOTE_ONLY = [
  'tlsClientConfig.caData',
  'tlsClientConfig.certData',
  'tlsClientConfig.serverName',
  'awsAuthConfig',
  'execProviderConfig',
];

export function checkCluster(data: Tree, subject: Subject): Finding[] {
  const findings = checkKeys(data, CLUSTER_KEYS, ['stringData'], subject);
  const ignored = (key: string, problem: string, fix: string): number =>
    findings.push(keyFinding(SECRET_RULES.ignored, key, problem, fix));
  const { server, namespaces, clusterResources, shard } = data;

  if (!server) {
    findings.push(
      keyFinding(SECRET_RULES.missing, 'server', 'is required', "give the URL of the cluster's API server"),
    );
  }
  if (typeof server === 'string' && server.endsWith('/')) {
    ignored(
      'server',
      'ends in "/", which Argo CD cuts off, also in the Secret when it next writes to it',
      'remove the "/"',
    );
  }
  if (namespacesOf(subject.manifest).some((name) => typeof name === 'string' && !isValidNamespace(name))) {
    ignored(
      'namespaces',
      `has a name that is no namespace: each ${NAMESPACE_PROBLEM}`,
      'list each namespace without globs, or none for all',
    );
  }
  if (clusterResources && !namespaces) {
    ignored(
      'clusterResources',
      'has no effect without namespaces',
      'remove it, since Argo CD then manages the whole cluster',
    );
  }
  if (typeof shard === 'string' && !/^\+?\d+$/.test(shard)) {
    ignored('shard', 'is not the number of a shard', 'give a whole number from 0 on');
  }

  const config = readConfig(data.config);
  if (config === undefined) return findings;
  if (isTree(config)) {
    return [...findings, ...checkConfig(config, normalServer(server ?? '') === LOCAL_CLUSTER.server, subject)];
  }
  return [
    ...findings,
    keyFinding(
      SECRET_RULES.invalid,
      'config',
      'must be a JSON object',
      'make it with the props auth and tlsClientConfig',
    ),
  ];
}

function checkConfig(config: Tree, isLocal: boolean, subject: Subject): Finding[] {
  const findings = checkKeys(config, CONFIG_KEYS, CONFIG, subject);
  const add = (rule: Rule, field: string, problem: string, fix: string): number =>
    findings.push(keyFinding(rule, `config.${field}`, problem, fix));
  const at = (field: string): Value | undefined => valueAt(config, field.split('.'));

  const env = at('execProviderConfig.env');
  for (const [name, value] of isTree(env) ? Object.entries(env) : []) {
    const path = [...CONFIG, 'execProviderConfig', 'env', name];
    if (SECRET_VARIABLE.test(name) && isLiteral(value)) findings.push(literalSecret(path, 'looks like a secret'));
  }
  if (isLocal) {
    for (const field of REMOTE_ONLY.filter(at)) {
      add(SECRET_RULES.ignored, field, 'is not used for the cluster that Argo CD runs in', 'remove it');
    }
    return findings;
  }
  if (at('tlsClientConfig.insecure') === true && at('tlsClientConfig.caData')) {
    add(SECRET_RULES.invalid, 'tlsClientConfig.insecure', 'cannot be set together with caData', 'keep one of them');
  }
  if (at('execProviderConfig.config') && !at('execProviderConfig.provideClusterInfo')) {
    add(
      SECRET_RULES.ignored,
      'execProviderConfig.config',
      'reaches the program only with provideClusterInfo',
      'set that too',
    );
  }
  return findings;
}

/** As Go reads it: padded, and with line breaks anywhere. */
function isBase64(value: Value): boolean {
  const text = typeof value === 'string' ? value.replace(/[\r\n]/g, '') : '?';
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
}
