// Keeps watches running, and hands out what they saw in the order in which it happened.
import { setTimeout as sleep } from 'node:timers/promises';
import { mayLackApplications, withOwnedApplications } from './application-set';
import { Reading } from './rollout';
import { keyOf, Target, typeOf, WatchedObject } from './verdict';
import { Application, ApplicationSet } from '../../argocd/types.generated';
import { Cluster } from '../cluster/cluster';
import { ClusterError } from '../cluster/errors';

const RESTART_MILLISECONDS = 1500;

/** The objects of one kind in one namespace, which one watch serves. */
interface Group {
  readonly targets: Map<string, Target>;
  /** The names that have been read since the watch last started. */
  readonly read: Set<string>;
  isWatched: boolean;
}

/** The readings of the objects that a wait follows. */
export class Feed {
  private readonly groups = new Map<string, Group>();
  private readonly versions = new Map<string, bigint>();
  private readonly readings: Reading[] = [];
  private failure?: unknown;

  /** A watch of one name needs fewer rights and less memory than one of a whole namespace. */
  public constructor(
    private readonly cluster: Cluster,
    private readonly watchesByName: (target: Target) => boolean,
  ) {}

  /**
   * Follows these objects too, and gives the readings since the last call. It throws while the cluster cannot be read.
   */
  public async next(targets: Target[]): Promise<Reading[]> {
    for (const target of targets) {
      const key = keyOf({ ...target, name: '' });
      if (!this.groups.has(key)) this.groups.set(key, { targets: new Map(), read: new Set(), isWatched: false });
      this.groups.get(key)!.targets.set(target.name, target);
    }
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
    for (const group of this.groups.values()) {
      await this.readNew(group);
      if (!group.isWatched) void this.watch(group);
    }
    await this.findOwnedApplications();
    return this.readings.splice(0);
  }

  /** Adds a reading, unless a newer one has come by another way. */
  public add(target: Target, object: WatchedObject, isDeleted = false): void {
    const version = BigInt(object.metadata.resourceVersion!);
    if (version < (this.versions.get(keyOf(target)) ?? 0n)) return;
    this.versions.set(keyOf(target), version);
    this.readings.push({ target, object: isDeleted ? undefined : object });
  }

  /** Only a set's last reading is judged, so only that one needs its applications. */
  private async findOwnedApplications(): Promise<void> {
    // The loop also reaches the readings that arrive while it waits.
    for (const [index, { target, object }] of this.readings.entries()) {
      if (target.kind !== 'ApplicationSet' || !object || !mayLackApplications(object as ApplicationSet)) continue;
      if (this.readings.slice(index + 1).some((later) => keyOf(later.target) === keyOf(target))) continue;
      const all = await this.cluster.list<Application>(typeOf({ ...target, kind: 'Application' }), target.namespace);
      this.readings[index] = { target, object: withOwnedApplications(object as ApplicationSet, all) };
    }
  }

  /** A watch does not say what is missing, or what was deleted before it began. */
  private async readNew({ targets, read }: Group): Promise<void> {
    const unread = [...targets.values()].filter(({ name }) => !read.has(name));
    if (unread.length === 0) return;
    const objects = await this.cluster.getAll<WatchedObject>(
      unread[0].namespace,
      unread.map((target) => `${typeOf(target)}/${target.name}`),
    );
    for (const target of unread) {
      const object = objects.find(({ metadata }) => metadata.name === target.name);
      if (object) this.add(target, object);
      else this.readings.push({ target });
      read.add(target.name);
    }
  }

  private async watch(group: Group): Promise<void> {
    const [first] = group.targets.values();
    group.isWatched = true;
    try {
      await this.cluster.watch<WatchedObject>(
        typeOf(first),
        first.namespace,
        this.watchesByName(first) ? first.name : undefined,
        ({ type, object }) => {
          const target = group.targets.get(object.metadata?.name ?? '');
          if (target) this.add(target, object, type === 'DELETED');
        },
      );
    } catch (error) {
      // If the cluster is out of reach, the next read says so. If only watches are broken, the reads go on in their
      // place.
      if (!(error instanceof ClusterError && error.failure === 'unreachable')) this.failure = error;
    }
    await sleep(RESTART_MILLISECONDS, undefined, { ref: false });
    group.isWatched = false;
    group.read.clear();
  }
}
