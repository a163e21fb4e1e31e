// What the values of the argo-cd chart say about an installation of Argo CD.
import { unknown } from '../values/unknown';
import { isTree, Opaque, Path, Tree, Value, valueAt } from '../values/value';

/** What the chart excludes unless `resource.exclusions` is given, as of its version 10.1. */
export const CHART_EXCLUSIONS = [
  { apiGroups: ['', 'discovery.k8s.io'], kinds: ['Endpoints', 'EndpointSlice'] },
  { apiGroups: ['coordination.k8s.io'], kinds: ['Lease'] },
  {
    apiGroups: ['authentication.k8s.io', 'authorization.k8s.io'],
    kinds: [
      'SelfSubjectReview',
      'TokenReview',
      'LocalSubjectAccessReview',
      'SelfSubjectAccessReview',
      'SelfSubjectRulesReview',
      'SubjectAccessReview',
    ],
  },
  { apiGroups: ['certificates.k8s.io'], kinds: ['CertificateSigningRequest'] },
  { apiGroups: ['cert-manager.io'], kinds: ['CertificateRequest'] },
  { apiGroups: ['cilium.io'], kinds: ['CiliumIdentity', 'CiliumEndpoint', 'CiliumEndpointSlice'] },
  {
    apiGroups: ['kyverno.io', 'reports.kyverno.io', 'wgpolicyk8s.io'],
    kinds: [
      'PolicyReport',
      'ClusterPolicyReport',
      'EphemeralReport',
      'ClusterEphemeralReport',
      'AdmissionReport',
      'ClusterAdmissionReport',
      'BackgroundScanReport',
      'ClusterBackgroundScanReport',
      'UpdateRequest',
    ],
  },
];

/** What the checks of other objects and the preview need to know. A list is missing if a token hides it. */
export interface InstalledSettings {
  /** The names of the notification services. */
  readonly services?: string[];
  readonly triggers?: string[];
  readonly templates?: string[];
  /** The services for which a subscription needs no trigger. */
  readonly servicesWithDefaultTriggers?: string[];
  readonly applicationNamespaces?: string[];
  /** Those keys of `argocd-cm` that decide what an application deploys. */
  readonly renderKeys?: Record<string, string>;
}

export function installedSettings(values: Tree): InstalledSettings {
  const keysAt = (section: string): string[] | undefined => {
    const map = settingAt(values, ['notifications', section]);
    return map instanceof Opaque ? undefined : Object.keys(isTree(map) ? map : {}).filter((key) => valueAt(map, [key]));
  };
  const namesAt = (section: string, prefix: string): string[] | undefined =>
    keysAt(section)
      ?.filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));
  const services = namesAt('notifiers', 'service.')?.map((key) => key.split('.').at(-1)!);
  const namespaces = settingAt(values, ['configs', 'params', 'application.namespaces']) ?? '';
  return {
    services,
    renderKeys: renderKeysIn(values),
    triggers: namesAt('triggers', 'trigger.'),
    templates: namesAt('templates', 'template.'),
    servicesWithDefaultTriggers: keysAt('triggers')?.includes('defaultTriggers')
      ? services
      : namesAt('triggers', 'defaultTriggers.'),
    applicationNamespaces:
      typeof namespaces === 'string'
        ? namespaces
            .split(',')
            .map((name) => name.trim())
            .filter(Boolean)
        : undefined,
  };
}

/** Exclusions that hold a token are left out, so that the preview shows too much rather than too little. */
function renderKeysIn(values: Tree): Record<string, string> {
  const keys: Record<string, string> = {};
  for (const key of ['kustomize.buildOptions', 'resource.exclusions', 'resource.inclusions']) {
    const value = settingAt(values, ['configs', 'cm', key]);
    if (typeof value === 'string') keys[key] = value;
    else if (value instanceof Opaque && key === 'kustomize.buildOptions') keys[key] = unknown();
  }
  return keys;
}

/** The value at a path, or the token that stands for a map on the way to it. */
export function settingAt(values: Value | undefined, path: Path): Value | undefined {
  return path.reduce((value, key) => (value instanceof Opaque ? value : valueAt(value, [key])), values);
}
