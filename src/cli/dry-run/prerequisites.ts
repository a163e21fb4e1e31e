// What a change brings into a cluster for other resources to use. A dry run cannot see it, since nothing is stored.
import { isDeepStrictEqual } from 'node:util';
import { isApplied, isDefinition } from '../../argocd/deletion';
import { Tree } from '../../values/value';
import { Installations } from '../check/installations';
import { RenderedApplication, Surroundings } from '../check/judge';
import { applicationSpecOf } from '../input/spec';
import { Memo } from '../io/memo';
import { listAt, textAt, treeAt } from '../render/data';
import { Entry } from '../render/inventory';
import { idOf, kindDefinedBy } from '../render/resources';

const known = new WeakMap<Surroundings, Memo<Prerequisites>>();

export class Prerequisites {
  /** Those of all applications that deploy to the same cluster as this one. */
  public static of(application: Entry, surroundings: Surroundings): Prerequisites {
    const installations = Installations.of(surroundings);
    const cluster = installations.destinationOf(application);
    const isThere = (entry: Entry): boolean =>
      entry.kind === 'Application' && installations.destinationOf(entry) === cluster;
    if (!known.has(surroundings)) known.set(surroundings, new Memo());
    return known.get(surroundings)!.get([cluster], () => {
      const rendered = surroundings.applications.filter(({ entry }) => isThere(entry));
      return new Prerequisites(surroundings.entries.filter(isThere), rendered);
    });
  }

  private readonly namespaces = new Set<string>();
  /** By `group/kind`. */
  private readonly definitions = new Map<string, Tree>();
  private readonly names = new Set<string>();

  private constructor(applications: Entry[], rendered: RenderedApplication[]) {
    for (const { syncPolicy, destination } of applications.map(({ manifest }) => applicationSpecOf(manifest))) {
      if (syncPolicy?.syncOptions?.includes('CreateNamespace=true')) this.namespaces.add(destination?.namespace ?? '');
    }
    for (const resource of rendered.flatMap(({ resources }) => resources).filter(isApplied)) {
      const { group, kind, name } = idOf(resource);
      this.names.add(name);
      if (!group && kind === 'Namespace') this.namespaces.add(name);
      if (isDefinition(resource)) this.definitions.set(kindDefinedBy(resource), resource);
    }
  }

  public hasNamespace(name: string): boolean {
    return this.namespaces.has(name);
  }

  /** The CRD of a custom resource. */
  public definitionOf(resource: Tree): Tree | undefined {
    const { group, kind } = idOf(resource);
    return this.definitions.get(`${group}/${kind}`);
  }

  /** Whether a message names a resource of the change, such as a Pod's ServiceAccount. */
  public isNamedIn(message: string): boolean {
    const words = message.match(/[a-z\d]([\w.:-]*[a-z\d])?/gi) ?? [];
    return words.some((word) => this.names.has(word));
  }
}

/** Whether a CRD has the version of a custom resource. */
export function serves(definition: Tree, resource: Tree): boolean {
  return versionOf(definition, resource).served === true;
}

/** Whether two CRDs accept the same in that version. */
export function haveSameSchema(definition: Tree, other: Tree, resource: Tree): boolean {
  return isDeepStrictEqual(versionOf(definition, resource).schema, versionOf(other, resource).schema);
}

function versionOf(definition: Tree, resource: Tree): Tree {
  const name = textAt(resource, 'apiVersion').split('/').at(-1);
  return treeAt(listAt(definition, 'spec', 'versions').find((version) => textAt(version, 'name') === name));
}
