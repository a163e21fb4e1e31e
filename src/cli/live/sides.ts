// The two sides of a diff whose old side is what the cluster holds.
import { isDeepStrictEqual } from 'node:util';
import { Live } from './argo-cd';
import { withoutLiveProject } from './cluster-secrets';
import { hasKnownName, LiveCopies } from './copies';
import { sidesOfObject } from './object-sides';
import { owningApplication, owningSet } from './owners';
import { nameOf, pairUp, Versions } from './pairs';
import { Tree } from '../../values/value';
import { comparable } from '../drift/comparable';
import { Declared, Input, resourceKeyOf } from '../input/declared';
import { someOf } from '../io/phrases';
import { textAt } from '../render/data';
import { hasResources } from '../render/inventory';
import { idOf, labelOf } from '../render/resources';

export interface LiveSides {
  /** The old side and the new one. */
  readonly inputs: Input[];
  /** What could not be read or compared, and why. */
  readonly notChecked: string[];
  /** Whether the deploy may change an object in a way that the two sides do not show. */
  readonly mayDiffer: boolean;
}

export interface Known {
  /** What Terraform's state has. */
  readonly deployed: Input;
  /** The stacks whose state that is. */
  readonly states: string[];
  /** Whether both inputs come from a plan, which can stand in for a cluster that is out of reach. */
  readonly isPlan: boolean;
  /** Whether the PATH is a folder of YAML, and so may be all that a parent application deploys. */
  readonly isFolder?: boolean;
}

/** `live.input` is what the code declares. */
export async function liveSides(live: Live, known: Known): Promise<LiveSides> {
  const pairs = pairUp(known.deployed.objects, live.input.objects);
  const copies = await LiveCopies.read(
    pairs.map(({ deployed, declared }) => declared ?? deployed!),
    live,
  );
  const sides = new SideBuilder(known, copies, pairs);
  pairs.forEach(({ deployed, declared }) => (declared ? sides.add(declared, deployed) : sides.addRemoved(deployed!)));
  return {
    inputs: [
      { ...known.deployed, objects: sides.before },
      { ...live.input, objects: withoutClusters(sides.after, sides.deleted(live.input)) },
    ],
    notChecked: [
      ...live.notChecked,
      ...copies.notChecked.sort(),
      ...sides.notChecked,
      ...(known.isFolder ? siblingLines(live.input.objects, copies) : []),
    ],
    mayDiffer: sides.mayDiffer,
  };
}

class SideBuilder {
  public readonly before: Declared[] = [];
  public readonly after: Declared[] = [];
  public readonly notChecked: string[] = [];
  public mayDiffer = false;
  private readonly removed: Declared[] = [];
  /** The kind and the name of each object that may give applications on the old side. */
  private readonly parents: Set<string>;
  /** The addresses of the resources whose object has no known name. */
  private readonly unnamed: Set<string>;

  constructor(
    private readonly known: Known,
    private readonly copies: LiveCopies,
    pairs: Versions[],
  ) {
    const objects = pairs.map(({ deployed, declared }) => declared ?? deployed!);
    this.parents = new Set(objects.map(({ manifest }) => `${manifest.kind} ${idOf(manifest).name}`));
    this.unnamed = new Set(objects.filter((object) => !hasKnownName(object)).map(resourceKeyOf));
  }

  public add(declared: Declared, deployed: Declared | undefined): void {
    const { isPlan, states } = this.known;
    const copy = this.copies.of(declared);
    const { resource } = declared;
    if (!this.copies.knows(declared)) {
      this.addUnread(declared, deployed);
    } else if (!copy && deployed && isPlan) {
      this.notChecked.push(`${nameOf(declared)}: the plan has found it, but it is not in the cluster that was reached`);
      this.addUnread(declared, deployed);
    } else if (!copy) {
      this.after.push(deployed && resource ? { ...declared, resource: { ...resource, missing: true } } : declared);
    } else if (!deployed && this.isGivenByAnother(declared, copy)) {
      this.after.push(declared);
    } else {
      const { before, after, unknown } = sidesOfObject(declared, deployed, copy, isPlan);
      const taken = resource && !deployed && states.includes(resource.stack);
      this.before.push(before);
      this.after.push(taken ? { ...after, resource: { ...resource, taken } } : after);
      if (unknown.length === 0) return;
      this.notChecked.push(`${someOf(unknown)} of ${nameOf(declared)}: not known until apply; use --plan`);
      this.mayDiffer ||= hasResources(declared);
    }
  }

