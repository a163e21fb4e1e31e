// Which objects belong to one Argo CD, and which applications deploy to one cluster. A PATH may hold several of each.
import * as path from 'node:path';
import { withGlobalProjects } from './global-projects';
import { Surroundings } from './judge';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { Unknown } from '../../argocd/application-set/unknown';
import { prune } from '../../argocd/zero-values';
import { Catalog } from '../../checks/catalog';
import { Subject } from '../../checks/rule';
import { append } from '../../values/lists';
import { isUnknown } from '../../values/unknown';
import { isTree, Manifest, mapChildren, Tree, Value } from '../../values/value';
import { Destinations, rootOf } from '../diff/clusters';
import { asWritten } from '../input/declared';
import { Memo } from '../io/memo';
import { treeAt } from '../render/data';
import { secretData } from '../render/given-values';
import { Entry } from '../render/inventory';

const known = new WeakMap<Surroundings, Installations>();

export class Installations {
  public static of(surroundings: Surroundings): Installations {
    if (!known.has(surroundings)) known.set(surroundings, new Installations(surroundings));
    return known.get(surroundings)!;
  }

  private readonly destinations: Destinations;
  /** The cluster that the objects of each stack or file go to, as far as a provider names it. */
  private readonly providers = new Map<string, string>();
  /** Those of them that two folders or stacks give an object of one name, which shows that they differ after all. */
  private readonly divided = new Set<string>();
  private readonly members = new Map<string, Entry[]>();
  private readonly projectsAndSecrets: Entry[];
  private readonly manifests = new Memo<Manifest>();
  private readonly catalogs = new Memo<Catalog>();

  constructor(private readonly surroundings: Pick<Surroundings, 'entries' | 'liveOf'>) {
    const { entries } = surroundings;
    this.destinations = new Destinations(entries);
    for (const { origin, resource } of entries.filter((entry) => entry.resource?.cluster)) {
      const settings = JSON.stringify(resource!.cluster);
      // One expression may have another value in each stack.
      this.providers.set(origin, settings.includes('${') ? origin : settings);
    }
    const areas = new Map<string, string>();
    for (const entry of entries.filter(({ parent }) => !parent)) {
      const key = `${this.providerOf(entry)} ${nameKeyOf(entry)}`;
      if ((areas.get(key) ?? areaOf(entry)) !== areaOf(entry)) this.divided.add(this.providerOf(entry));
      areas.set(key, areaOf(entry));
    }
    for (const entry of entries.filter(({ parent }) => parent?.kind !== 'ApplicationSet')) {
      const home = this.homeOf(entry);
      append(this.members, home, entry);
    }
    this.projectsAndSecrets = entries.filter(isProjectOrSecret);
  }

  /** A key for the cluster that holds an object. */
  public homeOf(entry: Entry): string {
    const { parent } = entry;
    if (parent) return parent.kind === 'Application' ? this.destinationOf(parent) : this.homeOf(parent);
    const provider = this.providerOf(entry);
    return JSON.stringify([provider, this.divided.has(provider) ? areaOf(entry) : '']);
  }

  /** A key for the cluster that an application deploys to. */
  public destinationOf(application: Entry): string {
    const { name, server } = this.destinations.of(application);
    if (server === LOCAL_CLUSTER.server) return this.homeOf(application);
    // A name means something only to one Argo CD.
    if (!server || isUnknown(server)) return JSON.stringify([this.homeOf(application), server, name]);
    return server;
  }

  /** An object as the rules take it, beside the other objects of its Argo CD. */
  public subjectOf(entry: Entry): Subject {
    return { manifest: this.manifestOf(entry), version: entry.argoCdVersion, catalog: this.catalogOf(entry) };
  }

  /** Of two objects with one name, the first counts: its own, then one from a folder nearby, then the live one. */
  private catalogOf(entry: Entry): Catalog {
    const home = this.homeOf(entry);
    const live = this.surroundings.liveOf(entry);
    const isWide = !isProjectOrSecret(entry);
    return this.catalogs.get([home, isWide], () => {
      const own = this.members.get(home) ?? [];
      const declared = [...own, ...(isWide ? this.borrowedBy(entry, own) : [])];
      const manifests = declared.map((one) => this.manifestOf(one));
      if (!isWide || !live) return new Catalog(manifests);
      const all = [...manifests, ...live.objects.map((object) => toManifest(object))];
      return new Catalog(withGlobalProjects(all, live.settings));
    });
  }

  /** Where each folder stands for a cluster, projects and Secrets are often in a folder beside the applications. */
  private borrowedBy(entry: Entry, own: Entry[]): Entry[] {
    const [provider, area] = [this.providerOf(entry), areaOf(entry)];
    if (!this.divided.has(provider)) return [];
    const taken = new Set(own.map(nameKeyOf));
    const nearest = new Map<string, { closeness: number; entries: Entry[] }>();
    for (const other of this.projectsAndSecrets) {
      if (this.providerOf(other) !== provider || taken.has(nameKeyOf(other))) continue;
      const [closeness, best] = [sharedFolders(area, areaOf(other)), nearest.get(nameKeyOf(other))];
      if (closeness === best?.closeness) best.entries.push(other);
      else if (!best || closeness > best.closeness) nearest.set(nameKeyOf(other), { closeness, entries: [other] });
    }
    return [...nearest.values()].flatMap(({ entries }) => (entries.length === 1 ? entries : []));
  }

  private providerOf({ origin, argoCd }: Entry): string {
    return String(argoCd?.id ?? this.providers.get(origin) ?? '');
  }

  private manifestOf(entry: Entry): Manifest {
    return this.manifests.get([entry.key], () => toManifest(asWritten(entry), entry.namespace));
  }
}

/** The same for two declarations of one object. */
export function nameKeyOf({ kind, namespace, name }: Pick<Entry, 'kind' | 'namespace' | 'name'>): string {
  return JSON.stringify([kind, namespace, name]);
}

/** The folder or the stack that an object comes from. */
export function areaOf(entry: Entry): string {
  const { document, origin } = rootOf(entry);
  return document ? path.dirname(origin) : origin;
}

function isProjectOrSecret({ kind }: Entry): boolean {
  return kind === 'AppProject' || kind === 'Secret';
}

function sharedFolders(first: string, second: string): number {
  const [names, others] = [first, second].map((folder) => folder.split(path.sep));
  const index = names.findIndex((name, at) => name !== others[at]);
  return index < 0 ? names.length : index;
}

/** An object in the form that synth gives to the rules. A file may leave its namespace to kubectl. */
function toManifest(object: Tree, namespace?: string): Manifest {
  const { data: _data, ...rest } = object;
  const content = object.kind === 'Secret' ? { ...rest, stringData: secretData(object) } : object;
  const metadata = treeAt(object, 'metadata');
  const placed = { ...content, metadata: { ...metadata, namespace: metadata.namespace || (namespace ?? null) } };
  return prune(withOpaqueUnknowns(placed) as Manifest);
}

function withOpaqueUnknowns(value: Value): Value {
  const isOpen = isUnknown(value) || (isTree(value) && Object.keys(value).some(isUnknown));
  return isOpen ? new Unknown() : mapChildren(value, withOpaqueUnknowns);
}
