import { Keys, required } from './secret';
import { markClass } from '../../values/marker';
import { Fault } from '../../values/value';

/** A TLS client certificate that is shown beside another way to log in. Give both parts or neither. */
export interface TlsClientCertOptions {
  /**
   * The certificate, as PEM text.
   * @default - none
   */
  readonly tlsClientCertData?: string;

  /**
   * The certificate's private key, as PEM text.
   * @default - none
   */
  readonly tlsClientCertKey?: string;
}

/** The options of `RepositoryAuth.password`. */
export interface RepositoryPasswordOptions extends TlsClientCertOptions {
  /** The user. With an access token, most Git hosts take any name. */
  readonly username: string;

  /** The password or the access token. */
  readonly password: string;

  /**
   * Send the password with the first request, for a Git server that offers other ways to log in first.
   * @default false
   */
  readonly forceHttpBasicAuth?: boolean;
}

/** The options of `RepositoryAuth.bearerToken`. */
export interface RepositoryBearerTokenOptions extends TlsClientCertOptions {
  /** The token. */
  readonly bearerToken: string;
}

/** The options of `RepositoryAuth.sshKey`. */
export interface RepositorySshKeyOptions {
  /** The private key, as text and without a passphrase. */
  readonly sshPrivateKey: string;
}

/** The options of `RepositoryAuth.githubApp`. */
export interface RepositoryGithubAppOptions extends TlsClientCertOptions {
  /** The app's id. */
  readonly appId: number;

  /**
   * The id of the app's installation.
   * @default - Argo CD looks it up, from 3.3 on
   */
  readonly installationId?: number;

  /** The app's private key, as PEM text. */
  readonly privateKey: string;

  /**
   * The API of a GitHub Enterprise Server, such as `https://github.example.com/api/v3`.
   * @default - that of github.com
   */
  readonly enterpriseBaseUrl?: string;
}

/** The options of `RepositoryAuth.clientCertificate`. */
export interface RepositoryCertificateOptions {
  /** The certificate, as PEM text. */
  readonly tlsClientCertData: string;

  /** The certificate's private key, as PEM text. */
  readonly tlsClientCertKey: string;
}

/** The options of `RepositoryAuth.gcpServiceAccount`. */
export interface RepositoryGcpOptions {
  /** The service account's key, as JSON text. */
  readonly serviceAccountKey: string;
}

/** The options of `RepositoryAuth.azureServicePrincipal`. */
export interface RepositoryAzureOptions extends TlsClientCertOptions {
  /** The id of the principal's tenant. */
  readonly tenantId: string;

  /** The principal's client id. */
  readonly clientId: string;

  /** The principal's client secret. */
  readonly clientSecret: string;

  /**
   * Where to log in, for a cloud other than the public one.
   * @default - that of the public cloud
   */
  readonly activeDirectoryEndpoint?: string;
}

/** The options of `RepositoryAuth.awsSecretsManager`. */
export interface RepositoryAwsSecretOptions {
  /** The ARN of the secret that holds a user and a token, an SSH key, or a GitHub App. */
  readonly secretArn: string;
}

/**
 * How Argo CD logs in to a repository. Pass each secret as a token, such as a sensitive variable, to keep it out of
 * cdk.tf.json.
 */
export class RepositoryAuth {
  /** A user with a password or an access token, over HTTPS. */
  public static password(options: RepositoryPasswordOptions): RepositoryAuth {
    return new RepositoryAuth({
      ...options,
      username: required(options.username, 'username'),
      password: required(options.password, 'password'),
    });
  }

  /**
   * A bearer token for Git over HTTPS, as Bitbucket Data Center takes it. Other hosts take a token as `password`. Needs
   * Argo CD 3.0.
   */
  public static bearerToken(options: RepositoryBearerTokenOptions): RepositoryAuth {
    return new RepositoryAuth({ ...options, bearerToken: required(options.bearerToken, 'bearerToken') });
  }

  /** A key for Git over SSH. */
  public static sshKey(options: RepositorySshKeyOptions): RepositoryAuth {
    return new RepositoryAuth({ ...options, sshPrivateKey: required(options.sshPrivateKey, 'sshPrivateKey') });
  }

  /** A GitHub App, for Git over HTTPS. */
  public static githubApp(options: RepositoryGithubAppOptions): RepositoryAuth {
    const { appId, installationId, privateKey, enterpriseBaseUrl, ...same } = options;
    return new RepositoryAuth({
      githubAppID: required(appId, 'appId'),
      githubAppInstallationID: installationId,
      githubAppPrivateKey: required(privateKey, 'privateKey'),
      githubAppEnterpriseBaseUrl: enterpriseBaseUrl,
      ...same,
    });
  }

  /**
   * A TLS client certificate alone, for a Helm or OCI repository. For Git, Argo CD shows one only beside another way to
   * log in.
   */
  public static clientCertificate(options: RepositoryCertificateOptions): RepositoryAuth {
    return new RepositoryAuth({
      ...options,
      tlsClientCertData: required(options.tlsClientCertData, 'tlsClientCertData'),
      tlsClientCertKey: required(options.tlsClientCertKey, 'tlsClientCertKey'),
    });
  }

  /** A Google service account, for Cloud Source Repositories. */
  public static gcpServiceAccount(options: RepositoryGcpOptions): RepositoryAuth {
    const { serviceAccountKey, ...same } = options;
    return new RepositoryAuth({ gcpServiceAccountKey: required(serviceAccountKey, 'serviceAccountKey'), ...same });
  }

  /**
   * The Azure workload identity of Argo CD's own pods, for Azure Repos and for charts in Azure Container Registry.
   * Needs Argo CD 3.0.
   */
  public static azureWorkloadIdentity(): RepositoryAuth {
    return new RepositoryAuth({ useAzureWorkloadIdentity: true });
  }

  /** An Azure service principal, for Azure Repos. Needs Argo CD 3.5. */
  public static azureServicePrincipal(options: RepositoryAzureOptions): RepositoryAuth {
    const { tenantId, clientId, clientSecret, activeDirectoryEndpoint, ...same } = options;
    return new RepositoryAuth({
      azureServicePrincipalTenantId: required(tenantId, 'tenantId'),
      azureServicePrincipalClientId: required(clientId, 'clientId'),
      azureServicePrincipalClientSecret: required(clientSecret, 'clientSecret'),
      azureActiveDirectoryEndpoint: activeDirectoryEndpoint,
      ...same,
    });
  }

  /** A secret in AWS Secrets Manager. Only Amazon's Argo CD capability for EKS reads it. */
  public static awsSecretsManager(options: RepositoryAwsSecretOptions): RepositoryAuth {
    return new RepositoryAuth({ ...options, secretArn: required(options.secretArn, 'secretArn') });
  }

  /**
   * The keys of a repository's Secret for this login. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(auth: RepositoryAuth): Keys {
    if (auth instanceof RepositoryAuth) return auth.keys;
    return {
      auth: new Fault('is not a RepositoryAuth', 'make it with a factory, such as RepositoryAuth.password({ ... })'),
    };
  }

  // Unknown options, as from JavaScript, are kept so that the checks can report them.
  private constructor(private readonly keys: Keys) {}
}

markClass(RepositoryAuth, 'RepositoryAuth');
