import { Keys, required } from './secret';
import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { Fault, Value } from '../../values/value';

/** The options of `ClusterAuth.bearerToken`. */
export interface ClusterBearerTokenOptions {
  /** The token, such as that of a service account in the cluster. */
  readonly bearerToken: string;
}

/** The options of `ClusterAuth.password`. */
export interface ClusterPasswordOptions {
  /** The user. */
  readonly username: string;

  /** The password. */
  readonly password: string;
}

/** The options of `ClusterAuth.clientCertificate`. */
export interface ClusterCertificateOptions {
  /** The certificate: PEM in base64, as in a kubeconfig. For PEM text, use `Fn.base64encode`. */
  readonly certData: string;

  /** The certificate's private key: PEM in base64, as in a kubeconfig. For PEM text, use `Fn.base64encode`. */
  readonly keyData: string;
}

/** The options of `ClusterAuth.aws`. */
export interface ClusterAwsOptions {
  /** The name of the EKS cluster. */
  readonly clusterName: string;

  /**
   * The IAM role to assume.
   * @default - the identity of Argo CD's own pods
   */
  readonly roleArn?: string;

  /**
   * The profile in the AWS configuration of Argo CD's pods. Needs Argo CD 2.11.
   * @default - the default chain of credentials
   */
  readonly profile?: string;
}

/** The options of `ClusterAuth.exec`. */
export interface ClusterExecOptions {
  /** The program, which must be in Argo CD's pods, such as `argocd-k8s-auth`. */
  readonly command: string;

  /** The version of the credentials that it prints, such as `client.authentication.k8s.io/v1beta1`. */
  readonly apiVersion: string;

  /**
   * The program's arguments.
   * @default - none
   */
  readonly args?: string[];

  /**
   * More variables for its environment.
   * @default - none
   */
  readonly env?: Record<string, string>;

  /**
   * What to say if the program is missing.
   * @default - nothing
   */
  readonly installHint?: string;

  /**
   * Tell the program about the cluster, in `KUBERNETES_EXEC_INFO`. Needs Argo CD 3.5.
   * @default false
   */
  readonly provideClusterInfo?: boolean;

  /**
   * Free-form settings that the program gets with `provideClusterInfo`. Needs Argo CD 3.5.
   * @default - none
   */
  readonly config?: Record<string, any>;
}

/**
 * How Argo CD logs in to a cluster. Pass each secret as a token, such as a sensitive variable, to keep it out of
 * cdk.tf.json.
 */
export class ClusterAuth {
  /** A bearer token. */
  public static bearerToken(options: ClusterBearerTokenOptions): ClusterAuth {
    return new ClusterAuth({ ...options, bearerToken: required(options.bearerToken, 'bearerToken') });
  }

  /** A user and a password, for a proxy in front of the API server. */
  public static password(options: ClusterPasswordOptions): ClusterAuth {
    return new ClusterAuth({
      ...options,
      username: required(options.username, 'username'),
      password: required(options.password, 'password'),
    });
  }

  /** A TLS client certificate. */
  public static clientCertificate(options: ClusterCertificateOptions): ClusterAuth {
    return new ClusterAuth({
      tlsClientConfig: {
        ...options,
        certData: required(options.certData, 'certData'),
        keyData: required(options.keyData, 'keyData'),
      },
    });
  }

  /** AWS IAM, for an EKS cluster. */
  public static aws(options: ClusterAwsOptions): ClusterAuth {
    const { clusterName, roleArn, ...same } = options;
    return new ClusterAuth({
      awsAuthConfig: { clusterName: required(clusterName, 'clusterName'), roleARN: roleArn, ...same },
    });
  }

  /** A program that prints credentials, as for GKE and AKS. */
  public static exec(options: ClusterExecOptions): ClusterAuth {
    return new ClusterAuth({
      execProviderConfig: {
        ...options,
        command: required(options.command, 'command'),
        apiVersion: required(options.apiVersion, 'apiVersion'),
      },
    });
  }

  /**
   * The fields of a cluster's config for this login. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(auth: ClusterAuth | undefined): Value {
    if (auth == null) return {};
    if (auth instanceof ClusterAuth) return auth.fields;
    return new Fault(
      'has an auth that is not a ClusterAuth',
      'make it with a factory, such as ClusterAuth.bearerToken({ ... })',
    );
  }

  private readonly fields: Value;

  // Unknown options, as from JavaScript, are kept so that the checks can report them.
  private constructor(fields: Keys) {
    this.fields = capture(fields);
  }
}

markClass(ClusterAuth, 'ClusterAuth');
