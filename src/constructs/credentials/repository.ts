import { Construct } from 'constructs';
import { RepositoryAuth } from './repository-auth';
import { commaList, Keys, required, secretContent } from './secret';
import { defineWriteOnly, WriteOnlyOptions } from './write-only';
import { defaultName } from '../../synth/names';
import { ArgoObject } from '../object/argo-object';
import { Definition } from '../object/definition';
import { forgetObject } from '../object/forget';
import { PropNames } from '../object/prop-names';
import { ArgoObjectProps, ForgetOptions } from '../object/props';

/** What a repository holds. */
export enum RepositoryType {
  /** A Git repository. */
  GIT = 'git',
  /** Helm charts: behind an index over HTTP, or with `enableOci` in a registry. */
  HELM = 'helm',
  /** OCI artifacts, at a URL that starts with `oci://`. Needs Argo CD 3.1. */
  OCI = 'oci',
}

/** The options that a repository and a credential template have in common. */
export interface RepositoryOptions extends ArgoObjectProps {
  /**
   * What the repository holds.
   * @default RepositoryType.GIT
   */
  readonly type?: RepositoryType;

  /**
   * The charts of this Helm repository are in an OCI registry, whose URL is written without a scheme.
   * @default false
   */
  readonly enableOci?: boolean;

  /**
   * Reach an OCI registry over plain HTTP. Needs Argo CD 3.1.
   * @default false
   */
  readonly insecureOciForceHttp?: boolean;

  /**
   * The URL of the proxy to reach the repository through.
   * @default - the proxy in the environment of Argo CD's pods, if any
   */
  readonly proxy?: string;

  /**
   * The hosts to reach without `proxy`. Needs Argo CD 2.13.
   * @default - none
   */
  readonly noProxy?: string[];

  /**
   * These are the credentials that the source hydrator pushes with, and not those that Argo CD reads with.
   *
   * Needs Argo CD 2.14 for a repository, and 3.2 for a template.
   * @default false
   */
  readonly write?: boolean;

  /**
   * Keep the Secret's values out of Terraform's state, and those from ephemeral variables out of saved plans too.
   *
   * Needs the default back end, and Terraform 1.11 or OpenTofu 1.11.
   * @default - the state holds the values
   */
  readonly writeOnly?: WriteOnlyOptions;
}

/** The props of `ArgoRepository`. */
export interface ArgoRepositoryProps extends RepositoryOptions {
  /** The repository's URL, as applications give it in `repoUrl`. */
  readonly url: string;

  /**
   * How Argo CD logs in.
   * @default - as the credential template with the longest matching URL says, else not at all
   */
  readonly auth?: RepositoryAuth;

  /**
   * The repository's name in Argo CD, which a chart's dependency can give as `@name`. The prop `name` is that of the
   * Secret.
   * @default - the Secret's name for a Helm repository, else none
   */
  readonly repositoryName?: string;

  /**
   * The one project whose applications may use these credentials. The repository then counts as one of its
   * `sourceRepos`.
   * @default - every project that permits the URL
   */
  readonly project?: string;

  /**
   * Verify neither the server's TLS certificate nor its SSH host key.
   * @default false
   */
  readonly insecure?: boolean;

  /**
   * Argo CD's older name for `insecure`, for Git only.
   * @default false
   */
  readonly insecureIgnoreHostKey?: boolean;

  /**
   * Fetch the files that are in Git LFS.
   * @default false
   */
  readonly enableLfs?: boolean;

  /**
   * How many commits a shallow clone fetches. Needs Argo CD 3.3.
   * @default - all of them
   */
  readonly depth?: number;

  /**
   * On a webhook, do not carry cached manifests over to the new commit. Needs Argo CD 3.5.
   * @default false
   */
  readonly webhookManifestCacheWarmDisabled?: boolean;
}

/** The props of `ArgoRepositoryCredentials`. */
export interface ArgoRepositoryCredentialsProps extends RepositoryOptions {
  /**
   * How the repositories' URLs start, such as `https://github.com/acme/`. It is no glob, and the longest match wins.
   */
  readonly url: string;

  /** How Argo CD logs in. */
  readonly auth: RepositoryAuth;
}

