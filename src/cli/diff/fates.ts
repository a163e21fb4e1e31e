// What Terraform and Argo CD do with the live copy of something that the old side has.
import { Fate } from './report';
import { Side } from './sides';
import { CASCADE_FINALIZERS, isAutomated } from '../../argocd/application';
import { isUnknown } from '../../values/unknown';
import { Tree, valueAt } from '../../values/value';
import { Stack, TerraformAction } from '../input/declared';
import { applicationSpecOf, setSpecOf } from '../input/spec';
import { stringsIn, textAt, treeAt } from '../render/data';
import { Entry } from '../render/inventory';

/** Whether deleting an application deletes its resources. Nothing, if that is not known until apply. */
export function cascades(application: Tree): boolean | undefined {
  const finalizers = stringsIn(valueAt(application, ['metadata', 'finalizers']));
  if (finalizers.some((finalizer) => CASCADE_FINALIZERS.includes(finalizer))) return true;
  return finalizers.some(isUnknown) ? undefined : false;
}

export class Fates {
  constructor(
    private readonly before: Side,
    private readonly after: Side,
  ) {}

  /** What the next deploy does to the resource that holds an object. Nothing, if the resource goes on holding it. */
  public actionOn({ key, resource }: Entry): TerraformAction | undefined {
    const stack = resource && this.stackAfter(resource.stack);
    if (!stack) return resource?.action;
    const addresses = withMoves(resource.address, stack);
    const current = this.after.objects.get(key)?.resource;
    if (current?.stack === stack.name && addresses.includes(current.address)) return undefined;
    return addresses.some((address) => stack.forgotten.has(address)) ? 'forget' : 'destroy';
  }

  /** The fate of an object that the new side does not have. */
  public ofObject(entry: Entry): Fate {
    const { parent } = entry;
    if (!parent) return this.actionOn(entry) === 'forget' ? 'kept' : 'deleted';
    if (parent.kind === 'Application') return this.ofResource(entry.manifest, parent);
    const set = this.after.objects.get(parent.key);
    if (!set) return this.ofObject(parent);
    const policy = setSpecOf(set.manifest).syncPolicy?.applicationsSync;
    return policy === 'create-only' || policy === 'create-update' ? 'kept' : 'deleted';
  }

  /** The fate of a resource that `owner`, of the old side, no longer has. */
  public ofResource(resource: Tree, owner: Entry): Fate {
    const current = this.after.objects.get(owner.key);
    const spec = applicationSpecOf((current ?? owner).manifest);
    const annotations = treeAt(resource, 'metadata', 'annotations');
    // The resource's own options come before the application's.
    const options = [
      ...textAt(annotations, 'argocd.argoproj.io/sync-options').split(','),
      ...stringsIn(spec.syncPolicy?.syncOptions),
    ].map((text) => text.trim());
    const option = (name: string): string | undefined =>
      options.find((text) => text.startsWith(`${name}=`))?.split('=')[1];

    if (!current) {
      const isKept = option('Delete') === 'false' || annotations['helm.sh/resource-policy'] === 'keep';
      return isKept || cascades(owner.manifest) === false ? 'kept' : this.ofObject(owner);
    }
    if (option('Prune') === 'false' || 'argocd.argoproj.io/hook' in annotations || 'helm.sh/hook' in annotations) {
      return 'kept';
    }
    const { prune, allowEmpty } = spec.syncPolicy?.automated ?? {};
    const mayPrune = prune && option('Prune') !== 'confirm' && (allowEmpty || current.resources?.length !== 0);
    return isAutomated(spec) && mayPrune ? 'deleted' : 'prunable';
  }

  /** Two single stacks are taken for the same one, since a stack's folder may have been copied under any name. */
  private stackAfter(name: string): Stack | undefined {
    const { stacks } = this.after;
    return this.before.stacks.length === 1 && stacks.length === 1
      ? stacks[0]
      : stacks.find((stack) => stack.name === name);
  }
}

/** An address, and each one that a chain of `moved` blocks takes it to. */
function withMoves(address: string, { moved }: Stack): string[] {
  const chain = [address];
  for (let next = moved.get(address); next && !chain.includes(next); next = moved.get(next)) chain.push(next);
  return chain;
}
