import { yamlText } from './yaml-text';
import { CHART_EXCLUSIONS } from '../../argocd/settings';

/** A script that gives the health of one kind of resource. */
export interface HealthCheck {
  /**
   * The API group, such as `cert-manager.io`. A `*` stands for any text.
   * @default - the core group
   */
  readonly group?: string;

  /** The kind, such as `Certificate`. A `*` stands for any text. */
  readonly kind: string;

  /** Lua that reads the resource as `obj`, and returns a table with `status` and `message`. */
  readonly lua: string;

  /**
   * Let the script use Lua's standard libraries, such as `string`.
   * @default false
   */
  readonly useOpenLibs?: boolean;
}

/** Resources that Argo CD neither watches nor syncs. A resource must match all the lists that are given. */
export interface ResourceExclusion {
  /**
   * The API groups, as globs. The core group is the empty string.
   * @default - all groups
   */
  readonly apiGroups?: string[];

  /**
   * The kinds.
   * @default - all kinds
   */
  readonly kinds?: string[];

  /**
   * The URLs of the clusters, as globs.
   * @default - all clusters
   */
  readonly clusters?: string[];
}

/** The keys of `argocd-cm` for health checks. */
export function healthKeys(checks: HealthCheck[]): object {
  const keys: Record<string, unknown> = {};
  // The key of a ConfigMap cannot have a star, so those checks go into one key for all.
  const wildcards: Record<string, object> = {};
  for (const { group, kind, lua, useOpenLibs } of checks) {
    const name = group ? `${group}/${kind}` : kind;
    if (name.includes('*')) {
      wildcards[name] = { 'health.lua': lua, 'health.lua.useOpenLibs': useOpenLibs };
    } else {
      keys[`resource.customizations.health.${name.replace('/', '_')}`] = lua;
      keys[`resource.customizations.useOpenLibs.${name.replace('/', '_')}`] = useOpenLibs ? 'true' : undefined;
    }
  }
  return { ...keys, 'resource.customizations': Object.keys(wildcards).length ? yamlText(wildcards) : undefined };
}

/** The key of `argocd-cm` for exclusions. It replaces the chart's text, so that list is repeated here. */
export function exclusionKeys(exclusions: ResourceExclusion[], keepDefaults: boolean): object {
  if (exclusions.length === 0 && keepDefaults) return {};
  return { 'resource.exclusions': yamlText([...(keepDefaults ? CHART_EXCLUSIONS : []), ...exclusions]) };
}