const CREDENTIALS_PROPS: PropNames<ArgoRepositoryCredentialsProps, ArgoObjectProps> = {
  url: true,
  auth: true,
  type: true,
  enableOci: true,
  insecureOciForceHttp: true,
  proxy: true,
  noProxy: true,
  write: true,
  writeOnly: true,
};
const REPOSITORY_PROPS: PropNames<ArgoRepositoryProps, ArgoObjectProps> = {
  ...CREDENTIALS_PROPS,
  repositoryName: true,
  project: true,
  insecure: true,
  insecureIgnoreHostKey: true,
  enableLfs: true,
  depth: true,
  webhookManifestCacheWarmDisabled: true,
};

/** A repository that is registered with Argo CD, with its credentials. It is a Kubernetes Secret. */
export class ArgoRepository extends ArgoObject {
  /**
   * Takes a repository's Secret out of this stack's state and leaves it in the cluster, so that another stack can take
   * it over.
   * @param scope - where it was: the stack, or the `ArgoCd` that gave it a `logicalIdPrefix`
   * @param name - its name
   * @param options - needed only if it had a `logicalId`
   */
  public static forget(scope: Construct, name: string, options?: ForgetOptions): void {
    forgetObject(scope, 'Secret', name, options);
  }

  /** The repository's URL, for an application's `repoUrl`. */
  public readonly url: string;

  constructor(scope: Construct, id: string, props: ArgoRepositoryProps) {
    super(scope, id, props);
    this.url = props.url;
  }

  /** @internal */
  protected _define(props: ArgoRepositoryProps): Definition {
    return {
      kind: 'Secret',
      props: REPOSITORY_PROPS,
      ...defineWriteOnly(props.writeOnly),
      content: () =>
        secretContent(props.write ? 'repository-write' : 'repository', {
          ...commonKeys(props),
          // Argo CD uses a Helm repository for a chart's dependencies only if it has a name.
          name:
            props.repositoryName ??
            (props.type === RepositoryType.HELM ? (props.name ?? defaultName(this.node.id)) : undefined),
          project: props.project,
          insecure: props.insecure,
          insecureIgnoreHostKey: props.insecureIgnoreHostKey,
          enableLfs: props.enableLfs,
          depth: props.depth,
          webhookManifestCacheWarmDisabled: props.webhookManifestCacheWarmDisabled,
          ...(props.auth == null ? {} : RepositoryAuth._render(props.auth)),
        }),
    };
  }
}

/**
 * A credential template, for every repository whose URL starts alike and that has no credentials of its own. It is a
 * Kubernetes Secret.
 */
export class ArgoRepositoryCredentials extends ArgoObject {
  /**
   * Takes the Secret of such credentials out of this stack's state and leaves it in the cluster, so that another stack
   * can take it over.
   * @param scope - where it was: the stack, or the `ArgoCd` that gave it a `logicalIdPrefix`
   * @param name - its name
   * @param options - needed only if it had a `logicalId`
   */
  public static forget(scope: Construct, name: string, options?: ForgetOptions): void {
    forgetObject(scope, 'Secret', name, options);
  }

  /** How the repositories' URLs start. */
  public readonly url: string;

  constructor(scope: Construct, id: string, props: ArgoRepositoryCredentialsProps) {
    super(scope, id, props);
    this.url = props.url;
  }

  /** @internal */
  protected _define(props: ArgoRepositoryCredentialsProps): Definition {
    return {
      kind: 'Secret',
      props: CREDENTIALS_PROPS,
      ...defineWriteOnly(props.writeOnly),
      content: () => {
        const { azureServicePrincipalClientId, azureServicePrincipalTenantId, ...same } = RepositoryAuth._render(
          props.auth,
        );
        return secretContent(props.write ? 'repo-write-creds' : 'repo-creds', {
          ...commonKeys(props),
          // Argo CD spells these two keys differently in a credentials template.
          azureServicePrincipalClientID: azureServicePrincipalClientId,
          azureServicePrincipalTenantID: azureServicePrincipalTenantId,
          ...same,
        });
      },
    };
  }
}

function commonKeys(props: RepositoryOptions & { readonly url: string }): Keys {
  return {
    url: required(props.url, 'url'),
    type: props.type,
    enableOCI: props.enableOci,
    insecureOCIForceHttp: props.insecureOciForceHttp,
    proxy: props.proxy,
    noProxy: commaList(props.noProxy),
  };
}
