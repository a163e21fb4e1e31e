import { EmailService, GitHubService, SlackService, TeamsService, WebhookService } from './notification-services';

/** When a notification is sent. */
export interface NotificationTrigger {
  /** The condition, in Argo CD's expression language, such as `app.status.health.status == 'Missing'`. */
  readonly when: string;

  /** The names of the templates that make the message. */
  readonly send: string[];

  /**
   * An expression such as `app.status.sync.revision`. One notification is sent for each of its values.
   * @default - one is sent each time that the condition becomes true
   */
  readonly oncePer?: string;
}

/** What a notification says. Each text is a Go template, which has the application as `.app`. */
export interface NotificationTemplate {
  /** The text, for every service. */
  readonly message: string;

  /**
   * The subject of an email, and the title of a card in Teams.
   * @default - the application's name
   */
  readonly title?: string;

  /**
   * The status that the commit gets on GitHub: `pending`, `success`, `failure` or `error`.
   * @default - the template cannot be sent to GitHub
   */
  readonly commitStatus?: string;

  /**
   * Further keys of the template, under Argo CD's names, such as `{ slack: { blocks: '...' } }`. Each replaces what
   * would be written under that key.
   * @default - none
   */
  readonly extra?: Record<string, any>;
}

/** A subscription for many applications, which need no annotation for it. */
export interface NotificationSubscription {
  /** Each is `<service>:<recipient>`, such as `slack:ops`, or only the name of a service that needs no recipient. */
  readonly recipients: string[];

  /**
   * The names of the triggers.
   * @default - `defaultTriggers`
   */
  readonly triggers?: string[];

  /**
   * The labels of the applications, as in `team=shop,env!=dev`.
   * @default - all applications
   */
  readonly selector?: string;
}

/** Where notifications go, and when. */
export interface NotificationOptions {
  /**
   * The service `slack`.
   * @default - none
   */
  readonly slack?: SlackService;

  /**
   * The service `teams`.
   * @default - none
   */
  readonly teams?: TeamsService;

  /**
   * The service `email`.
   * @default - none
   */
  readonly email?: EmailService;

  /**
   * The service `github`.
   * @default - none
   */
  readonly github?: GitHubService;

  /**
   * HTTP endpoints, by the name that a subscription gives as its service.
   * @default - none
   */
  readonly webhooks?: Record<string, WebhookService>;

  /**
   * The settings of other services, under Argo CD's names, by `<type>` or `<type>.<name>`: for example
   * `{ mattermost: { apiURL, token } }`.
   * @default - none
   */
  readonly extra?: Record<string, any>;

  /**
   * Triggers by name. One with the name of a built-in trigger replaces it.
   * @default - the built-in ones: on-created, on-deleted, on-deployed, on-health-degraded, on-sync-failed,
   * on-sync-running, on-sync-status-unknown and on-sync-succeeded
   */
  readonly triggers?: Record<string, NotificationTrigger>;

  /**
   * Templates by name. One with the name of a built-in template replaces it.
   * @default - one for each built-in trigger, such as `app-deployed` for `on-deployed`
   */
  readonly templates?: Record<string, NotificationTemplate>;

  /**
   * The triggers of a subscription that names none.
   * @default - such a subscription sends nothing
   */
  readonly defaultTriggers?: string[];

  /**
   * Subscriptions for all applications, or for those with certain labels.
   * @default - only those of each application and project
   */
  readonly subscriptions?: NotificationSubscription[];
}
