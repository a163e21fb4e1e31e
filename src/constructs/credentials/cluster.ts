import { Construct } from 'constructs';
import { ClusterAuth } from './cluster-auth';
import { configText } from './cluster-config';
import { commaList, required, secretContent } from './secret';
import { defineWriteOnly, WriteOnlyOptions } from './write-only';
import { defaultName } from '../../synth/names';
import { capture } from '../../values/capture';
import { Fault, isTree, Tree, Value } from '../../values/value';
import { ArgoObject } from '../object/argo-object';
import { Definition } from '../object/definition';
import { forgetObject } from '../object/forget';
import { PropNames } from '../object/prop-names';
import { ArgoObjectProps, ForgetOptions } from '../object/props';

/** How Argo CD verifies a cluster's API server. */
export interface ClusterTlsOptions {
  /**
   * The certificate authority: PEM in base64, as a kubeconfig, EKS, GKE and AKS give it. For PEM text, use
   * `Fn.base64encode`.
   * @default - the authorities that Argo CD's pods trust
   */
  readonly caData?: string;

  /**
   * The name that the server's certificate must have.
   * @default - the host in `server`
   */
  readonly serverName?: string;

  /**
   * Do not verify the server's certificate.
   * @default false
   */
  readonly insecure?: boolean;
}

/**
 * The props of `ArgoCluster`. Its labels and annotations are what the `clusters` generator of an application set reads.
 */
export interface ArgoClusterProps extends ArgoObjectProps {
  /** The Argo CD that Amazon EKS manages reaches a cluster by its ARN alone. */
  readonly server: string;

  /**
   * How Argo CD logs in.
   * @default - not at all, which suits only the cluster that Argo CD runs in, and a cluster that is given by its ARN
   */
  readonly auth?: ClusterAuth;

  /**
   * The cluster's name in Argo CD, which applications give as `destination.name`. The prop `name` is that of the
   * Secret.
   * @default - the Secret's name
   */
  readonly clusterName?: string;

  /**
   * How Argo CD verifies the API server.
   * @default - against the authorities that Argo CD's pods trust
   */
  readonly tlsClientConfig?: ClusterTlsOptions;

  /**
   * The project that the cluster is scoped to. The cluster then counts as one of its `destinations`.
   * @default - none
   */
  readonly project?: string;

  /**
   * The only namespaces that Argo CD watches and manages there.
   * @default - all of them
   */
  readonly namespaces?: string[];

  /**
   * Manage cluster-scoped resources too, although `namespaces` is given.
   * @default false
   */
  readonly clusterResources?: boolean;

  /**
   * The shard of the application controller that manages the cluster.
   * @default - Argo CD chooses
   */
  readonly shard?: number;

  /**
   * The URL of the proxy to reach the cluster through: `http`, `https` or `socks5`. Needs Argo CD 2.14.
   * @default - none
   */
  readonly proxyUrl?: string;

  /**
   * Do not ask the API server for compressed answers. Needs Argo CD 2.14.
   * @default false
   */
  readonly disableCompression?: boolean;

  /**
   * Keep the Secret's values out of Terraform's state, and those from ephemeral variables out of saved plans too.
   *
   * Needs the default back end, and Terraform 1.11 or OpenTofu 1.11.
   * @default - the state holds the values
   */
  readonly writeOnly?: WriteOnlyOptions;
}

const PROPS: PropNames<ArgoClusterProps, ArgoObjectProps> = {
  server: true,
  auth: true,
  clusterName: true,
  clusterResources: true,
  disableCompression: true,
  namespaces: true,
  project: true,
  proxyUrl: true,
  shard: true,
  tlsClientConfig: true,
  writeOnly: true,
};

/** A cluster that is registered with Argo CD, with its credentials. It is a Kubernetes Secret. */
export class ArgoCluster extends ArgoObject {
  /**
   * Takes a cluster's Secret out of this stack's state and leaves it in the cluster, so that another stack can take it
   * over.
   * @param scope - where it was: the stack, or the `ArgoCd` that gave it a `logicalIdPrefix`
   * @param name - its name
   * @param options - needed only if it had a `logicalId`
   */
  public static forget(scope: Construct, name: string, options?: ForgetOptions): void {
    forgetObject(scope, 'Secret', name, options);
  }

  /** The URL of the API server, for an application's `destination.server`. */
  public readonly server: string;

  /** The cluster's name in Argo CD, for an application's `destination.name`. */
  public readonly clusterName: string;

  constructor(scope: Construct, id: string, props: ArgoClusterProps) {
    super(scope, id, props);
    this.server = props.server;
    this.clusterName = props.clusterName ?? this.name;
  }

  /** @internal */
  protected _define(props: ArgoClusterProps): Definition {
    return {
      kind: 'Secret',
      props: PROPS,
      ...defineWriteOnly(props.writeOnly),
      content: () =>
        secretContent('cluster', {
          name: props.clusterName ?? props.name ?? defaultName(this.node.id),
          server: required(props.server, 'server'),
          project: props.project,
          namespaces: commaList(props.namespaces),
          clusterResources: props.clusterResources,
          shard: props.shard,
          config: renderConfig(props),
        }),
    };
  }
}

function renderConfig({
  server,
  auth,
  tlsClientConfig,
  proxyUrl,
  disableCompression,
}: ArgoClusterProps): Value | undefined {
  // Amazon's Argo CD reaches a cluster by its ARN alone.
  if (String(server).startsWith('arn:') && (auth ?? tlsClientConfig ?? proxyUrl ?? disableCompression) == null) {
    return undefined;
  }
  const login = ClusterAuth._render(auth);
  const tls = capture(tlsClientConfig ?? {});
  if (!isTree(login)) return login;
  if (!isTree(tls)) {
    return new Fault(
      'needs a tlsClientConfig that is an object known at synth',
      'write it out, with tokens only for the values inside it',
    );
  }
  const connection = capture({ proxyUrl, disableCompression }) as Tree;
  return configText({
    ...login,
    ...connection,
    tlsClientConfig: { insecure: false, ...tls, ...(login.tlsClientConfig as Tree) },
  });
}
