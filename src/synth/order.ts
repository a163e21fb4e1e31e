// The `depends_on` of a stack's objects: what users ask for, and what is found by name and URL.
import { ITerraformDependable, TerraformDataSource, TerraformModule, TerraformResource, TerraformStack } from 'cdktf';
import { Construct, IConstruct } from 'constructs';
import { Built } from './build';
import { Installation } from './installations';
import { ManagedObject } from './managed-object';
import { enclosingStack } from './stack';
import { factsOf } from '../argocd/kinds';
import { Catalog } from '../checks/catalog';
import { addressOf } from '../terraform/generated-resource';
import { addressesIn, addressIn, referenceTo, StackIndex } from '../terraform/stack-index';
import { Marker } from '../values/marker';
import { Manifest } from '../values/value';

/** Marks a construct that stands in `dependsOn` for all the resources below it, as one without an `fqn` does. */
export const GROUP = new Marker<true>('Group');

/** The `dependsOn` of a construct of this library, and the child that gets it as `depends_on`. */
export interface Dependent {
  readonly element: IConstruct;
  readonly dependsOn: ITerraformDependable[];
}

/**
 * The addresses that each object depends on. `readers` are the stack's data sources of this library, which can be part
 * of a cycle.
 */
export function orderObjects(
  builds: Built<ManagedObject>[],
  readers: { address: string; dependsOn: string[] }[],
  installations: Map<Built, Installation<ManagedObject>>,
  index: StackIndex,
): Map<Built, string[]> {
  const declaredBy = declaredDependencies(index.stack);
  const order = new Map<Built, string[]>();
  const edges = new Map(readers.map(({ address, dependsOn }) => [address, dependsOn]));
  const byAddress = new Map<string, Built<ManagedObject>>();
  for (const built of builds) {
    const { main, last } = built.object.resources;
    order.set(built, declaredBy({ element: main, dependsOn: built.object.dependsOn }));
    byAddress.set(addressOf(main), built);
    if (last !== main) edges.set(addressOf(last), [addressOf(main)]);
  }

  const edgesFrom = (address: string): string[] => {
    const built = byAddress.get(address);
    if (!built) return edges.get(address) ?? index.referencesOf(address);
    const { main } = built.object.resources;
    if (!edges.has(address)) {
      edges.set(address, [
        ...index.referencesIn(main.metaArguments()),
        ...index.throughProvider(main),
        ...addressesIn(built.code),
      ]);
    }
    return [...order.get(built)!, ...edges.get(address)!];
  };
  const leadsTo = (start: string, goal: string): boolean => {
    const seen = new Set([start]);
    for (const address of seen) for (const next of edgesFrom(address)) seen.add(next);
    return seen.has(goal);
  };
  for (const built of builds) {
    const { catalog, objects } = installations.get(built)!;
    const own = addressOf(built.object.resources.main);
    const dependsOn = order.get(built)!;
    for (const manifest of neededBy(built.manifest, catalog)) {
      const address = addressOf(objects.get(manifest)!.resources.last);
      // A dependency that the user has not asked for must not close a cycle.
      if (!dependsOn.includes(address) && !leadsTo(address, own)) dependsOn.push(address);
    }
  }
  return order;
}

/** The projects, clusters and credentials that a manifest names. */
function neededBy(manifest: Manifest, catalog: Catalog): Manifest[] {
  const { projects = [], repositories = [], destinations = [] } = factsOf(manifest).references?.(manifest.spec) ?? {};
  return [
    ...projects.flatMap((name) => catalog.project(name) ?? []),
    ...destinations.flatMap((destination) => catalog.cluster(destination) ?? []),
    ...repositories.flatMap((url) =>
      (projects.length ? projects : [undefined]).flatMap((project) => catalog.credentialsFor(url, project)),
    ),
  ];
}

/** Gives a function that finds the addresses in this stack that `dependsOn` and `node.addDependency` ask for. */
export function declaredDependencies(stack: TerraformStack): (dependent: Dependent) => string[] {
  const found = new Map<IConstruct, string[]>();
  const below = (target: IConstruct): string[] => {
    if (!found.has(target)) {
      found.set(
        target,
        target.node
          .findAll()
          .filter(hasAddress)
          .map((element) => referenceTo(element)!),
      );
    }
    return found.get(target)!;
  };
  const isHere = (target: unknown): boolean => !Construct.isConstruct(target) || enclosingStack(target) === stack;
  return ({ element, dependsOn }) => {
    const addresses = [
      ...dependsOn.filter(isHere).flatMap((target) => (isGroup(target) ? below(target) : addressIn(stack, target.fqn))),
      ...nodeDependencies(element, stack).filter(isHere).flatMap(below),
    ];
    return [...new Set(addresses)].filter((address) => !below(element.node.scope!).includes(address));
  };
}

/** The other stacks that hold what a construct depends on. */
export function otherStacksOf({ element, dependsOn }: Dependent, stack: TerraformStack): TerraformStack[] {
  const targets = [...(dependsOn as unknown[]).filter(Construct.isConstruct), ...nodeDependencies(element, stack)];
  return targets
    .flatMap((target) => enclosingStack(target) ?? target.node.findAll().filter(TerraformStack.isStack))
    .filter((other) => other !== stack);
}

function isGroup(target: ITerraformDependable): target is ITerraformDependable & IConstruct {
  return Construct.isConstruct(target) && (GROUP.get(target) ?? !target.fqn);
}

function hasAddress(construct: IConstruct): construct is TerraformResource {
  const isResource =
    TerraformResource.isTerraformResource(construct) || TerraformDataSource.isTerraformDataSource(construct);
  return isResource || construct instanceof TerraformModule;
}

/** Those of a construct and of all that it is in, below the stack. */
function nodeDependencies(construct: IConstruct, stack: TerraformStack): IConstruct[] {
  return construct === stack ? [] : [...construct.node.dependencies, ...nodeDependencies(construct.node.scope!, stack)];
}
