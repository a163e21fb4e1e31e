// Which cluster a provider reaches, as far as its settings tell. Synth reads no kubeconfig.
import * as os from 'node:os';
import * as path from 'node:path';
import { TerraformProvider, Token } from 'cdktf';
import { StackIndex } from './stack-index';

/**
 * A key that is the same for providers that are set to reach the same cluster, in any stack and on either back end.
 * Tokens stay unresolved, since `var.host` may mean another cluster in each stack.
 */
export function clusterAddress(provider: TerraformProvider): string {
  const config = settingsOf(provider);
  const settings = config.host
    ? [config.host]
    : [config.config_path, config.config_paths, config.config_context, config.config_context_cluster];
  return JSON.stringify(settings.map((setting) => (setting == null ? '' : String(setting))));
}

/**
 * What names a provider's cluster, by the way in which it does: as a URL, a context, the resource that creates it...
 */
export type ClusterNames = Map<string, string[]>;

/** `index` is that of the provider's stack. */
export function clusterNames(provider: TerraformProvider, index: StackIndex): ClusterNames {
  const { host, config_context_cluster: cluster, config_context: context, ...config } = settingsOf(provider);
  if (host) return isLiteral(host) ? new Map([['host', [bareHost(host)]]]) : index.originsOf(host);
  if (cluster) return new Map(isLiteral(cluster) ? [['cluster', [cluster]]] : []);
  if (context) return new Map(isLiteral(context) ? [['context', [context]]] : []);
  const files = [config.config_path || config.config_paths || []].flat();
  return new Map(files.length > 0 && files.every(isLiteral) ? [['file', files.map(fullPath)]] : []);
}

/** Two clusters are known to differ only if both are named in the same way, and by no name in common. */
export function areOtherClusters(first: ClusterNames, second: ClusterNames): boolean {
  const ways = [...first.keys()].filter((way) => second.has(way));
  return ways.length > 0 && ways.every((way) => !first.get(way)!.some((name) => second.get(way)!.includes(name)));
}

function settingsOf(provider: TerraformProvider): Record<string, any> {
  return provider.toTerraform().provider[provider.terraformResourceType][0];
}

function isLiteral(setting: unknown): setting is string {
  return typeof setting === 'string' && !Token.isUnresolved(setting) && !setting.includes('${');
}

function bareHost(url: string): string {
  return url
    .toLowerCase()
    .replace(/^https?:\/\//, '')
    .replace(/(:443)?\/*$/, '');
}

function fullPath(file: string): string {
  return path.normalize(file.replace(/^~(?=\/)/, os.homedir()));
}
