import { TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import { PropNames, unknownProps } from './prop-names';
import { SCOPE, scopeOf } from './scope';
import { checkLogicalId, checkSkipChecks, checkVersion, versionOf } from './settings';
import { addFindings } from './synthesis';

/** The props of `ArgoCd`. */
export interface ArgoCdProps {
  /**
   * The namespace that Argo CD runs in.
   * @default "argocd"
   */
  readonly namespace?: string;

  /**
   * The version of Argo CD, such as `2.14` or `v3.1.2`. A field or option that this version lacks is then an error.
   * @default - the newest version that this library knows
   */
  readonly version?: string;

  /**
   * The provider for the objects in this scope: a `KubernetesProvider`, or a provider for `alekc/kubectl`.
   * @default - the stack's `KubernetesProvider` that has no alias
   */
  readonly provider?: TerraformProvider;

  /**
   * The ids of rules not to check for any object in this scope.
   * @default - all rules are checked
   */
  readonly skipChecks?: string[];

  /**
   * Goes before the Terraform address of each object in this scope, so that two installations can have objects of one name.
   *
   * An underscore follows it, unless it ends with one or with a dash.
   * @default - none
   */
  readonly logicalIdPrefix?: string;
}

const PROPS: PropNames<ArgoCdProps> = { namespace: true, version: true, provider: true, skipChecks: true, logicalIdPrefix: true };

/**
 * One installation of Argo CD. The objects anywhere below this scope take their defaults from it.
 *
 * It creates no resource and does not install Argo CD. Inside another `ArgoCd`, it takes from that one what it does not set.
 */
export class ArgoCd extends Construct {
  /** The namespace that Argo CD runs in. */
  public readonly namespace: string;

  constructor(scope: Construct, id: string, props: ArgoCdProps = {}) {
    super(scope, id);
    const outer = scopeOf(scope);
    this.namespace = props.namespace ?? outer.namespace ?? 'argocd';
    SCOPE.set(this, {
      namespace: this.namespace,
      version: versionOf(props.version) ?? outer.version,
      provider: props.provider ?? outer.provider,
      skipChecks: [...outer.skipChecks, ...(props.skipChecks ?? [])],
      logicalIdPrefix: props.logicalIdPrefix || outer.logicalIdPrefix,
    });
    addFindings(this, [
      ...unknownProps(props, [PROPS]),
      ...checkVersion('version', props.version),
      ...checkSkipChecks(props.skipChecks),
      ...checkLogicalId('logicalIdPrefix', props.logicalIdPrefix || undefined),
    ]);
  }
}
