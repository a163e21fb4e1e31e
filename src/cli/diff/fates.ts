// What becomes of the live copy of each thing that the old side has. Terraform destroys objects, a set's controller
// deletes applications, Argo CD prunes and cascades, and Kubernetes deletes what a set owns or a Namespace holds.
import { isDeepStrictEqual } from 'node:util';
import { compareDestinations, compareProviders, Destination, Destinations, Sameness } from './clusters';
import { Fate } from './report';
import { RenderedObject, Side } from './sides';
import { TerraformActions } from './terraform-actions';
import { LOCAL_CLUSTER, sourcesOf } from '../../argocd/application';
import {
  cascades,
  deletionNeedsConfirmation,
  goesWithApplication,
  isHook,
  isLeftBySync,
  pruning,
  setMay,
} from '../../argocd/deletion';
import { isWhollyUnknown } from '../../values/unknown';
import { Tree } from '../../values/value';
import { Memo } from '../io/memo';
import { textAt, treeAt } from '../render/data';
import { Entry, isFollowed } from '../render/inventory';
import { idOf, keyOf } from '../render/resources';

/** A Namespace that is deleted, and the application of the old side that deletes it. */
export interface DeletedNamespace {
  readonly name: string;
  readonly owner: Entry;
}

/** An application's resources, as far as they have been rendered. */
export function resourcesOf({ resources, unchanged }: RenderedObject): Tree[] {
  return resources?.map(({ marked }) => marked) ?? unchanged ?? [];
}

/** Each method takes objects of the old side. A missing fate means that nothing lets go of the thing. */
export class Fates {
  public readonly terraform: TerraformActions;
  public readonly deletedNamespaces: DeletedNamespace[] = [];
  private readonly destinations: Destinations[];
  /** The application that has an object among its resources, even if a file or a stack declares it too. */
  private readonly holders = new Map<string, RenderedObject>();
  private readonly byIdentity = new Map<string, RenderedObject>();
  private readonly syncs = new Memo<Map<string, Fate>>();
  private readonly objectFates = new Map<string, Fate | undefined>();

  constructor(
    private readonly before: Side,
    private readonly after: Side,
  ) {
    this.terraform = new TerraformActions(before, after);
    this.destinations = [before, after].map(({ objects }) => new Destinations([...objects.values()]));
    const namespaces: [Tree, RenderedObject][] = [];
    for (const object of before.objects.values()) {
      this.byIdentity.set(identityOf(object, object), object);
      for (const resource of resourcesOf(object)) {
        const id = idOf(resource);
        if (id.kind === 'Namespace' && id.group === '') namespaces.push([resource, object]);
        const isOther = identityOf(id, object) !== identityOf(object, object);
        if (isFollowed(resource) && isOther) this.holders.set(identityOf(id, object), object);
      }
    }
    this.findDeletedNamespaces(namespaces);
  }

  /** The object on the new side. */
  public successorOf(entry: Entry): RenderedObject | undefined {
    return this.after.objects.get(entry.key) ?? this.terraform.stillHeld(entry);
  }

  public ofObject({ key }: Entry): Fate | undefined {
    if (!this.objectFates.has(key)) {
      // Applications can have each other among their resources.
      this.objectFates.set(key, undefined);
      this.objectFates.set(key, this.findFate(this.before.objects.get(key)!));
    }
    return this.objectFates.get(key);
  }

  /** What Argo CD does to a resource of `owner`. Its Namespace may take it along even so. */
  public ofResource(resource: Tree, owner: RenderedObject): Fate | undefined {
    const fate = this.byOwner(resource, owner);
    const child = isFollowed(resource) && this.byIdentity.get(identityOf(idOf(resource), owner));
    return fate === 'deleted' && child ? (this.ofObject(child) ?? fate) : fate;
  }

  /** The deleted Namespace that holds a resource of `owner`. */
  public namespaceOf(resource: Tree, owner: Entry): DeletedNamespace | undefined {
    const namespace = textAt(resource, 'metadata', 'namespace');
    const found = this.deletedNamespaces.find((one) => one.name === namespace && this.shareCluster(one.owner, owner));
    return found && isLeftBySync(resource) ? found : undefined;
  }

  /** Whether two applications are known to deploy to one cluster. */
  public shareCluster(first: Entry, second: Entry, destination = this.destinations[0].of(second)): boolean {
    if (compareDestinations(this.destinations[0].of(first), destination) !== 'same') return false;
    if (destination.server !== LOCAL_CLUSTER.server) return true;
    // Each Argo CD has a local cluster of its own. Objects get a qualifier where two of them share a name.
    const areApart = first.qualifier && second.qualifier && first.origin !== second.origin;
    return !areApart && compareProviders(first, second) !== 'other';
  }

  /** Whether an application deploys to the cluster that it did. */
  public compareDestination(entry: Entry): Sameness {
    const current = this.successorOf(entry);
    if (!current || this.isFrozen(entry)) return 'same';
    // A plan may leave all of a spec unknown. That is named as not rendered, and is no sign of a move.
    if (isWhollyUnknown(current.manifest.spec)) return 'same';
    return compareDestinations(this.destinations[0].of(entry), this.destinations[1].of(current));
  }

