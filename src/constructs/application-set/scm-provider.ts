import { BitbucketAuth, ConfigMapKeyRef, SecretKeyRef, withAuth } from './access';
import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { Fault } from '../../values/value';

/** The options that every `ScmProvider` has. */
export interface ScmOptions {
  /**
   * Give a row for every branch, not only for the default one.
   * @default false
   */
  readonly allBranches?: boolean;
}

/** The options of `ScmProvider.github`. */
export interface GithubScmOptions extends ScmOptions {
  /** The organization to scan. */
  readonly organization: string;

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
   * Leave out archived repositories. Needs Argo CD 3.5.
   * @default false
   */
  readonly excludeArchivedRepos?: boolean;
}

/** The options of `ScmProvider.gitlab`. */
export interface GitlabScmOptions extends ScmOptions {
  /** The id or the full path of the group to scan. */
  readonly group: string;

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
   * Scan the subgroups too.
   * @default false
   */
  readonly includeSubgroups?: boolean;

  /**
   * Include projects that are shared with the group.
   * @default true
   */
  readonly includeSharedProjects?: boolean;

  /**
   * Include archived projects. Needs Argo CD 3.5.
   * @default false
   */
  readonly includeArchivedRepos?: boolean;

  /**
   * A topic that the projects must have.
   * @default - any project
   */
  readonly topic?: string;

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

/** The options of `ScmProvider.gitea`. */
export interface GiteaScmOptions extends ScmOptions {
  /** The organization or user to scan. */
  readonly owner: string;

  /** The URL of the API. */
  readonly api: string;

  /**
   * The access token.
   * @default - anonymous access
   */
  readonly tokenRef?: SecretKeyRef;

  /**
   * Do not verify the server's certificate.
   * @default false
   */
  readonly insecure?: boolean;

  /**
   * Leave out archived repositories. Needs Argo CD 3.5.
   * @default false
   */
  readonly excludeArchivedRepos?: boolean;
}

/** The options of `ScmProvider.bitbucket`. */
export interface BitbucketScmOptions extends ScmOptions {
  /** The workspace to scan. */
  readonly owner: string;

  /** The user to sign in as. */
  readonly user: string;

  /** The user's app password. */
  readonly appPasswordRef: SecretKeyRef;
}

/** The options of `ScmProvider.bitbucketServer`. */
export interface BitbucketServerScmOptions extends ScmOptions {
  /** The project to scan. */
  readonly project: string;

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

/** The options of `ScmProvider.azureDevOps`. */
export interface AzureDevOpsScmOptions extends ScmOptions {
  /** The organization. */
  readonly organization: string;

  /** The project to scan. */
  readonly teamProject: string;

  /** A personal access token. */
  readonly accessTokenRef: SecretKeyRef;

  /**
   * The URL of the API.
   * @default "https://dev.azure.com"
   */
  readonly api?: string;
}

/** An AWS tag that a repository must have. */
export interface TagFilter {
  /** The tag's key. */
  readonly key: string;

  /**
   * The tag's value.
   * @default - any value
   */
  readonly value?: string;
}

/** The options of `ScmProvider.awsCodeCommit`. */
export interface AwsCodeCommitScmOptions extends ScmOptions {
  /**
   * The region to scan.
   * @default - that of Argo CD's environment
   */
  readonly region?: string;

  /**
   * The ARN of an IAM role to assume.
   * @default - Argo CD's own identity
   */
  readonly role?: string;

  /**
   * Tags that a repository must have.
   * @default - any repository
   */
  readonly tagFilters?: TagFilter[];
}

/** The Git host whose repositories `Generator.scmProvider` lists. */
export class ScmProvider {
  /** An organization on GitHub or GitHub Enterprise. */
  public static github(options: GithubScmOptions): ScmProvider {
    return new ScmProvider({ github: options });
  }

  /** A group on GitLab. */
  public static gitlab(options: GitlabScmOptions): ScmProvider {
    return new ScmProvider({ gitlab: options });
  }

  /** An organization on Gitea. */
  public static gitea(options: GiteaScmOptions): ScmProvider {
    return new ScmProvider({ gitea: options });
  }

  /** A workspace on Bitbucket Cloud. */
  public static bitbucket(options: BitbucketScmOptions): ScmProvider {
    return new ScmProvider({ bitbucket: options });
  }

  /** A project on Bitbucket Server. */
  public static bitbucketServer(options: BitbucketServerScmOptions): ScmProvider {
    return new ScmProvider({ bitbucketServer: withAuth(options) });
  }

  /** A project on Azure DevOps. */
  public static azureDevOps(options: AzureDevOpsScmOptions): ScmProvider {
    return new ScmProvider({ azureDevOps: options });
  }

  /** The repositories of an AWS account. */
  public static awsCodeCommit(options: AwsCodeCommitScmOptions = {}): ScmProvider {
    return new ScmProvider({ awsCodeCommit: options });
  }

  /**
   * The generator's fields for this provider. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(provider: ScmProvider): object {
    return provider instanceof ScmProvider
      ? provider.fields
      : new Fault('has no ScmProvider as its provider', 'make one with a factory, such as ScmProvider.github({ ... })');
  }

  private readonly fields: object;

  private constructor(fields: object) {
    this.fields = capture(fields) as object;
  }
}

markClass(ScmProvider, 'ScmProvider');
