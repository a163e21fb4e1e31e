// The objects of one PATH: those that it declares, and those that its sets and applications give in turn.
import { isDeepStrictEqual } from 'node:util';
import { settingsFor } from './argo-settings';
import { textAt } from './data';
import { withRepository } from './repository-use';
import { Context } from './session';
import { Declared, fromRendered, Input, isArgoObject, isClusterSecret, UNKNOWN_KIND } from '../input/declared';
import { expandSet } from './sets/expand';
import { Tree } from '../../values/value';

const MAX_DEPTH = 10;
const MAX_OBJECTS = 20_000;

export interface Entry extends Declared {
  /** The same for one object on both sides of a diff. */
  readonly key: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  /** Such as `web`, `team/web` outside Argo CD's namespace, or `web (prod)` beside another of its name. */
  readonly label: string;
  /** Its stack, file or parent if another object has the same name, and else empty. */
  readonly qualifier: string;
  /** The set or the application that gives it. */
  readonly parent?: Entry;
  readonly depth: number;
}

export class Inventory {
  public readonly entries = new Map<string, Entry>();
  /** The cluster Secrets that the input declares. */
  public readonly clusters: Tree[];
  /** The URL of each source and of each Git generator. */
  public readonly urls = new Set<string>();
  private readonly declaredClusters: Declared[];
  private readonly names = new Set<string>();

  /** `ambiguous` has the keys that more than one object has. */
  constructor(
    public readonly input: Input,
    public readonly context: Context,
    ambiguous: Set<string>,
  ) {
    for (const object of input.objects) {
      const entry = this.toEntry(object, '');
      const qualified = ambiguous.has(entry.key) ? this.toEntry(object, object.origin) : entry;
      // One stack or file can hold the same name twice.
      const unique = this.entries.has(qualified.key)
        ? this.toEntry(object, object.resource?.address ?? `${object.origin} ${this.entries.size}`)
        : qualified;
      this.add(unique);
    }
    this.declaredClusters = input.objects.filter(({ manifest }) => isClusterSecret(manifest));
    this.clusters = this.declaredClusters.map(({ manifest }) => manifest);
  }

  /** The context for rendering an object, with what is known of its Argo CD and of its destination. */
  public contextOf(object: Declared): Context {
    const { context } = this;
    if (!object.argoCd) return context;
    return {
      ...context,
      settings: settingsFor(object.manifest, context.settings, object.argoCd, this.clustersOf(object)),
    };
  }

  /** The cluster Secrets of an object's Argo CD: the declared ones, and any others that have been read from it. */
  public clustersOf({ argoCd }: Declared): Tree[] {
    if (!argoCd?.clusters) return this.clusters;
    const nameOf = (secret: Tree): string => textAt(secret, 'metadata', 'name');
    const own = this.declaredClusters.filter((one) => one.argoCd?.id === argoCd.id).map(({ manifest }) => manifest);
    const names = new Set(own.map(nameOf));
    return [...own, ...argoCd.clusters.filter((secret) => !names.has(nameOf(secret)))];
  }

  /** Whether a name given with `--app` has turned up so far. */
  public has(app: string): boolean {
    return this.names.has(app);
  }

  /** The applications of a set. */
  public expand(set: Entry): Promise<Tree[]> {
    return expandSet(set.manifest, this.contextOf(set), this.clustersOf(set));
  }

  /**
   * Adds the Applications and sets among the resources of `parent`. One that is known is skipped, which ends the
   * cycle of a root application that manages itself.
   */
  public addChildren(parent: Entry, resources: Tree[]): void {
    for (const resource of resources.filter(isFollowed)) {
      const object = {
        ...fromRendered(resource),
        origin: parent.origin,
        sensitive: parent.sensitive,
        secrets: parent.secrets,
        argoCd: parent.argoCd,
      };
      const entry = this.toEntry(object, parent.qualifier, parent);
      const known = this.entries.get(entry.key);
      const isOther =
        known && known.parent?.key !== parent.key && !isDeepStrictEqual(known.manifest.spec, entry.manifest.spec);
      const child = isOther ? this.toEntry(object, `from ${parent.name}`, parent) : entry;
      if (this.entries.has(child.key)) continue;
      const tooDeep = {
        status: 'failed',
        reason: `it is nested more than the limit of ${MAX_DEPTH} applications deep`,
      } as const;
      this.add(child.depth > MAX_DEPTH ? { ...child, problem: tooDeep } : child);
    }
  }

  private add(entry: Entry): void {
    if (this.entries.size >= MAX_OBJECTS) {
      throw new Error(`there are more than the limit of ${MAX_OBJECTS.toLocaleString('en')} objects`);
    }
    for (const source of withRepository(entry.manifest.spec)) this.urls.add(textAt(source, 'repoURL'));
    this.entries.set(entry.key, entry);
    for (const name of namesOf(entry)) this.names.add(name);
  }

  private toEntry(object: Declared, qualifier: string, parent?: Entry): Entry {
    const { argoNamespace } = this.context.settings;
    const [kind, namespace, name] = identify(object, argoNamespace);
    const label = `${namespace === argoNamespace ? '' : `${namespace}/`}${name}${qualifier && ` (${qualifier})`}`;
    const key = JSON.stringify([kind, namespace, name, qualifier]);
    return { ...object, key, kind, name, namespace, label, qualifier, parent, depth: parent ? parent.depth + 1 : 0 };
  }
}

/** An inventory for each input, with keys that can be compared among them. */
export function inventoriesOf(sides: { input: Input; context: Context }[]): Inventory[] {
  const ambiguous = new Set<string>();
  for (const { input, context } of sides) {
    const seen = new Set<string>();
    for (const object of input.objects) {
      const key = JSON.stringify([...identify(object, context.settings.argoNamespace), '']);
      (seen.has(key) ? ambiguous : seen).add(key);
    }
  }
  return sides.map(({ input, context }) => new Inventory(input, context, ambiguous));
}

/** Whether a resource has resources or applications of its own. */
export function isFollowed(resource: Tree): boolean {
  return isArgoObject(resource) && (resource.kind === 'Application' || resource.kind === 'ApplicationSet');
}

/** Whether an object gives resources or applications, or may for all that is known of it. */
export function hasResources({ manifest }: Declared): boolean {
  return isFollowed(manifest) || manifest.kind === UNKNOWN_KIND;
}

/** Whether `--app` lets an object through. */
export function isChosen(entry: Entry, apps: string[]): boolean {
  return apps.length === 0 || namesOf(entry).some((name) => apps.includes(name));
}

/** The names by which `--app` can choose an object. That of a set stands for its applications. */
function namesOf({ name, namespace, label, parent }: Entry): string[] {
  return [name, `${namespace}/${name}`, label, ...(parent?.kind === 'ApplicationSet' ? [parent.name] : [])];
}

function identify({ manifest }: Declared, argoNamespace: string): [kind: string, namespace: string, name: string] {
  return [
    textAt(manifest, 'kind'),
    textAt(manifest, 'metadata', 'namespace') || argoNamespace,
    textAt(manifest, 'metadata', 'name'),
  ];
}
