// Reads the resources of many unhealthy applications with one list for each kind.
import { Application, ResourceStatus } from '../../argocd/types.generated';
import { Tree, valueAt } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { Memo } from '../io/memo';
import { kindsIn } from '../live/kinds';
import { listResources } from '../live/objects';
import { ServedKind } from '../render/argo-settings';
import { textAt } from '../render/data';
import { ReadResources, Resource, resourcesToRead } from '../wait/unhealthy';

export function readByKind(cluster: Cluster, applications: Application[]): ReadResources {
  const wanted = applications.flatMap(resourcesToRead);
  const served = new Memo<Promise<ServedKind[]>>();
  const lists = new Memo<Promise<Map<string, Resource>>>();

  async function list(first: ResourceStatus): Promise<Map<string, Resource>> {
    const { group = '', version = '', kind = '' } = first;
    const kinds = await served.get([group, version], () => kindsIn(cluster, group, version));
    const plural = kinds.find((one) => one.kind === kind)?.plural;
    if (!plural) return new Map();
    const namespaces = wanted.filter((one) => typeOf(one) === typeOf(first)).map(({ namespace = '' }) => namespace);
    const apiVersion = group ? `${group}/${version}` : version;
    const resources = await listResources(cluster, { apiVersion, kind, plural }, namespaces, conditionsOnly);
    return new Map(resources.map((resource) => [idOf(resource.metadata), resource]));
  }

  return async (batch) => {
    const found = await lists.get([typeOf(batch[0])], () => list(batch[0]));
    return batch.flatMap((resource) => found.get(idOf(resource)) ?? []);
  };
}

const typeOf = ({ group, version, kind }: ResourceStatus): string => [group, version, kind].join();

const idOf = ({ namespace, name }: { namespace?: string; name?: string }): string => [namespace, name].join();

function conditionsOnly(resource: Tree): Resource {
  return {
    kind: textAt(resource, 'kind'),
    metadata: { namespace: textAt(resource, 'metadata', 'namespace'), name: textAt(resource, 'metadata', 'name') },
    status: { conditions: valueAt(resource, ['status', 'conditions']) },
  };
}
