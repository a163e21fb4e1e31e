import { TerraformProvider } from 'cdktf';

/**
 * A key that is the same for providers that are set to reach the same cluster, in any stack and on either back end.
 * Tokens stay unresolved, since `var.host` may mean another cluster in each stack.
 */
export function clusterAddress(provider: TerraformProvider): string {
  const [config] = provider.toTerraform().provider[provider.terraformResourceType];
  const settings = config.host
    ? [config.host]
    : [config.config_path, config.config_paths, config.config_context, config.config_context_cluster];
  return JSON.stringify(settings.map((setting) => (setting == null ? '' : String(setting))));
}