  /** A Namespace can hold applications, which can have Namespaces in turn. */
  private findDeletedNamespaces(candidates: [Tree, RenderedObject][]): void {
    const deleted = new Set(candidates.filter((candidate) => this.byOwner(...candidate) === 'deleted'));
    if (deleted.size === 0) return;
    for (const [resource, owner] of deleted) this.deletedNamespaces.push({ name: idOf(resource).name, owner });
    this.objectFates.clear();
    this.findDeletedNamespaces(candidates.filter((candidate) => !deleted.has(candidate)));
  }

  private findFate(entry: RenderedObject): Fate | undefined {
    const local: Destination = LOCAL_CLUSTER;
    const losesNamespace = this.deletedNamespaces.some(
      ({ name, owner }) => name === entry.namespace && this.shareCluster(owner, entry, local),
    );
    const fate = losesNamespace ? 'deleted' : this.byManager(entry);
    if (fate !== 'deleted') return fate;
    if (this.terraform.isProtected(entry)) return 'refused';
    const waits = cascades(entry.manifest) && deletionNeedsConfirmation(resourcesOf(entry), entry.manifest.spec);
    return waits ? 'unconfirmed' : 'deleted';
  }

  /** What the set, the application or the stack that has an object does to it. */
  private byManager(entry: RenderedObject): Fate | undefined {
    const { parent, resource, manifest, kind, namespace, name } = entry;
    if (parent?.kind === 'ApplicationSet') return this.bySet(entry, parent);
    const holder = parent ? this.before.objects.get(parent.key) : this.holders.get(identityOf(entry, entry));
    const asResource = { ...manifest, kind, metadata: { ...treeAt(manifest, 'metadata'), namespace, name } };
    const byHolder = holder && this.byOwner(asResource, holder);
    if (holder && (!resource || byHolder === 'deleted')) return byHolder;
    const action = this.terraform.actionOn(entry);
    if (action) return action === 'forget' ? 'kept' : 'deleted';
    return this.successorOf(entry) ? undefined : 'deleted';
  }

  /** A set deletes an application that it has made and no longer gives, whoever else declares it now. */
  private bySet(entry: Entry, set: Entry): Fate | undefined {
    const fate = this.ofObject(set);
    const current = this.successorOf(set);
    if (fate === 'deleted' || fate === 'unconfirmed' || !current) return fate ?? 'kept';
    const isGiven = this.successorOf(entry)?.parent?.key === current.key || current.generated?.includes(entry.name);
    if (isGiven) return undefined;
    return setMay('delete', current.manifest) && compareProviders(set, current) !== 'other' ? 'deleted' : 'kept';
  }

  private byOwner(resource: Tree, owner: RenderedObject): Fate | undefined {
    if (!isLeftBySync(resource)) return 'absent';
    const fate = this.ofObject(owner);
    const current = this.successorOf(owner);
    const follows = cascades(owner.manifest) !== false && goesWithApplication(resource, owner.manifest.spec);
    if (follows && (fate === 'deleted' || fate === 'unconfirmed')) return fate;
    if (!current) return follows && fate === 'prunable' ? fate : 'kept';
    return this.syncs.get([owner.key], () => this.syncOf(owner, current)).get(keyOf(resource));
  }

  /** The fate of each resource that an application drops. */
  private syncOf(old: RenderedObject, current: RenderedObject): Map<string, Fate> {
    if (!old.resources || !current.resources) return new Map();
    const [had, has] = [old, current].map((object) => new Map(resourcesOf(object).map((one) => [keyOf(one), one])));
    // Argo CD no longer counts a resource that has become a hook as the application's.
    const dropped = [...had].filter(([key, one]) => !has.has(key) || (isHook(has.get(key)!) && !isHook(one)));

    const isFrozen = this.isFrozen(old);
    const inputsOf = ({ manifest: { spec } }: Entry): unknown => [sourcesOf(spec), treeAt(spec, 'destination')];
    const isLeftBehind = this.compareDestination(old) === 'other' || compareProviders(old, current) === 'other';
    if (isLeftBehind || (isFrozen && !isDeepStrictEqual(inputsOf(old), inputsOf(current)))) {
      return new Map(dropped.map(([key]) => [key, 'kept']));
    }
    const removals = pruning({
      spec: (isFrozen ? old : current).manifest.spec,
      wanted: [...has.values()],
      changed: [...has].filter(([key, one]) => !isDeepStrictEqual(had.get(key), one)).map(([, one]) => one),
      dropped: dropped.map(([, one]) => one),
    });
    return new Map(dropped.map(([key, one]) => [key, removals.get(one)!]));
  }

  /** Whether the live application keeps its old spec, since its set may not update it. */
  private isFrozen(entry: Entry): boolean {
    const set = this.successorOf(entry)?.parent;
    return set?.kind === 'ApplicationSet' && set.key === entry.parent?.key && !setMay('update', set.manifest);
  }
}

/** One live object, in the Argo CD of `neighbour`. */
function identityOf({ kind, namespace, name }: Pick<Entry, 'kind' | 'namespace' | 'name'>, neighbour: Entry): string {
  return JSON.stringify([kind, namespace, name, neighbour.qualifier]);
}
