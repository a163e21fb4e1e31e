// How a deploy waits for one object: in the watcher's gate, in a gate of the back end, or in the object's own resource.
import { TerraformResource } from 'cdktf';
import { Gate, ProgramGate } from './gate';
import { stampForWait } from './provider-wait';
import { isAutomated } from '../../argocd/application';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { Manifest } from '../../values/value';
import { Backend, ResourceSpec, Settings, WaitField, WaitSettings } from '../backends/backend';
import { Bare } from '../block';
import { addressOf } from '../generated-resource';

export class Wait {
  /** The resource that waits, unless the object's own does. */
  public readonly gate?: Gate;

  constructor(
    private readonly main: TerraformResource,
    private readonly backend: Backend,
    private readonly objectSettings: Settings,
  ) {
    const scope = main.node.scope!;
    if (this.settings.failFast) this.gate = new ProgramGate(scope, 'Wait', main);
    else if (backend.waitGate) this.gate = new Gate(scope, 'Wait', main, backend.resourceType, objectSettings.provider);
  }

  /** What ends the wait, and which kind it is. */
  public get settings(): WaitSettings {
    return this.objectSettings.wait!;
  }

  /** What other resources name in `dependsOn` to come after the wait. */
  public get fqn(): string {
    return (this.gate ?? this.main).fqn;
  }

  /** The manifest with the hash that the provider's wait needs, and the fields that it waits for. */
  public stamp(manifest: Manifest): { manifest: Manifest; waitFor?: WaitField[]; findings: Finding[] } {
    return this.settings.failFast ? { manifest, findings: [] } : stampForWait(manifest, this.objectSettings);
  }

  public check({ manifest }: ResourceSpec): Finding[] {
    if (this.settings.sync || manifest.kind !== 'Application' || isAutomated(manifest.spec)) return [];
    return [
      {
        rule: CONSTRUCT_RULES.waitManual,
        path: ['wait'],
        problem: 'is set under manual sync, so the deploy blocks until someone syncs the application',
        fix: 'set syncPolicy.automated, or waitOptions.failFast and waitOptions.sync, or skip this rule if that is the intent',
      },
    ];
  }

  /** Gives the gate its blocks. */
  public write(spec: ResourceSpec): void {
    if (!this.gate) return;
    const address = addressOf(this.main);
    const content = this.gate instanceof ProgramGate ? this.gate.waitFor(spec) : { body: this.backend.waitGate!(spec) };
    this.gate.blocks = { ...content, dependsOn: [address], lifecycle: { replace_triggered_by: new Bare([address]) } };
  }
}
