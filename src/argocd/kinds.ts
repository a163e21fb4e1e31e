// The table of kinds: all that the stages need to know about each kind of object.
import { API_VERSION, applicationBehavior, applicationImportFacts, applicationReferences, LocatedSource, sourcesOf } from './application';
import { setReferences, setSources } from './application-set/generators';
import { normalizeProject, projectBehavior } from './project';
import { secretBehavior } from './secret';
import { Manifest, Path, Tree, Value } from '../values/value';

export type Kind = 'Application' | 'ApplicationSet' | 'AppProject' | 'Secret';

/** The projects, repository URLs and destinations that an object names, and that other objects of its stack may provide. */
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

export interface KindFacts {
  readonly apiVersion: string;
  /** Whether it configures Argo CD, and so only counts in the namespace that Argo CD runs in. */
  readonly isConfiguration?: boolean;
  /** The application sources in its spec. */
  sources?(spec: Value | undefined): LocatedSource[];
  references?(spec: Value | undefined): References;
  /** The manifest in a form that keeps its meaning when Argo CD writes it back. */
  normalize?(manifest: Manifest): Manifest;
  behavior?(manifest: Manifest): ClusterBehavior;
  importFacts?(manifest: Manifest): ImportFacts;
}

export const KINDS: Record<Kind, KindFacts> = {
  Application: {
    apiVersion: API_VERSION,
    sources: sourcesOf,
    references: applicationReferences,
    behavior: applicationBehavior,
    importFacts: applicationImportFacts,
  },
  ApplicationSet: { apiVersion: API_VERSION, sources: setSources, references: setReferences },
  AppProject: { apiVersion: API_VERSION, isConfiguration: true, normalize: normalizeProject, behavior: projectBehavior },
  Secret: { apiVersion: 'v1', isConfiguration: true, behavior: secretBehavior },
};

/** The row of a manifest's kind. */
export function factsOf({ kind }: Manifest): KindFacts {
  return KINDS[kind as Kind];
}
