// The types that the wait for an application and the wait for a set share. A reading is one version of a live object.
import { Application, ApplicationSet } from '../../argocd/types.generated';

/** An object that is waited for, as the cluster has it. */
export type WatchedObject = Application | ApplicationSet;

/** The name of an Application or an ApplicationSet that is waited for. */
export interface Target {
  readonly kind: 'Application' | 'ApplicationSet';
  readonly namespace: string;
  readonly name: string;
}

/** A merge patch that the watcher wants to make. It asks again until a reading shows the effect. */
export interface Change {
  readonly purpose: 'refresh' | 'terminate' | 'sync';
  readonly patch: object;
  /** What to print once it is made. */
  readonly notice?: string;
}

/** What one reading of an object says about its rollout. */
export interface Verdict {
  /** `failing` becomes `failed` if it lasts for the grace period. */
  readonly state: 'waiting' | 'failing' | 'failed' | 'done';
  /** The state in words, cause first. */
  readonly reason: string;
  /** What to say until a refresh has confirmed a failure that is often just a status that lags. */
  readonly unconfirmedReason?: string;
  /** What the user can do if the wait ends here. */
  readonly advice?: string;
  /** Whether the application's resources can say more about the cause. */
  readonly unhealthy?: boolean;
  /** Whether a new commit could end this state. By itself, Argo CD looks for one only every few minutes. */
  readonly needsRefreshes?: boolean;
  readonly change?: Change;
}

/** The user's choices. */
export interface WaitSettings {
  readonly health: string[];
  readonly sync: boolean;
  readonly children: boolean;
  readonly requireOperation?: boolean | null;
  readonly sensitive: boolean;
  readonly graceMilliseconds: number;
}

export const NOT_IN_CLUSTER = 'it is not in the cluster';
export const BEING_DELETED = 'it is being deleted';

export const keyOf = ({ kind, namespace, name }: Target): string => `${kind}/${namespace}/${name}`;

/** The target's type as kubectl takes it. */
export const typeOf = ({ kind }: Target): string => `${kind.toLowerCase()}s.argoproj.io`;
