import { concat } from '../../values/operations';
import { Fault } from '../../values/value';
import { MetadataOptions } from '../object/props';

/** When Argo CD syncs by itself. */
export interface AutomatedSyncOptions {
  /**
   * Set it to false to pause automated sync and keep the other options. Needs Argo CD 3.1.
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * Delete resources that are no longer in the source.
   * @default false
   */
  readonly prune?: boolean;

  /**
   * Revert changes that are made in the cluster.
   * @default false
   */
  readonly selfHeal?: boolean;

  /**
   * With `prune`, sync even if that deletes every resource.
   * @default false
   */
  readonly allowEmpty?: boolean;
}

/** How the delay between retries grows. */
export interface RetryBackoff {
  /**
   * The first delay, such as `30s` or `2m`.
   * @default - Argo CD's default, 5s
   */
  readonly duration?: string;

  /**
   * The whole number that each delay is multiplied by.
   * @default - Argo CD's default, 2
   */
  readonly factor?: number;

  /**
   * The longest delay.
   * @default - Argo CD's default, 3m
   */
  readonly maxDuration?: string;
}

/** How a failed sync is tried again. */
export interface RetryOptions {
  /**
   * How many times to try again; a negative number means no end. It is required because Argo CD takes a missing limit
   * as 0.
   */
  readonly limit: number;

  /**
   * How the delay between retries grows.
   * @default - Argo CD's defaults
   */
  readonly backoff?: RetryBackoff;

  /**
   * Retry with the newest revision and not with the one that failed. Needs Argo CD 3.2.
   * @default false
   */
  readonly refresh?: boolean;
}

/** What happens to the dependents of a resource that is pruned. */
export enum PrunePropagationPolicy {
  /** They are deleted first. */
  FOREGROUND = 'foreground',
  /** They are deleted afterwards. */
  BACKGROUND = 'background',
  /** They stay. */
  ORPHAN = 'orphan',
}

/** What keeps Argo CD from deleting a resource. */
export enum DeletionGuard {
  /** It is never deleted. Argo CD writes this as `false`. */
  NEVER = 'false',
  /** It is deleted once a person has approved. */
  CONFIRM = 'confirm',
}

/** How a sync is done. An option that is set to Argo CD's default is not written. */
export interface SyncOptions {
  /**
   * Create the destination's namespace if it is missing.
   * @default false
   */
  readonly createNamespace?: boolean;

  /**
   * Validate resources against their schemas before applying them.
   * @default true
   */
  readonly validate?: boolean;

  /**
   * Use server-side apply.
   * @default false
   */
  readonly serverSideApply?: boolean;

  /**
   * With `serverSideApply`, take over the fields that client-side apply wrote. Turning it off needs Argo CD 3.1.
   * @default true
   */
  readonly clientSideApplyMigration?: boolean;

  /**
   * Replace resources instead of applying changes to them. This wins over `serverSideApply`.
   * @default false
   */
  readonly replace?: boolean;

  /**
   * Apply only the resources that are out of sync.
   * @default false
   */
  readonly applyOutOfSyncOnly?: boolean;

  /**
   * Fail if a resource belongs to another application.
   * @default false
   */
  readonly failOnSharedResource?: boolean;

  /**
   * Leave the fields in `ignoreDifferences` alone in a sync too, and not only in the comparison.
   * @default false
   */
  readonly respectIgnoreDifferences?: boolean;

  /**
   * Skip the dry run for resources whose CRD is not there yet. Needs Argo CD 3.1.
   * @default false
   */
  readonly skipDryRunOnMissingResource?: boolean;

  /**
   * Prune after everything else is synced and healthy.
   * @default false
   */
  readonly pruneLast?: boolean;

  /**
   * What happens to the dependents of a resource that is pruned.
   * @default - Argo CD's default, foreground
   */
  readonly prunePropagationPolicy?: PrunePropagationPolicy;

  /**
   * Guard the application's resources against pruning. To turn pruning on, use `automated.prune`. Needs Argo CD 3.4.
   *
   * `CONFIRM` holds the whole sync while there is a resource to prune, even a sync that does not prune.
   * @default - no guard
   */
  readonly prune?: DeletionGuard;

  /**
   * Guard the application's resources when the application is deleted. Needs Argo CD 3.4.
   * @default - no guard
   */
  readonly delete?: DeletionGuard;

  /**
   * More options, as Argo CD writes them: `Name=value`.
   * @default - none
   */
  readonly extra?: string[];
}

/** When and how an application is synced. */
export interface SyncPolicy {
  /**
   * Sync whenever the source changes. An empty object turns it on.
   * @default - sync is manual
   */
  readonly automated?: AutomatedSyncOptions;

  /**
   * How a sync is done.
   * @default - Argo CD's defaults
   */
  readonly syncOptions?: SyncOptions;

  /**
   * How a failed sync is tried again.
   * @default - Argo CD tries an automated sync five times more
   */
  readonly retry?: RetryOptions;

  /**
   * Labels and annotations for the destination's namespace. Needs `syncOptions.createNamespace`.
   * @default - the namespace's metadata is not managed
   */
  readonly managedNamespaceMetadata?: MetadataOptions;
}

/**
 * Argo CD's default for each option, in the order in which they are written. That order is in users' state, so only
 * append.
 */
const DEFAULTS: Record<keyof Omit<SyncOptions, 'extra'>, boolean | undefined> = {
  createNamespace: false,
  validate: true,
  serverSideApply: false,
  clientSideApplyMigration: true,
  replace: false,
  applyOutOfSyncOnly: false,
  failOnSharedResource: false,
  respectIgnoreDifferences: false,
  skipDryRunOnMissingResource: false,
  pruneLast: false,
  prunePropagationPolicy: undefined,
  prune: undefined,
  delete: undefined,
};

export const SYNC_FLAGS = Object.keys(DEFAULTS);

export function renderSyncPolicy(policy: SyncPolicy | undefined): object | undefined {
  if (policy == null) return undefined;
  const { syncOptions, retry } = policy;
  return {
    ...policy,
    syncOptions: syncOptions && renderSyncOptions(syncOptions),
    retry: retry && {
      ...retry,
      limit: retry.limit ?? new Fault('is missing, which Argo CD takes as no retries', 'give a limit; 0 is allowed'),
    },
  };
}

function renderSyncOptions(options: SyncOptions): unknown {
  if (Array.isArray(options)) {
    return new Fault('is a list', 'write it as { createNamespace: true }, or put the list in its "extra"');
  }
  const { extra, ...flags } = options;
  const defaults: Record<string, unknown> = DEFAULTS;
  const given: Record<string, unknown> = flags;
  // A name that the type lacks is written too, for the checks to name.
  const written = Object.keys({ ...defaults, ...given })
    .filter((name) => given[name] != null && given[name] !== defaults[name])
    .map((name) =>
      typeof given[name] === 'object'
        ? new Fault(
            `has a token or an object as ${name}`,
            'give a plain value, or put an option that Terraform computes in "extra"',
          )
        : `${name[0].toUpperCase()}${name.slice(1)}=${given[name]}`,
    );
  return concat(written, extra);
}
