// Whether two things are in one cluster. No kubeconfig is read, so a cluster that is named in two ways stays in doubt.
import { isDeepStrictEqual } from 'node:util';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { isUnknown } from '../../values/unknown';
import { Tree } from '../../values/value';
import { isClusterSecret } from '../input/declared';
import { textAt } from '../render/data';
import { secretData } from '../render/given-values';
import { Entry } from '../render/inventory';

export type Sameness = 'same' | 'other' | 'unknown';

/** Each of these settles which cluster a provider reaches, whatever those after it say. */
const DECIDING_ARGUMENTS = ['host', 'config_context_cluster', 'config_context'];

/** The object that a stack or a file declares, and that gives this one. */
export function rootOf(entry: Entry): Entry {
  return entry.parent ? rootOf(entry.parent) : entry;
}

/** Compares the clusters that hold two of Argo CD's objects, by what synth has recorded of their providers. */
export function compareProviders(first: Entry, second: Entry): Sameness {
  const [one, other] = [first, second].map((entry) => rootOf(entry).resource?.cluster);
  if (!one || !other) return 'same';
  const [[way, name], [otherWay, otherName]] = [one, other].map(namingOf);
  if (way === 'host' && otherWay === 'host' && name === otherName) return 'same';
  if (way === otherWay && name !== otherName && !`${name}${otherName}`.includes('${')) return 'other';
  // Two kubeconfigs can each have a context of one name.
  return way === otherWay && name === otherName && isDeepStrictEqual(filesOf(one), filesOf(other)) ? 'same' : 'unknown';
}

function namingOf(settings: Tree): [argument: string, name: string] {
  const argument = DECIDING_ARGUMENTS.find((name) => settings[name]) ?? '';
  const name = textAt(settings, argument);
  return [argument, argument === 'host' ? name.replace(/^https?:\/\/|(:443)?\/*$/g, '').toLowerCase() : name];
}

function filesOf({ config_path: file, config_paths: files }: Tree): unknown[] {
  return [file || files || []].flat();
}

/** The clusters that the applications of one side deploy to. */
export class Destinations {
  /** The servers that the cluster Secrets give to a name. Several Argo CDs may each have their own. */
  private readonly servers = new Map<string, Set<string>>();

  constructor(all: Entry[]) {
    const declared = all.map(({ manifest }) => manifest).filter(isClusterSecret);
    const declaredNames = new Set(declared.map((secret) => textAt(secret, 'metadata', 'name')));
    const registered = [...new Set(all.map(({ argoCd }) => argoCd?.clusters))]
      .flatMap((clusters) => clusters ?? [])
      .filter((secret) => !declaredNames.has(textAt(secret, 'metadata', 'name')));
    for (const manifest of [...declared, ...registered]) {
      const [name, server] = ['name', 'server'].map((key) => textAt(secretData(manifest), key));
      this.servers.set(name, (this.servers.get(name) ?? new Set<string>()).add(server));
    }
  }

  /** An application's destination, with both its name and its server as far as they are known. */
  public of({ manifest }: Entry): Destination {
    const [name, written] = ['name', 'server'].map((key) => textAt(manifest, 'spec', 'destination', key));
    const declared = [...(this.servers.get(name) ?? (name === LOCAL_CLUSTER.name ? [LOCAL_CLUSTER.server] : []))];
    return { name, server: (written || (declared.length === 1 ? declared[0] : '')).replace(/\/+$/, '') };
  }
}

/** Either field may be empty. */
export interface Destination {
  readonly name: string;
  readonly server: string;
}

export function compareDestinations(first: Destination, second: Destination): Sameness {
  const field = first.server && second.server ? 'server' : 'name';
  const names = [first[field], second[field]];
  if (isDeepStrictEqual(first, second) || (names[0] && names[0] === names[1])) return 'same';
  return names.every((name) => name && !isUnknown(name)) ? 'other' : 'unknown';
}
