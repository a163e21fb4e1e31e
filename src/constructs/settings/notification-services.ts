/** A Slack app. The recipients of a subscription are channels. */
export interface SlackService {
  /** The app's bot token: `$key` for a key of `argocd-notifications-secret`, or a token. */
  readonly token: string;

  /**
   * The name that messages are posted under.
   * @default - the app's
   */
  readonly username?: string;

  /**
   * The icon of the messages: an emoji such as `:rocket:`, or a URL.
   * @default - the app's
   */
  readonly icon?: string;

  /**
   * The URL of the API.
   * @default - Slack's own
   */
  readonly apiUrl?: string;
}

/** Workflows of Microsoft Teams that post a card for each request. Needs Argo CD 3.3. */
export interface TeamsService {
  /** The URL of each workflow, by the name that a subscription gives as its recipient. Each is a `$key` or a token. */
  readonly recipientUrls: Record<string, string>;
}

/** An SMTP server. The recipients of a subscription are addresses. */
export interface EmailService {
  /** The server's host name. */
  readonly host: string;

  /**
   * The server's port.
   * @default 587
   */
  readonly port?: number;

  /** The sender's address, which Argo CD calls `from`. */
  readonly fromAddress: string;

  /**
   * The user to sign in as.
   * @default - no signing in
   */
  readonly username?: string;

  /**
   * The user's password, as a `$key` or a token.
   * @default - none
   */
  readonly password?: string;
}

/** An HTTP endpoint. A subscription to it needs no recipient. */
export interface WebhookService {
  /** The URL. If it is a secret, give a `$key` or a token. */
  readonly url: string;

  /**
   * The request's method.
   * @default "POST"
   */
  readonly method?: string;

  /**
   * The request's headers, such as `{ Authorization: 'Bearer $ci-token' }`.
   * @default - only `Content-Type: application/json`
   */
  readonly headers?: Record<string, string>;

  /**
   * The user for basic authentication.
   * @default - none
   */
  readonly username?: string;

  /**
   * The user's password, as a `$key` or a token.
   * @default - none
   */
  readonly password?: string;

  /**
   * The request's body for every template, as a Go template.
   * @default - JSON with the template's name and the application's name and state
   */
  readonly body?: string;
}

/** A GitHub App that sets the status of the synced commit. A subscription to it needs no recipient. */
export interface GitHubService {
  /** The app's id. */
  readonly appId: number;

  /** The id of the app's installation. */
  readonly installationId: number;

  /** The app's private key, as a `$key` or a token. */
  readonly privateKey: string;

  /**
   * The URL of the API of a GitHub Enterprise Server.
   * @default - github.com
   */
  readonly enterpriseBaseUrl?: string;
}
