// What `status` has found, as data. It is also the JSON output, so it holds no secret.
import { DriftedField } from '../drift/drift';

export interface ObjectStatus {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  readonly stack?: string;
  /** The name for people, such as `team/web` outside Argo CD's namespace. */
  readonly label: string;
  /** The set or the application that gives it, if the PATH itself does not. */
  readonly parent?: { readonly kind: string; readonly label: string };
  /** An object that is `unhealthy` may have `fields` that differ too. */
  readonly state: 'ok' | 'missing' | 'unhealthy' | 'differs' | 'not-checked';
  readonly sync?: string;
  readonly health?: string;
  /** What Argo CD compares the cluster with. Those of several sources have commas between them. */
  readonly revision?: string;
  /** Why it is missing, unhealthy or not checked. */
  readonly reason?: string;
  readonly fields: DriftedField[];
  /** The fields that are not known until apply, and so were not compared. */
  readonly unknown: string[];
}

export interface StatusReport {
  /** Each set or application comes before the objects that it gives. */
  readonly objects: ObjectStatus[];
  /** Why a cluster, or some of its objects, could not be read. */
  readonly errors: string[];
}

export const isWrong = ({ state }: ObjectStatus): boolean => state !== 'ok' && state !== 'not-checked';
