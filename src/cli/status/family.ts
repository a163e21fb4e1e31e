// Finds the declared objects in a cluster, and the objects that they give in turn.
import { Snapshot } from './snapshot';
import { Application, ApplicationSet } from '../../argocd/types.generated';
import { Tree } from '../../values/value';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';
import { Entry } from '../render/inventory';
import { childrenOf, isLocal } from '../wait/application';
import { GeneratedSpecs } from '../wait/generated-specs';

interface Name {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export interface Member extends Name {
  /** The declared object that it is, or that gives it. */
  readonly entry: Entry;
  readonly parent?: Member;
  /** What its set's template says of it. */
  readonly generatedBy?: GeneratedSpecs;
  /** The object, or why it could not be read. Nothing, if it is missing. */
  live?: Tree | ClusterError;
  readonly children: Member[];
}

/** Each member comes before its children. The requests grow only with the depth of the family. */
export async function findMembers(cluster: Cluster, entries: Entry[]): Promise<Member[]> {
  const snapshot = new Snapshot(cluster);
  const roots = entries.map((entry): Member => ({ ...nameOf(entry), entry, children: [] }));
  const seen = new Set(roots.map(keyOf));
  for (let level = roots; level.length > 0; level = level.flatMap(({ children }) => children)) {
    const sets = level.filter(({ kind }) => kind === 'ApplicationSet');
    await snapshot.read([...level, ...sets.map(({ namespace }) => ({ kind: 'Application', namespace }))]);
    for (const member of level) {
      member.live = snapshot.get(member);
      // A root application may manage itself, and the PATH may hold both it and its children.
      for (const child of childrenIn(snapshot, member)) {
        if (!seen.has(keyOf(child))) member.children.push(child);
        seen.add(keyOf(child));
      }
    }
  }
  return roots.flatMap(withDescendants);
}

function childrenIn(snapshot: Snapshot, parent: Member): Member[] {
  const { kind, namespace, entry, live } = parent;
  if (!live || live instanceof ClusterError) return [];
  if (kind === 'Application') {
    const names = isLocal(live as Application) ? childrenOf(live as Application) : [];
    return names.map((name) => ({ ...name, entry, parent, children: [] }));
  }
  if (kind !== 'ApplicationSet') return [];
  const owned = snapshot.applicationsOf(live);
  if (owned instanceof ClusterError) {
    parent.live = owned;
    return [];
  }
  const generatedBy = new GeneratedSpecs(live as ApplicationSet);
  const names = [...owned.map(({ metadata }) => metadata.name!), ...generatedBy.names].sort();
  return names.map((name) => ({ kind: 'Application', namespace, name, entry, parent, generatedBy, children: [] }));
}

const withDescendants = (member: Member): Member[] => [member, ...member.children.flatMap(withDescendants)];

const nameOf = ({ kind, namespace, name }: Name): Name => ({ kind, namespace, name });

const keyOf = ({ kind, namespace, name }: Name): string => `${kind}/${namespace}/${name}`;
