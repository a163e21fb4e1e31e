// The applications in a cluster that a PATH does not have. They may own a resource too.
import { nameKeyOf } from './installations';
import { Surroundings } from './judge';
import { Tree } from '../../values/value';
import { ClusterError } from '../cluster/errors';
import { listObjects } from '../live/objects';
import { listAt, treeAt } from '../render/data';
import { Entry } from '../render/inventory';
import { idOf } from '../render/resources';

/** Each is an entry of the same Argo CD as those given, with only its destination and its `status.resources`. */
export async function undeclaredApplications(
  entries: Entry[],
  liveOf: Surroundings['liveOf'] = () => undefined,
): Promise<{ undeclared: Entry[]; failures: string[] }> {
  const undeclared: Entry[] = [];
  const failures: string[] = [];
  for (const live of new Set(entries.map(liveOf))) {
    if (!live) continue;
    const own = entries.filter((entry) => liveOf(entry) === live);
    const [names, { origin, argoCd, document }] = [new Set(own.map(nameKeyOf)), own[0]];
    const namespaces = [live.namespace, ...own.map(({ namespace }) => namespace)];
    try {
      for (const manifest of await listObjects(live.cluster, 'Application', namespaces, ownedPart)) {
        const { kind, namespace, name } = idOf(manifest);
        const key = nameKeyOf({ kind, namespace, name });
        const label = `${namespace === live.namespace ? '' : `${namespace}/`}${name} (in the cluster)`;
        const entry = {
          key,
          kind,
          namespace,
          name,
          label,
          qualifier: '',
          depth: 0,
          manifest,
          origin,
          argoCd,
          document,
        };
        if (!names.has(key)) undeclared.push(entry);
      }
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      failures.push(`the other applications in ${live.name}: ${error.message}`);
    }
  }
  return { undeclared, failures };
}

function ownedPart({ kind, metadata, spec, status }: Tree): Tree {
  const { name, namespace } = treeAt(metadata);
  const resources = listAt(status, 'resources');
  return {
    kind,
    metadata: { name, namespace },
    spec: { destination: treeAt(spec, 'destination') },
    status: { resources },
  };
}
