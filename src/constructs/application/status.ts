import { ITerraformDependable, TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import { stackOf } from '../../synth/stack';
import { addReader } from '../../synth/status-reader';
import { Synthesis } from '../../synth/synthesis';
import { PropNames, unknownProps } from '../object/prop-names';

/** The props of `ArgoApplicationStatus`. */
export interface ArgoApplicationStatusProps {
  /** The application's name. It must exist, or be in this stack. */
  readonly name: string;

  /**
   * The namespace that holds the application.
   * @default - the namespace of the enclosing `ArgoCd`, else "argocd"
   */
  readonly argocdNamespace?: string;

  /**
   * The `KubernetesProvider` to read with. The kubectl provider cannot read objects.
   * @default - the `KubernetesProvider` of the enclosing `ArgoCd`, else the stack's that has no alias
   */
  readonly provider?: TerraformProvider;

  /**
   * What must be deployed first. An application of this name in the same stack is found without this.
   * @default - nothing more
   */
  readonly dependsOn?: ITerraformDependable[];
}

const PROPS: PropNames<ArgoApplicationStatusProps> = {
  name: true,
  argocdNamespace: true,
  provider: true,
  dependsOn: true,
};

/**
 * Reads the status of an application, whether this stack manages it or not. If it does, the status is read after its
 * `wait`.
 *
 * The Kubernetes provider cannot read an application with several sources.
 */
export class ArgoApplicationStatus extends Construct {
  /** A token for the health, such as `Healthy` or `Degraded`. It is `Unknown` while the application has no status. */
  public readonly health: string;

  /** A token for the sync status, `Synced` or `OutOfSync`. It is `Unknown` while the application has no status. */
  public readonly sync: string;

  /**
   * A token for the commit or chart version that was last compared. It is empty while the application has no status.
   *
   * An Argo CD object that uses it stops the deploy unless the application is Synced and Healthy.
   */
  public readonly revision: string;

  constructor(scope: Construct, id: string, props: ArgoApplicationStatusProps) {
    super(scope, id);
    Synthesis.include(this, stackOf(this));
    const reader = addReader(this, props, unknownProps(props, [PROPS]));
    this.health = reader.textAt([['status', 'health', 'status']], 'Unknown');
    this.sync = reader.textAt([['status', 'sync', 'status']], 'Unknown');
    this.revision = reader.textAt(
      [
        ['status', 'sync', 'revision'],
        ['status', 'sync', 'revisions', 0],
      ],
      '',
    );
  }
}
