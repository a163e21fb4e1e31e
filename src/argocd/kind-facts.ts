// The shapes in which each kind describes itself to the table of kinds.
import { Path, Tree, Value } from '../values/value';

/**
 * The projects, repository URLs and destinations that an object names, and that other objects of its stack may provide.
 */
export interface References {
  readonly projects: Value[];
  readonly repositories: Value[];
  readonly destinations: Value[];
}

/** How an object behaves in the cluster, as far as a back end must allow for it. */
export interface ClusterBehavior {
  /** Fields that controllers write, beyond the metadata that they write on every kind. */
  readonly writtenByOthers?: Path[];
  /** Finalizers that the live object must not have, and why. */
  readonly forbiddenFinalizers?: { readonly names: string[]; readonly reason: string };
  /** Fields that the manifest lacks and that would override one that it has, and what they do. */
  readonly forbiddenFields?: { readonly paths: Path[]; readonly reason: string };
  /** Whether its deletion waits until nothing uses it, so that its users must be updated first. */
  readonly deletionWaitsForUsers?: boolean;
}

/** What it takes to compare a live object with the manifest that imports it. */
export interface ImportFacts {
  /** Blocks that the manifest lacks and that would have a meaning even if they were empty. */
  readonly meaningfulIfEmpty?: Path[];
  /** Fields with the value that Argo CD takes if they are missing. A live object that has them behaves the same. */
  readonly defaults?: { readonly path: Path; readonly value: Value }[];
  /** A merge patch that stops controllers from acting on the object until the next deploy. */
  readonly pause?: Tree;
}
