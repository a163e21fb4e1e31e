import { BitbucketAuth, ConfigMapKeyRef, SecretKeyRef, withAuth } from './access';
import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { Fault } from '../../values/value';

/** The options of `PullRequestProvider.github`. */
export interface GithubPullRequestOptions {
  /** The organization or user that owns the repository. */
  readonly owner: string;

  /** The name of the repository. */
  readonly repo: string;

  /**
   * The URL of the API.
   * @default "https://api.github.com/"
   */
  readonly api?: string;

  /**
   * The access token.
   * @default - anonymous access
   */
  readonly tokenRef?: SecretKeyRef;

  /**
   * The name of a Secret with a GitHub App's repository credentials, in the place of `tokenRef`.
   * @default - none
   */
  readonly appSecretName?: string;

  /**
   * Labels that a pull request must all have.
   * @default - any pull request
   */
  readonly labels?: string[];
}

/** The options of `PullRequestProvider.gitlab`. */
export interface GitlabPullRequestOptions {
  /** The id or the full path of the project. */
  readonly project: string;

  /**
   * The URL of the API.
   * @default "https://gitlab.com/"
   */
  readonly api?: string;

  /**
   * The access token.
   * @default - anonymous access
   */
  readonly tokenRef?: SecretKeyRef;

  /**
   * Labels that a pull request must all have.
   * @default - any pull request
   */
  readonly labels?: string[];

  /**
   * The state that a merge request must have: `opened`, `closed`, `merged` or `locked`.
   * @default - any state
   */
  readonly pullRequestState?: string;

  /**
   * Do not verify the server's certificate.
   * @default false
   */
  readonly insecure?: boolean;

  /**
   * The certificates to trust. Needs Argo CD 2.13.
   * @default - those that Argo CD trusts
   */
  readonly caRef?: ConfigMapKeyRef;
}

/** The options of `PullRequestProvider.gitea`. */
export interface GiteaPullRequestOptions {
  /** The organization or user that owns the repository. */
  readonly owner: string;

  /** The name of the repository. */
  readonly repo: string;

  /** The URL of the API. */
  readonly api: string;

  /**
   * The access token.
   * @default - anonymous access
   */
  readonly tokenRef?: SecretKeyRef;

  /**
   * Labels to select pull requests by. Needs Argo CD 3.1.
   * @default - any pull request
   */
  readonly labels?: string[];

  /**
   * Do not verify the server's certificate.
   * @default false
   */
  readonly insecure?: boolean;
}

/** The options of `PullRequestProvider.bitbucket`. */
export interface BitbucketPullRequestOptions {
  /** The workspace that holds the repository. */
  readonly owner: string;

  /** The name of the repository. */
  readonly repo: string;

  /**
   * The URL of the API.
   * @default "https://api.bitbucket.org/2.0"
   */
  readonly api?: string;

  /**
   * How to sign in.
   * @default - anonymous access
   */
  readonly auth?: BitbucketAuth;
}

/** The options of `PullRequestProvider.bitbucketServer`. */
export interface BitbucketServerPullRequestOptions {
  /** The project that holds the repository. */
  readonly project: string;

  /** The name of the repository. */
  readonly repo: string;

  /** The URL of the API. */
  readonly api: string;

  /**
   * How to sign in.
   * @default - anonymous access
   */
  readonly auth?: BitbucketAuth;

  /**
   * Do not verify the server's certificate. Needs Argo CD 2.13.
   * @default false
   */
  readonly insecure?: boolean;

  /**
   * The certificates to trust. Needs Argo CD 2.13.
   * @default - those that Argo CD trusts
   */
  readonly caRef?: ConfigMapKeyRef;
}

/** The options of `PullRequestProvider.azureDevOps`. */
export interface AzureDevOpsPullRequestOptions {
  /** The organization. */
  readonly organization: string;

  /** The project that holds the repository. */
  readonly project: string;

  /** The name of the repository. */
  readonly repo: string;

  /**
   * The URL of the API.
   * @default "https://dev.azure.com/"
   */
  readonly api?: string;

  /**
   * The access token.
   * @default - anonymous access
   */
  readonly tokenRef?: SecretKeyRef;

  /**
   * Labels that a pull request must all have.
   * @default - any pull request
   */
  readonly labels?: string[];
}

/** The repository whose pull requests `Generator.pullRequest` lists. */
export class PullRequestProvider {
  /** A repository on GitHub or GitHub Enterprise. */
  public static github(options: GithubPullRequestOptions): PullRequestProvider {
    return new PullRequestProvider({ github: options });
  }

  /** A project on GitLab. */
  public static gitlab(options: GitlabPullRequestOptions): PullRequestProvider {
    return new PullRequestProvider({ gitlab: options });
  }

  /** A repository on Gitea. */
  public static gitea(options: GiteaPullRequestOptions): PullRequestProvider {
    return new PullRequestProvider({ gitea: options });
  }

  /** A repository on Bitbucket Cloud. */
  public static bitbucket(options: BitbucketPullRequestOptions): PullRequestProvider {
    return new PullRequestProvider({ bitbucket: withAuth(options) });
  }

  /** A repository on Bitbucket Server. */
  public static bitbucketServer(options: BitbucketServerPullRequestOptions): PullRequestProvider {
    return new PullRequestProvider({ bitbucketServer: withAuth(options) });
  }

  /** A repository on Azure DevOps. */
  public static azureDevOps(options: AzureDevOpsPullRequestOptions): PullRequestProvider {
    return new PullRequestProvider({ azuredevops: options });
  }

  /**
   * The generator's fields for this provider. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(provider: PullRequestProvider): object {
    return provider instanceof PullRequestProvider
      ? provider.fields
      : new Fault(
          'has no PullRequestProvider as its provider',
          'make one with a factory, such as PullRequestProvider.github({ ... })',
        );
  }

  private readonly fields: object;

  private constructor(fields: object) {
    this.fields = capture(fields) as object;
  }
}

markClass(PullRequestProvider, 'PullRequestProvider');
