// What the other stacks and folders of an app have. It is made once for a synthesis, however many stacks ask.
import { TerraformProvider, TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { ASPECTS_RAN, aspectsOf } from './aspects';
import { build } from './build';
import { Declaration, declarationsIn } from './declared-objects';
import { ManagedObject, OBJECT, PlacedObject } from './managed-object';
import { folderOf, OutputFolder } from './scope';
import { enclosingStack } from './stack';
import { KINDS } from '../argocd/kinds';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';
import { areOtherClusters, clusterAddress, ClusterNames, clusterNames } from '../terraform/cluster-address';
import { StackIndex } from '../terraform/stack-index';
import { append } from '../values/lists';
import { Marker } from '../values/marker';
import { Manifest, Value } from '../values/value';

const INDEX = new Marker<AppIndex | undefined>('AppIndex');

export class AppIndex {
  public static of(construct: IConstruct): AppIndex {
    const { root } = construct.node;
    if (!INDEX.get(root)) INDEX.set(root, new AppIndex(root));
    return INDEX.get(root)!;
  }

  /** Drops the index, when the app gains a construct or a synthesis starts. */
  public static reset(construct: IConstruct): void {
    INDEX.set(construct.node.root, undefined);
  }

  public readonly folders: OutputFolder[];
  private readonly constructs: IConstruct[];
  private allDeclarations?: Declaration[];
  private readonly stacks = new Map<TerraformStack, StackIndex>();
  private readonly clusters = new Map<TerraformProvider, ClusterNames>();
  /** Whether the app has more than one place for objects. */
  private readonly hasOthers: boolean;
  private readonly byName = new Map<string, ManagedObject[]>();
  private readonly configuration = new Map<string, ManagedObject[]>();
  private readonly manifests = new Map<ManagedObject, Manifest>();
  private readonly addresses = new Map<TerraformProvider | TerraformStack, string | undefined>();

  private constructor(root: IConstruct) {
    const constructs = (this.constructs = root.node.findAll());
    this.folders = constructs.flatMap((construct) => folderOf(construct) ?? []);
    this.hasOthers = this.folders.length > 0 || constructs.filter(TerraformStack.isStack).length > 1;
    if (!this.hasOthers) return;
    for (const object of constructs.flatMap((construct) => OBJECT.get(construct) ?? [])) {
      const place = this.placeOf(object, object.namespace);
      if (place === undefined) continue;
      append(this.byName, `${place} ${object.kind} ${object.name}`, object);
      if (KINDS[object.kind].isConfiguration) append(this.configuration, place, object);
    }
  }

  /** The projects and Secrets in a namespace of an object's cluster that are deployed apart from it. */
  public projectsAndSecretsElsewhere(object: PlacedObject, namespace: Value): Manifest[] {
    const stack = object.resources && enclosingStack(object.construct);
    const others =
      typeof namespace === 'string' ? (this.configuration.get(this.placeOf(object, namespace) ?? '') ?? []) : [];
    const elsewhere = others.filter(({ construct }) => enclosingStack(construct) !== stack);
    // cdktf runs a stack's aspects only when that stack's turn comes, and they may still widen a project.
    const mayChange = ({ construct }: ManagedObject): boolean =>
      !ASPECTS_RAN.get(enclosingStack(construct)) && aspectsOf(construct).length > 0;
    return (elsewhere.some(mayChange) ? [] : elsewhere).map((other) => {
      if (!this.manifests.has(other)) this.manifests.set(other, build(other).manifest);
      return this.manifests.get(other)!;
    });
  }

  /** Every object that the app declares. */
  public get declarations(): Declaration[] {
    return (this.allDeclarations ??= declarationsIn(this.constructs));
  }

  /** Whether a provider may reach the cluster of an object. Only settings that tell two clusters apart rule it out. */
  public mayReach(provider: TerraformProvider | undefined, object: Declaration): boolean {
    const theirs =
      object.provider ?? (object.usesDefaultProvider ? this.indexOf(object.stack!).defaultProvider : undefined);
    return !provider || !theirs || !areOtherClusters(this.namesOf(provider), this.namesOf(theirs));
  }

  public checkOtherStacks(object: ManagedObject): Finding[] {
    if (!this.hasOthers) return [];
    const stack = enclosingStack(object.construct);
    const twins = this.byName.get(`${this.placeOf(object, object.namespace)} ${object.kind} ${object.name}`);
    const twin = twins?.find(({ construct }) => enclosingStack(construct) !== stack);
    return !twin
      ? []
      : [
          {
            rule: CONSTRUCT_RULES.inTwoStacks,
            path: ['metadata', 'name'],
            value: object.draft.get(['metadata', 'name']),
            problem: `names the ${object.kind} that ${twin.construct.node.path} manages too, so destroying either stack deletes it`,
            fix: 'keep it in one stack, and call forget in the other; if their clusters differ, give each provider its configContext, or skip this rule',
          },
        ];
  }

  private indexOf(stack: TerraformStack): StackIndex {
    if (!this.stacks.has(stack)) this.stacks.set(stack, new StackIndex(stack));
    return this.stacks.get(stack)!;
  }

  private namesOf(provider: TerraformProvider): ClusterNames {
    if (!this.clusters.has(provider)) {
      this.clusters.set(provider, clusterNames(provider, this.indexOf(provider.cdktfStack)));
    }
    return this.clusters.get(provider)!;
  }

  /** The cluster and the namespace as one key, if the object is in a stack with a provider. */
  private placeOf({ construct, scope, resources }: PlacedObject, namespace: string): string | undefined {
    const owner = resources?.settings.provider ?? scope.provider ?? enclosingStack(construct);
    if (owner && !this.addresses.has(owner)) {
      const provider = TerraformStack.isStack(owner) ? this.indexOf(owner).defaultProvider : owner;
      this.addresses.set(owner, provider && clusterAddress(provider));
    }
    const address = owner && this.addresses.get(owner);
    return address && `${address} ${namespace}`;
  }
}
