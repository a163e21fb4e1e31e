// The kinds that a cluster serves.
import pMap from 'p-map';
import { Cluster } from '../cluster/cluster';
import { kubectlError } from '../cluster/errors';
import { ServedKind } from '../render/argo-settings';

const REQUESTS_AT_A_TIME = 8;

interface GroupList {
  readonly groups: { name: string; versions: { version: string }[] }[];
}

interface ResourceList {
  readonly resources: { name: string; kind: string; namespaced: boolean; verbs: string[] }[];
}

/** Those that can be listed and watched, as Argo CD takes them, in each of their versions. */
export async function servedKinds(cluster: Cluster): Promise<ServedKind[]> {
  const [preferred, { groups }] = await Promise.all([preferredKinds(cluster), cluster.read<GroupList>('/apis')]);
  const answered = new Set(preferred.map(({ group }) => group));
  const several = groups.filter(({ name, versions }) => versions.length > 1 && answered.has(name));
  const others = await pMap(
    several.flatMap(({ name, versions }) => versions.map(({ version }) => [name, version])),
    ([group, version]) => kindsIn(cluster, group, version),
    { concurrency: REQUESTS_AT_A_TIME },
  );
  return [...preferred.filter(({ group }) => !several.some(({ name }) => name === group)), ...others.flat()];
}

/** One run of kubectl gives every kind, but in only one version. */
async function preferredKinds(cluster: Cluster): Promise<ServedKind[]> {
  const { stdout, stderr } = await cluster.kubectl(['api-resources', '--no-headers', '--verbs=list,watch']);
  // kubectl also fails if one extension's server is down, and then still prints the rest.
  if (!stdout.trim()) throw kubectlError(stderr);
  return stdout
    .trim()
    .split('\n')
    .map((line) => {
      // The second column has the short names, and may be empty.
      const columns = line.trim().split(/\s+/);
      const [apiVersion, namespaced, kind] = columns.slice(-3);
      const [version, group = ''] = apiVersion.split('/').reverse();
      return { group, version, kind, plural: columns[0], namespaced: namespaced === 'true' };
    });
}

/** The kinds in one version of a group. */
export async function kindsIn(cluster: Cluster, group: string, version: string): Promise<ServedKind[]> {
  const { resources } = await cluster.read<ResourceList>(group ? `/apis/${group}/${version}` : `/api/${version}`);
  return resources
    .filter(({ name, verbs }) => !name.includes('/') && verbs.includes('list') && verbs.includes('watch'))
    .map(({ name, kind, namespaced }) => ({ group, version, kind, plural: name, namespaced }));
}
