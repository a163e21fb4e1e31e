// The fields of the report that say what a change does to the live objects.
import { compareProviders } from './clusters';
import { DeletedNamespace, Fates, resourcesOf } from './fates';
import { Consequences, Fate, HeldResource, ResourceChange } from './report';
import { Pair, RenderedObject, Side } from './sides';
import { cascades } from '../../argocd/deletion';
import { Tree } from '../../values/value';
import { idOf, keyOf } from '../render/resources';

export class ConsequenceFinder {
  private readonly fates: Fates;
  /** What each deleted Namespace takes along, beside what Argo CD deletes anyway. */
  private readonly contents = new Map<DeletedNamespace, HeldResource[]>();

  constructor(before: Side, after: Side) {
    const fates = (this.fates = new Fates(before, after));
    for (const namespace of fates.deletedNamespaces) this.contents.set(namespace, []);
    for (const owner of this.contents.size > 0 ? before.objects.values() : []) {
      for (const resource of resourcesOf(owner)) {
        const namespace = fates.namespaceOf(resource, owner);
        if (!namespace || fates.ofResource(resource, owner) === 'deleted') continue;
        this.contents.get(namespace)!.push({ ...idOf(resource), application: owner.label });
      }
    }
  }

  /** For a resource that `owner`, of the old side, no longer has. */
  public ofRemoved(resource: Tree, owner: RenderedObject): Pick<ResourceChange, 'fate' | 'withNamespace'> {
    const fate = this.fates.ofResource(resource, owner) ?? 'kept';
    const goesAlong = fate !== 'deleted' && this.fates.namespaceOf(resource, owner);
    return goesAlong ? { fate: 'deleted', withNamespace: true } : { fate };
  }

  /** Every field is undefined for an object that is only updated in place. */
  public ofObject([before, after]: Pair<RenderedObject>): Consequences {
    if (!before) return { otherCluster: after!.resource?.missing ? 'unknown' : undefined };
    const { fates } = this;
    const fate = fates.ofObject(before);
    const replaced = Boolean(after) && isDeletion(fate);
    const action = fates.terraform.actionOn(before);
    const current = fates.successorOf(before);
    const [destination, provider] = [
      before.kind === 'Application' ? fates.compareDestination(before) : 'same',
      current && !before.parent ? compareProviders(before, current) : 'same',
    ];
    const [oldAddress, newAddress] = [before, after].map((object) => object?.resource?.address);
    const hasNewAddress = replaced && action === 'destroy' && newAddress && oldAddress !== newAddress;
    const { parent } = before;
    const hasLeft = replaced && parent && parent.key !== after!.parent?.key;
    const needsImport = after && !replaced && provider !== 'other' && fates.terraform.needsImport(before, after);
    return {
      fate: after ? (replaced ? fate : undefined) : (fate ?? 'kept'),
      replaced: replaced || undefined,
      destroyed: (replaced && action === 'destroy') || undefined,
      addresses: hasNewAddress ? { before: oldAddress!, after: newAddress } : undefined,
      formerParent: hasLeft ? `${parent.kind} ${parent.label}` : undefined,
      forgotten: action === 'forget' && !isOnOtherBackend([before, after]) ? oldAddress : undefined,
      needsImport: needsImport ? after.resource!.stack : undefined,
      moved: destination === 'other' || undefined,
      mayHaveMoved: destination === 'unknown' || undefined,
      otherCluster: provider === 'same' ? undefined : provider === 'other' ? 'certain' : 'unknown',
      cascades: before.kind === 'Application' && (replaced || !after) ? cascades(before.manifest) : undefined,
      ...this.deletedBeside(before, after),
    };
  }

  /** What goes although the new side still has it. */
  private deletedBeside(before: RenderedObject, after: RenderedObject | undefined): Consequences {
    const staying = new Set(after && resourcesOf(after.resources ? after : before).map(keyOf));
    const alsoDeleted = resourcesOf(before)
      .filter((resource) => staying.has(keyOf(resource)) && this.fates.ofResource(resource, before) === 'deleted')
      .map(idOf);
    const namespaces = [...this.contents]
      .filter(([{ owner }]) => owner.key === before.key)
      .map(([{ name }, contents]) => ({ name, contents }));
    return {
      alsoDeleted: alsoDeleted.length > 0 ? alsoDeleted : undefined,
      namespaces: namespaces.length > 0 ? namespaces : undefined,
    };
  }
}

/** Whether something asks for the deletion, even if it is then held up. */
function isDeletion(fate: Fate | undefined): boolean {
  return fate === 'deleted' || fate === 'refused' || fate === 'unconfirmed';
}

/** Whether the stack that forgets the object also takes it over, with a resource of another type. */
function isOnOtherBackend(pair: Pair<RenderedObject>): boolean {
  const [before, after] = pair.map((object) => object?.resource);
  if (!before || before.stack !== after?.stack) return false;
  return before.address.split('.').at(-2) !== after.address.split('.').at(-2);
}