  public addRemoved(deployed: Declared): void {
    const { isPlan } = this.known;
    if (!isPlan && this.unnamed.has(resourceKeyOf(deployed))) return;
    const copy = this.copies.of(deployed);
    if (!isPlan && !copy && this.copies.knows(deployed)) return;
    // Its live finalizers decide what goes with it.
    const manifest = copy ? withoutLiveProject(comparable(copy), [deployed.manifest]) : deployed.manifest;
    this.before.push({ ...deployed, manifest });
    this.removed.push(deployed);
  }

  /** The removed objects that Terraform destroys, and does not only forget. */
  public deleted({ stacks }: Input): Declared[] {
    return this.removed.filter(
      ({ resource }) =>
        resource?.action !== 'forget' &&
        !stacks.some(({ name, forgotten }) => name === resource?.stack && forgotten.has(resource.address)),
    );
  }

  private addUnread(declared: Declared, deployed: Declared | undefined): void {
    this.after.push(declared);
    if (!this.known.isPlan) {
      this.before.push(declared);
      this.mayDiffer = true;
      if (!declared.problem && !hasKnownName(declared)) {
        this.notChecked.push(`${nameOf(declared)}: its name is not known until apply; use --plan`);
      }
    } else if (deployed) {
      this.before.push(deployed);
      if (!declared.resource?.updated || !isDeepStrictEqual(deployed.manifest, declared.manifest)) return;
      this.mayDiffer = true;
      this.notChecked.push(
        `${nameOf(declared)}: Terraform updates it although its manifest is the same, which may revert an edit in the ` +
          'cluster; pass --context to see that',
      );
    }
  }

  /** Such an object is on the old side below its set or its application, which shows what becomes of it. */
  private isGivenByAnother(declared: Declared, copy: Tree): boolean {
    if (this.parents.has(`ApplicationSet ${owningSet(copy)}`)) return true;
    const parent = declared.resource && hasResources(declared) ? owningApplication(copy) : undefined;
    return parent !== idOf(copy).name && this.parents.has(`Application ${parent}`);
  }
}

/** The objects, with an Argo CD that no longer has the clusters whose Secrets are among `deleted`. */
function withoutClusters(objects: Declared[], deleted: Declared[]): Declared[] {
  const secrets = deleted.filter(({ manifest }) => manifest.kind === 'Secret');
  if (secrets.length === 0) return objects;
  const gone = new Set(secrets.map(({ argoCd, manifest }) => `${argoCd?.id} ${textAt(manifest, 'metadata', 'name')}`));
  return objects.map((object) => {
    const { argoCd } = object;
    const clusters = argoCd?.clusters?.filter((one) => !gone.has(`${argoCd.id} ${textAt(one, 'metadata', 'name')}`));
    return clusters ? { ...object, argoCd: { ...argoCd, clusters } } : object;
  });
}

/** Files have no state that would tell a deleted file from one that is in another folder. */
function siblingLines(declared: Declared[], copies: LiveCopies): string[] {
  const own = new Set(declared.map((object) => copies.of(object)).filter((copy) => copy !== undefined));
  const parents = new Set([...own].flatMap((copy) => owningApplication(copy) ?? []));
  const others = copies.all().filter((copy) => !own.has(copy) && !owningSet(copy));
  return [...parents].flatMap((parent) => {
    const names = others.filter((copy) => owningApplication(copy) === parent).map((copy) => labelOf(idOf(copy)));
    if (names.length === 0) return [];
    return `${someOf(names)}: deployed by the application ${parent} too, but not in PATH; "diff OLD NEW" shows what a sync prunes`;
  });
}
