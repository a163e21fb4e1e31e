// The live copies of declared objects.
import { Live, LiveArgoCd } from './argo-cd';
import { listObjects } from './objects';
import { Kind, KINDS } from '../../argocd/kinds';
import { isUnknown } from '../../values/unknown';
import { Tree } from '../../values/value';
import { ClusterError } from '../cluster/errors';
import { Declared } from '../input/declared';
import { textAt } from '../render/data';

/** The objects of one kind in one Argo CD, by namespace and name. */
type Listing = Map<string, Tree>;

export class LiveCopies {
  /** Lists each kind once in each Argo CD, in the namespaces of these objects. */
  public static async read(objects: Declared[], live: Live): Promise<LiveCopies> {
    const copies = new LiveCopies(live);
    const readable = objects.filter(hasKnownName);
    const argoCds = new Set(readable.flatMap((object) => live.of(object) ?? []));
    for (const argoCd of argoCds) {
      const own = readable.filter((object) => live.of(object) === argoCd);
      await Promise.all((Object.keys(KINDS) as Kind[]).map((kind) => copies.list(argoCd, kind, own)));
    }
    return copies;
  }

  /** What could not be listed, and why. */
  public readonly notChecked: string[] = [];
  private readonly listings = new Map<string, Listing>();

  private constructor(private readonly live: Live) {}

  /** Whether it is known if the cluster has the object. */
  public knows(object: Declared): boolean {
    return hasKnownName(object) && this.listingOf(object) !== undefined;
  }

  /** As the API server has it. */
  public of(object: Declared): Tree | undefined {
    return this.listingOf(object)?.get(placeOf(object.manifest, this.live.of(object)!));
  }

  /** Every object that has been listed, declared or not. */
  public all(): Tree[] {
    return [...this.listings.values()].flatMap((listing) => [...listing.values()]);
  }

  private listingOf({ argoCd, manifest }: Declared): Listing | undefined {
    return this.listings.get(`${argoCd?.id} ${manifest.kind}`);
  }

  private async list(argoCd: LiveArgoCd, kind: Kind, objects: Declared[]): Promise<void> {
    const own = objects.filter(({ manifest }) => manifest.kind === kind);
    if (own.length === 0) return;
    const namespaces = own.map(({ manifest }) => namespaceOf(manifest, argoCd));
    try {
      const found = await listObjects(argoCd.cluster, kind, namespaces, ({ status: _status, ...object }) => object);
      const listing = new Map(found.map((object) => [placeOf(object, argoCd), object]));
      this.listings.set(`${own[0].argoCd!.id} ${kind}`, listing);
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      this.notChecked.push(`the ${kind}s in ${argoCd.name}: ${error.message}`);
    }
  }
}

export function hasKnownName({ manifest, problem }: Declared): boolean {
  return !problem && !['name', 'namespace'].some((key) => isUnknown(textAt(manifest, 'metadata', key)));
}

function namespaceOf(manifest: Tree, argoCd: LiveArgoCd): string {
  return textAt(manifest, 'metadata', 'namespace') || argoCd.namespace;
}

function placeOf(manifest: Tree, argoCd: LiveArgoCd): string {
  return `${namespaceOf(manifest, argoCd)}/${textAt(manifest, 'metadata', 'name')}`;
}
