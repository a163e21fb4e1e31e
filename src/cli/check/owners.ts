// Resources with two owners. Each sync or deploy undoes the other's, and either owner can delete the resource.
import { Installations, nameKeyOf } from './installations';
import { Judge, Judgement, Surroundings } from './judge';
import { scopeOf } from './scopes';
import { isApplied, isDefinition } from '../../argocd/deletion';
import { RENDERED_RULES } from '../../checks/rendered';
import { append } from '../../values/lists';
import { Tree } from '../../values/value';
import { someOf } from '../io/phrases';
import { listAt, textAt } from '../render/data';
import { Entry } from '../render/inventory';
import { idOf, labelOf, ResourceId } from '../render/resources';

/** By the key of a resource in its cluster. */
interface Owners {
  readonly applications: Map<string, Entry[]>;
  /** The object that Terraform manages. */
  readonly managed: Map<string, Entry>;
}

const RELEASE_FROM_PARENT =
  'keep one owner; before you delete a file, sync it with the annotation argocd.argoproj.io/sync-options: ' +
  'Prune=false,Delete=false, so that its object stays';

const indexes = new WeakMap<Surroundings, Owners>();

export const judgeOwners: Judge = async ({ entry, resources }, surroundings) => {
  if (!indexes.has(surroundings)) indexes.set(surroundings, findOwners(surroundings));
  const { applications, managed } = indexes.get(surroundings)!;
  const [byApplications, byStack] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const [key, id] of ownedBy(entry, resources, surroundings)) {
    // A file and a parent may both declare the application itself.
    const others = applications.get(key)!.filter((other) => !isSameApplication(other, entry, surroundings));
    if (others.length > 0) append(byApplications, describe(others), labelOf(id));
    if (managed.has(key)) append(byStack, managed.get(key)!.resource!.stack, labelOf(id));
  }
  // A parent in the PATH gets the finding itself.
  const parents = (entry.resource && applications.get(keyOfObject(entry, surroundings))) ?? [];
  const liveParents = parents.filter((parent) => surroundings.undeclared.includes(parent));

  const finding = (clause: string, fix: string): Judgement => ({
    rule: RENDERED_RULES.twoOwners,
    path: ['metadata', 'name'],
    problem: `is ${JSON.stringify(entry.name)}, which ${clause}`,
    fix,
  });
  return [
    ...[...byApplications].map(([others, labels]) =>
      finding(`deploys ${someOf(labels)}, and ${others}`, 'keep each resource in one application'),
    ),
    ...[...byStack].map(([stack, labels]) =>
      finding(`deploys ${someOf(labels)}, and so does the stack ${JSON.stringify(stack)}`, RELEASE_FROM_PARENT),
    ),
    ...liveParents.map((parent) =>
      finding(
        `the stack ${JSON.stringify(entry.resource!.stack)} deploys, and ${describe([parent])}`,
        RELEASE_FROM_PARENT,
      ),
    ),
  ];
};

function findOwners(surroundings: Surroundings): Owners {
  const installations = Installations.of(surroundings);
  const applications = new Map<string, Entry[]>();
  for (const { entry, resources } of surroundings.applications) {
    for (const key of ownedBy(entry, resources, surroundings).keys()) append(applications, key, entry);
  }
  for (const entry of surroundings.undeclared) {
    const cluster = installations.destinationOf(entry);
    for (const resource of listAt(entry.manifest, 'status', 'resources')) {
      const [group, kind, namespace, name] = ['group', 'kind', 'namespace', 'name'].map((key) => textAt(resource, key));
      append(applications, keyIn(cluster, { group, kind, namespace, name }), entry);
    }
  }
  const managed = surroundings.entries.filter(({ resource }) => resource);
  return { applications, managed: new Map(managed.map((entry) => [keyOfObject(entry, surroundings), entry])) };
}

function keyOfObject(entry: Entry, surroundings: Surroundings): string {
  return keyIn(Installations.of(surroundings).homeOf(entry), { ...idOf(entry.manifest), namespace: entry.namespace });
}

/** Argo CD does not mark a CRD as an application's. */
function ownedBy(application: Entry, resources: Tree[], surroundings: Surroundings): Map<string, ResourceId> {
  const cluster = Installations.of(surroundings).destinationOf(application);
  const ids = resources
    .filter((one) => isApplied(one) && !isDefinition(one) && textAt(one, 'metadata', 'name'))
    .map((one) =>
      scopeOf(one, application, surroundings) === 'cluster' ? { ...idOf(one), namespace: '' } : idOf(one),
    );
  return new Map(ids.map((id) => [keyIn(cluster, id), id]));
}

function keyIn(cluster: string, { group, kind, namespace, name }: ResourceId): string {
  return JSON.stringify([cluster, group, kind, namespace, name]);
}

function isSameApplication(first: Entry, second: Entry, surroundings: Surroundings): boolean {
  if (first.name !== second.name) return false;
  const installations = Installations.of(surroundings);
  return nameKeyOf(first) === nameKeyOf(second) && installations.homeOf(first) === installations.homeOf(second);
}

function describe(others: Entry[]): string {
  const names = [...new Set(others.map(({ label }) => JSON.stringify(label)))];
  return `${names.length === 1 ? 'so does the application' : 'so do the applications'} ${someOf(names)}`;
}
