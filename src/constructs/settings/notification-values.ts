// From `NotificationOptions` to the chart's `notifications`.
import { APPLICATION_NAME, builtInTemplates, builtInTriggers } from './built-in-notifications';
import { WebhookService } from './notification-services';
import { NotificationOptions, NotificationTemplate } from './notifications';
import { yamlText } from './yaml-text';
import { entries } from '../../values/operations';
import { Value, valueAt } from '../../values/value';

const LINK = `{{ .context.argocdUrl | trimSuffix "/" }}/applications/{{ .app.metadata.namespace }}/${APPLICATION_NAME}`;

/** `extra` is what the user has given for the chart's `notifications`. Its triggers and templates replace ours too. */
export function notificationValues(
  options: NotificationOptions,
  url: string | undefined,
  extra: Value | undefined,
): object {
  const link = url && LINK;
  const keysFor = <T>(type: string, builtIn: Record<string, T>, own: Record<string, T> = {}): [string, T][] => {
    const kept = Object.entries(builtIn).filter(([name]) => !valueAt(extra, [`${type}s`, `${type}.${name}`]));
    return [...kept, ...Object.entries(own)];
  };
  const triggers = keysFor('trigger', builtInTriggers(), options.triggers).map(([name, trigger]) => [
    `trigger.${name}`,
    yamlText([trigger]),
  ]);
  const templates = keysFor('template', builtInTemplates(link), options.templates).map(([name, template]) => [
    `template.${name}`,
    yamlText(templateConfig(name, template, options, link)),
  ]);
  const services = serviceConfigs(options).map(([name, config]) => [`service.${name}`, yamlText(config)]);
  const { defaultTriggers, subscriptions } = options;
  return {
    argocdUrl: url,
    notifiers: services.length ? Object.fromEntries(services) : undefined,
    triggers: { ...Object.fromEntries(triggers), defaultTriggers: defaultTriggers && yamlText(defaultTriggers) },
    templates: Object.fromEntries(templates),
    subscriptions,
  };
}

/** Each service's `<type>` or `<type>.<name>`, with its settings. */
function serviceConfigs({
  slack,
  teams,
  email,
  github,
  webhooks = {},
  extra = {},
}: NotificationOptions): [string, object][] {
  const typed = {
    slack: slack && { token: slack.token, username: slack.username, icon: slack.icon, apiURL: slack.apiUrl },
    // Argo CD's type `teams` is for the connectors that Microsoft has retired.
    'teams-workflows.teams': teams,
    email: email && {
      host: email.host,
      port: email.port ?? 587,
      from: email.fromAddress,
      username: email.username,
      password: email.password,
    },
    github: github && {
      appID: github.appId,
      installationID: github.installationId,
      privateKey: github.privateKey,
      enterpriseBaseURL: github.enterpriseBaseUrl,
    },
  };
  return [
    ...Object.entries(typed).filter(([, config]) => config),
    ...Object.entries(webhooks).map(([name, webhook]) => [`webhook.${name}`, webhookConfig(webhook)]),
    ...Object.entries(extra),
  ] as [string, object][];
}

function webhookConfig({ url, headers = {}, username, password }: WebhookService): object {
  const hasType = Object.keys(headers).some((name) => name.toLowerCase() === 'content-type');
  return {
    url,
    headers: entries(hasType ? headers : { ...headers, 'Content-Type': 'application/json' }, 'value'),
    basicAuth: (username ?? password) === undefined ? undefined : { username, password },
  };
}

/** A template with a part for each service that needs more than the message. */
function templateConfig(
  name: string,
  { message, title = APPLICATION_NAME, commitStatus, extra }: NotificationTemplate,
  { email, teams, github, webhooks }: NotificationOptions,
  link: string | undefined,
): object {
  // Without a part of its own, a webhook gets a GET request.
  const requests = Object.entries(webhooks ?? {}).map(([service, { method = 'POST', body }]) => [
    service,
    { method, body: body ?? webhookBody(name, link) },
  ]);
  return {
    message,
    email: email && { subject: title },
    'teams-workflows': teams && { title },
    github:
      github && commitStatus
        ? {
            repoURLPath: ofSyncedCommit('(index $result.sources $index).repoURL', '.source.repoURL'),
            revisionPath: ofSyncedCommit('$revision', '.revision'),
            status: { state: commitStatus, label: `argocd/${APPLICATION_NAME}`, targetURL: link },
          }
        : undefined,
    ...extra,
    webhook: requests.length ? { ...Object.fromEntries(requests), ...extra?.webhook } : extra?.webhook,
  };
}

function webhookBody(template: string, link: string | undefined): string {
  const fields = {
    application: '.app.metadata.name',
    namespace: '.app.metadata.namespace',
    project: '.app.spec.project',
    sync: '.app.status.sync.status',
    health: '.app.status.health.status',
    phase: '.app.status.operationState.phase',
    message: '.app.status.operationState.message',
    revisions: '(.app.status.sync.revisions | default (list .app.status.sync.revision | compact))',
  };
  const lines = [
    `"event": "${template}"`,
    ...Object.entries(fields).map(([key, value]) => `"${key}": {{ toJson ${value} }}`),
    ...(link ? [`"url": "${link}"`] : []),
  ];
  return `{\n  ${lines.join(',\n  ')}\n}\n`;
}

/** A Go template for a value of the last sync: of the first source that is no chart, or of the only source. */
function ofSyncedCommit(ofSeveral: string, ofOne: string): string {
  const ofFirst = `{{ if not (index $result.sources $index).chart }}{{ ${ofSeveral} }}{{ break }}{{ end }}`;
  const ofResult = `{{ range $index, $revision := .revisions }}${ofFirst}{{ else }}{{ ${ofOne} }}{{ end }}`;
  return `{{ with $result := .app.status.operationState.syncResult }}${ofResult}{{ end }}`;
}
