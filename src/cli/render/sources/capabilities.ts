// What Argo CD tells Helm about the cluster, which templates read as `.Capabilities`.
import { BUILT_IN_KINDS } from '../../../argocd/built-in-kinds';
import type { Settings } from '../session';

/** The minor version of Kubernetes 1 in which an API was first served. Those before 1.21 are not listed. */
const SINCE: Record<string, number> = {
  'batch/v1/CronJob': 21,
  'discovery.k8s.io/v1': 21,
  'policy/v1': 21,
  'autoscaling/v2': 23,
  'storage.k8s.io/v1/CSIStorageCapacity': 24,
  'flowcontrol.apiserver.k8s.io/v1': 29,
  'admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy': 30,
  'admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding': 30,
  'networking.k8s.io/v1/IPAddress': 33,
  'networking.k8s.io/v1/ServiceCIDR': 33,
  'resource.k8s.io/v1': 34,
  'storage.k8s.io/v1/VolumeAttributesClass': 34,
};

/** Argo CD passes on only the kinds that can be watched. */
const UNWATCHABLE_KIND = 'ComponentStatus';

export interface Capabilities {
  readonly kubeVersion?: string;
  readonly apiVersions?: string[];
}

/** `own` are the fields of a source's `helm` or `kustomize` block, which replace what the cluster has. */
export function capabilitiesOf(own: Capabilities | undefined, settings: Partial<Settings>): Capabilities {
  const clusterVersion = toNumbers(settings.kubeVersion);
  return {
    kubeVersion: toNumbers(own?.kubeVersion) ?? clusterVersion,
    apiVersions: own?.apiVersions?.length
      ? own.apiVersions
      : [...(servedApis(settings) ?? builtInApis(clusterVersion)), ...(settings.apiVersions ?? [])],
  };
}

/** Argo CD also passes on the kinds that its settings exclude. */
function servedApis(settings: Partial<Settings>): string[] | undefined {
  const apis = settings.servedKinds?.flatMap(({ group, version, kind }) => formsOf(group, version, kind));
  return apis && [...new Set(apis)];
}

/** Such as `policy/v1` and `policy/v1/PodDisruptionBudget`. Helm by itself knows only the first form. */
function formsOf(group: string, version: string, kind: string): string[] {
  const api = group ? `${group}/${version}` : version;
  return [api, `${api}/${kind}`];
}

/** Argo CD drops a suffix such as `-eks-1552ad0`, which a chart's `kubeVersion` would take for a pre-release. */
function toNumbers(version: string | undefined): string | undefined {
  if (!version) return undefined;
  const numbers = /^\s*v?((?:0|[1-9]\d*)(?:\.\d+)+)/.exec(version)?.[1];
  if (!numbers) throw new Error(`${JSON.stringify(version)} is no version of Kubernetes; write one such as 1.34.0`);
  return numbers.split('.').map(Number).join('.');
}

function builtInApis(kubeVersion: string | undefined): string[] {
  const minor = kubeVersion ? Number(kubeVersion.split('.')[1]) : Infinity;
  const apis = BUILT_IN_KINDS.filter(({ kind }) => kind !== UNWATCHABLE_KIND)
    .flatMap(({ group, kind }) =>
      (group === 'autoscaling' ? ['v1', 'v2'] : ['v1']).map((version) => formsOf(group, version, kind)),
    )
    .filter((forms) => forms.every((form) => (SINCE[form] ?? 0) <= minor));
  return [...new Set(apis.flat())];
}
