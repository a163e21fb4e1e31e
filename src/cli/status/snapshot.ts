// Argo CD's objects in one cluster, each read once.
import { Kind } from '../../argocd/kinds';
import { Application } from '../../argocd/types.generated';
import { append } from '../../values/lists';
import { withValue } from '../../values/pointer';
import { Tree } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { listObjects } from '../live/objects';
import { listAt, textAt } from '../render/data';

export interface Place {
  readonly kind: string;
  readonly namespace: string;
}

export class Snapshot {
  /** By kind and namespace, and then by name. */
  private readonly lists = new Map<string, Map<string, Tree> | ClusterError>();
  /** By the uid of the owner. */
  private readonly owned = new Map<string, Application[]>();

  constructor(private readonly cluster: Cluster) {}

  /** Lists the objects in those of the places that have not been listed yet. */
  public async read(places: Place[]): Promise<void> {
    const unread = places.filter((place) => !this.lists.has(keyOf(place)));
    const kinds = [...new Set(unread.map(({ kind }) => kind))];
    const namespacesOf = (wanted: string): string[] => [
      ...new Set(unread.filter(({ kind }) => kind === wanted).map(({ namespace }) => namespace)),
    ];
    await Promise.all(kinds.map((kind) => this.list(kind as Kind, namespacesOf(kind))));
  }

  /** The object, or why its place could not be read. */
  public get(object: Place & { name: string }): Tree | ClusterError | undefined {
    const list = this.lists.get(keyOf(object));
    return list instanceof ClusterError ? list : list?.get(object.name);
  }

  /** The applications that a set owns, or why they could not be read. */
  public applicationsOf(set: Tree): Application[] | ClusterError {
    const list = this.lists.get(keyOf({ kind: 'Application', namespace: textAt(set, 'metadata', 'namespace') }));
    return list instanceof ClusterError ? list : (this.owned.get(textAt(set, 'metadata', 'uid')) ?? []);
  }

  private async list(kind: Kind, namespaces: string[]): Promise<void> {
    try {
      const objects = await listObjects(this.cluster, kind, namespaces, withoutHistory);
      for (const namespace of namespaces) this.lists.set(keyOf({ kind, namespace }), new Map());
      objects.forEach((object) => this.add(kind, object));
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      for (const namespace of namespaces) this.lists.set(keyOf({ kind, namespace }), error);
    }
  }

  private add(kind: Kind, object: Tree): void {
    const list = this.lists.get(keyOf({ kind, namespace: textAt(object, 'metadata', 'namespace') }));
    (list as Map<string, Tree>).set(textAt(object, 'metadata', 'name'), object);
    for (const owner of kind === 'Application' ? listAt(object, 'metadata', 'ownerReferences') : []) {
      const uid = textAt(owner, 'uid');
      append(this.owned, uid, object as Application);
    }
  }
}

const keyOf = ({ kind, namespace }: Place): string => `${kind}/${namespace}`;

/** The history repeats the sources of up to ten syncs, and is often most of an application. */
const withoutHistory = (object: Tree): Tree => withValue(object, ['status', 'history'], undefined);
