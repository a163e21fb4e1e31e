import { DeletionPolicy } from './spec';
import { SyncPolicy } from './sync-policy';
import { WaitOptions } from './wait';
import { MetadataOptions } from '../object/props';

/** The cluster that applications deploy to unless they name one. */
export interface DefaultDestination {
  /**
   * The URL of the cluster's API server, or its ARN under Amazon's Argo CD. Give this or `name`.
   * @default - the cluster is given by `name`
   */
  readonly server?: string;

  /**
   * The name under which the cluster is registered with Argo CD. Give this or `server`.
   * @default - the cluster is given by `server`
   */
  readonly name?: string;
}

/** A subscription to a notification. */
export interface Subscription {
  /** A trigger such as `on-sync-failed`. */
  readonly trigger: string;

  /** A service that is set up in Argo CD, such as `slack`. */
  readonly service: string;

  /**
   * Channels or addresses.
   * @default - none, as for a webhook
   */
  readonly recipients?: string[];
}

/**
 * What the applications and the templates of sets below an `ArgoCd` get unless they say otherwise. Included documents
 * get none of it.
 *
 * An object's own value wins: by key in labels and annotations, by flag in `syncOptions`, and otherwise as a whole
 * block.
 */
export interface ApplicationDefaults extends MetadataOptions {
  /**
   * The name of the project.
   * @default "default"
   */
  readonly project?: string;

  /**
   * The cluster. Each application still gives its own namespace.
   * @default - the cluster that Argo CD runs in
   */
  readonly destination?: DefaultDestination;

  /**
   * When and how applications are synced.
   * @default - sync is manual
   */
  readonly syncPolicy?: SyncPolicy;

  /**
   * Notifications about each application. An inner `ArgoCd` and `subscribe` add to these.
   * @default - none
   */
  readonly subscriptions?: Subscription[];

  /**
   * What happens to the workloads when an application is deleted.
   * @default DeletionPolicy.CASCADE
   */
  readonly deletionPolicy?: DeletionPolicy;

  /**
   * Make the deploy wait for each application and each set. It does not reach those that an `ArgoManifests` writes to
   * files.
   * @default false
   */
  readonly wait?: boolean;

  /**
   * What ends the wait.
   * @default - as for an application
   */
  readonly waitOptions?: WaitOptions;

  /**
   * Render each application before it is written. It does not reach sets, or what an `ArgoManifests` writes to files.
   * @default false
   */
  readonly validate?: boolean;

  /**
   * Make the API server refuse to delete each application and set.
   * @default false
   */
  readonly deletionProtection?: boolean;
}

/** The option of whatever takes the `defaults` of an enclosing `ArgoCd`. */
export interface SkipDefaultsOptions {
  /**
   * The defaults to leave out, such as `subscriptions`, `syncPolicy.automated`,
   * `syncPolicy.syncOptions.createNamespace` or `labels.env`.
   * @default - all of them apply
   */
  readonly skipDefaults?: string[];
}
