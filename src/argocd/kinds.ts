// The table of kinds: all that the stages need to know about each kind of object.
import {
  API_VERSION,
  applicationBehavior,
  applicationImportFacts,
  applicationReferences,
  LocatedSource,
  sourcesOf,
} from './application';
import { setReferences, setSources } from './application-set/generators';
import { ClusterBehavior, ImportFacts, References } from './kind-facts';
import { normalizeProject, projectBehavior } from './project';
import { secretBehavior } from './secret';
import { Manifest, Value } from '../values/value';

export type Kind = 'Application' | 'ApplicationSet' | 'AppProject' | 'Secret';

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
  AppProject: {
    apiVersion: API_VERSION,
    isConfiguration: true,
    normalize: normalizeProject,
    behavior: projectBehavior,
  },
  Secret: { apiVersion: 'v1', isConfiguration: true, behavior: secretBehavior },
};

/** The row of a manifest's kind. */
export function factsOf({ kind }: Manifest): KindFacts {
  return KINDS[kind as Kind];
}
