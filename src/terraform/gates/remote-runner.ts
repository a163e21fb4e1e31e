// Whether Terraform runs a stack on a remote runner, such as HCP Terraform's, which has neither Node.js nor kubectl.
import { Aspects, TerraformBackend, TerraformStack } from 'cdktf';
import { Marker } from '../../values/marker';
import { constructsOf } from '../stack-index';

const RUNNER = new Marker<RemoteRunner>('RemoteRunner');

/** `instanceof` would miss a backend from another copy of cdktf. */
const isRemoteBackend = (construct: unknown): boolean =>
  TerraformBackend.isBackend(construct) && ['cloud', 'remote'].includes(construct.toMetadata().backend);

/** Looks for a stack's `CloudBackend` or `RemoteBackend`, which may be declared after the applications. */
export class RemoteRunner {
  public static of(stack: TerraformStack): RemoteRunner {
    if (!RUNNER.get(stack)) RUNNER.set(stack, new RemoteRunner(stack));
    return RUNNER.get(stack)!;
  }

  private hasNestedBackend = false;
  private readonly listeners: (() => void)[] = [];

  private constructor(private readonly stack: TerraformStack) {
    // A search of the whole stack for each application would take quadratic time, so it is done once in a synthesis.
    Aspects.of(stack).add({
      visit: (construct) => {
        if (construct !== stack) return;
        this.hasNestedBackend = constructsOf(stack).some(isRemoteBackend);
        for (const listener of this.listeners) listener();
      },
    });
  }

  /** cdktf gives these backends the id `backend`. One inside another construct is seen once the aspects have run. */
  public get isUsed(): boolean {
    return this.hasNestedBackend || isRemoteBackend(this.stack.node.tryFindChild('backend'));
  }

  /** Calls `listener` in each synthesis, when `isUsed` is final. */
  public onceKnown(listener: () => void): void {
    this.listeners.push(listener);
  }
}
