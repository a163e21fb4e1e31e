// Facts about an Application's manifest.
import { ClusterBehavior, ImportFacts, References } from './kind-facts';
import { isKnown, isTree, itemsOf, Manifest, Path, Tree, Value, valueAt } from '../values/value';

export const API_VERSION = 'argoproj.io/v1alpha1';

/** The cluster that Argo CD runs in. */
export const LOCAL_CLUSTER = { server: 'https://kubernetes.default.svc', name: 'in-cluster' };

/** Makes Argo CD delete what an object owns before the object goes. */
export const RESOURCES_FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/** Each spelling of the finalizer that deletes an application's workloads. */
export const CASCADE_FINALIZERS = [
  RESOURCES_FINALIZER,
  `${RESOURCES_FINALIZER}/foreground`,
  `${RESOURCES_FINALIZER}/background`,
];

/** The annotation that orders the resources of one sync. */
export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';

/** The annotation that subscribes to a notification. Its value is the recipients, with `;` between them. */
export function subscriptionKey(trigger: string, service: string): string {
  return `notifications.argoproj.io/subscribe.${trigger}.${service}`;
}

export interface LocatedSource {
  readonly source: Tree;
  /** Relative to the spec. */
  readonly path: Path;
}

/** Every source of an application's spec, the hydrator's dry source included. */
export function sourcesOf(spec: Value | undefined): LocatedSource[] {
  if (!isTree(spec)) return [];
  return [
    { source: spec.source, path: ['source'] },
    ...itemsOf(spec.sources).map((source, index) => ({ source, path: ['sources', index] })),
    {
      source: isTree(spec.sourceHydrator) ? spec.sourceHydrator.drySource : null,
      path: ['sourceHydrator', 'drySource'],
    },
  ].filter(({ source }) => isTree(source)) as LocatedSource[];
}

/** Whether an application's spec turns automated sync on. */
export function isAutomated(spec: Value | undefined): boolean {
  const automated = valueAt(spec, ['syncPolicy', 'automated']);
  return automated !== undefined && valueAt(automated, ['enabled']) !== false;
}

export function applicationReferences(spec: Value | undefined): References {
  const present = (values: (Value | undefined)[]): Value[] => values.filter((value) => value !== undefined);
  return {
    projects: present([valueAt(spec, ['project'])]),
    repositories: present([
      ...sourcesOf(spec).map(({ source }) => source.repoURL),
      valueAt(spec, ['sourceHydrator', 'syncSource', 'repoURL']),
    ]),
    destinations: present([valueAt(spec, ['destination'])]),
  };
}

export function applicationBehavior({ metadata: { finalizers }, spec }: Manifest): ClusterBehavior {
  const orphans =
    isKnown(finalizers) && !itemsOf(finalizers).some((name) => CASCADE_FINALIZERS.includes(name as string));
  const hasTextValues = ({ source: { helm } }: LocatedSource): unknown =>
    isTree(helm) && helm.values && !helm.valuesObject;
  return {
    forbiddenFields: {
      paths: sourcesOf(spec)
        .filter(hasTextValues)
        .map(({ path }) => ['spec', ...path, 'helm', 'valuesObject']),
      reason: 'The live Application has a helm.valuesObject, which overrides the values in the code.',
    },
    forbiddenFinalizers: orphans
      ? {
          names: CASCADE_FINALIZERS,
          reason: 'With it, a destroy would delete the workloads that the code says to keep (ORPHAN).',
        }
      : undefined,
  };
}

const MEANINGFUL_IF_EMPTY = [
  ['spec', 'syncPolicy', 'automated'],
  ['spec', 'syncPolicy', 'retry'],
  ['spec', 'syncPolicy', 'managedNamespaceMetadata'],
  ['spec', 'source', 'plugin'],
  ['spec', 'source', 'helm', 'valuesObject'],
];

const DEFAULT_BACKOFF = { duration: '5s', factor: 2, maxDuration: '3m' };

export function applicationImportFacts(manifest: Manifest): ImportFacts {
  return {
    meaningfulIfEmpty: MEANINGFUL_IF_EMPTY.filter((path) => valueAt(manifest, path) === undefined),
    defaults: [
      { path: ['spec', 'revisionHistoryLimit'], value: 10 },
      { path: ['spec', 'syncPolicy', 'automated', 'enabled'], value: true },
      { path: ['spec', 'syncPolicy', 'retry', 'backoff'], value: DEFAULT_BACKOFF },
      ...Object.entries(DEFAULT_BACKOFF).map(([key, value]) => ({
        path: ['spec', 'syncPolicy', 'retry', 'backoff', key],
        value,
      })),
      ...sourcesOf(manifest.spec).flatMap(({ source, path }) => [
        source.chart
          ? { path: ['spec', ...path, 'path'], value: '.' }
          : { path: ['spec', ...path, 'targetRevision'], value: 'HEAD' },
        { path: ['spec', ...path, 'helm', 'releaseName'], value: manifest.metadata.name },
      ]),
    ],
    pause: { spec: { syncPolicy: { automated: null } } },
  };
}
