// How a deploy waits for one object: in the watcher's gate, in a gate of the back end, or in the object's own resource.
import { Lazy, TerraformResource, TerraformStack } from 'cdktf';
import { Gate, ProgramGate } from './gate';
import { stampForWait } from './provider-wait';
import { RemoteRunner } from './remote-runner';
import { isAutomated } from '../../argocd/application';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { Manifest } from '../../values/value';
import { Backend, ResourceSpec, Settings, WaitField, WaitSettings } from '../backends/backend';
import { Bare } from '../block';
import { addressOf } from '../generated-resource';

const GATE_ID = 'Wait';

export class Wait {
  private readonly remoteRunner: RemoteRunner;
  private current?: { readonly failFast: boolean; readonly gate?: Gate };

  constructor(
    private readonly main: TerraformResource,
    private readonly backend: Backend,
    private readonly objectSettings: Settings,
  ) {
    this.remoteRunner = RemoteRunner.of(TerraformStack.of(main));
    this.remoteRunner.onceKnown(() => this.updateGate());
    this.updateGate();
  }

  /** The resource that waits, unless the object's own does. It can change until the stack has its Terraform backend. */
  public get gate(): Gate | undefined {
    return this.updateGate();
  }

  /** What ends the wait, and which kind it is. */
  public get settings(): WaitSettings {
    return { ...this.objectSettings.wait!, failFast: this.failFast };
  }

  /** What other resources name in `dependsOn` to come after the wait. */
  public get fqn(): string {
    return Lazy.stringValue({ produce: () => (this.gate ?? this.main).fqn });
  }

  /** The manifest with the hash that the provider's wait needs, and the fields that it waits for. */
  public stamp(manifest: Manifest): { manifest: Manifest; waitFor?: WaitField[]; findings: Finding[] } {
    return this.failFast ? { manifest, findings: [] } : stampForWait(manifest, this.objectSettings);
  }

  public check({ manifest }: ResourceSpec): Finding[] {
    return [...this.checkRemoteRunner(), ...this.checkManualSync(manifest)];
  }

  /** Gives the gate its blocks. */
  public write(spec: ResourceSpec): void {
    const { gate } = this;
    if (!gate) return;
    const address = addressOf(this.main);
    const content = gate instanceof ProgramGate ? gate.waitFor(spec) : { body: this.backend.waitGate!(spec) };
    gate.blocks = { ...content, dependsOn: [address], lifecycle: { replace_triggered_by: new Bare([address]) } };
  }

  private get failFast(): boolean {
    return this.objectSettings.wait!.failFast ?? !this.remoteRunner.isUsed;
  }

  private updateGate(): Gate | undefined {
    const { failFast, main, backend } = this;
    if (this.current?.failFast !== failFast) {
      const scope = main.node.scope!;
      if (this.current?.gate) scope.node.tryRemoveChild(GATE_ID);
      const gate = failFast
        ? new ProgramGate(scope, GATE_ID, main)
        : backend.waitGate && new Gate(scope, GATE_ID, main, backend.resourceType, this.objectSettings.provider);
      this.current = { failFast, gate };
    }
    return this.current.gate;
  }

  /** An explicit `failFast: false` is checked with the props. */
  private checkRemoteRunner(): Finding[] {
    const { failFast, grace, sync, children } = this.objectSettings.wait!;
    if (failFast !== undefined || this.failFast) return [];
    return Object.entries({ grace, sync, children })
      .filter(([, value]) => value)
      .flatMap(([prop]) =>
        invalid(
          ['waitOptions', prop],
          undefined,
          'needs failFast, which is off by default in a stack with a CloudBackend or a RemoteBackend',
          'set waitOptions.failFast if the runner has Node.js and kubectl, or leave it out',
        ),
      );
  }

  private checkManualSync(manifest: Manifest): Finding[] {
    if (this.settings.sync || manifest.kind !== 'Application' || isAutomated(manifest.spec)) return [];
    return [
      {
        rule: CONSTRUCT_RULES.waitManual,
        path: ['wait'],
        problem: 'is set under manual sync, so the deploy blocks until someone syncs the application',
        fix: 'set syncPolicy.automated or waitOptions.sync, or skip this rule if that is the intent',
      },
    ];
  }
}
