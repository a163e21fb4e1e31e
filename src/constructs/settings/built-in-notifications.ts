// The triggers and templates for the usual events, since the chart has none.
import { NotificationTemplate, NotificationTrigger } from './notifications';

interface Event extends Omit<NotificationTrigger, 'send'>, Pick<NotificationTemplate, 'commitStatus'> {
  /** The rest of a sentence that starts with the application's name. */
  readonly summary: string;
  /** Further lines of the message, each after a line break. */
  readonly details?: string;
}

// A new application has no status, and one that was never synced has no operation.
const PHASE = 'app.status?.operationState?.phase';
const HEALTH = 'app.status?.health?.status';
const EACH_SYNC = 'app.status.operationState.startedAt';
/** Self-healing adds nothing to the history, while new values for the same revision do. */
const EACH_DEPLOYMENT = `app.status.history == nil ? ${EACH_SYNC} : app.status.history[len(app.status.history) - 1].deployedAt`;

const REVISION =
  '{{ with .app.status.operationState.syncResult }}{{ with .revision | default (join ", " .revisions) }}\nRevision: {{ . }}{{ end }}{{ end }}';

const EVENTS: Record<string, Event> = {
  created: { when: 'true', oncePer: 'app.metadata.uid', summary: 'was created' },
  deleted: {
    when: 'app.metadata.deletionTimestamp != nil',
    oncePer: 'app.metadata.uid',
    summary: 'is being deleted',
  },
  deployed: {
    when: `${PHASE} == 'Succeeded' && ${HEALTH} == 'Healthy'`,
    oncePer: EACH_DEPLOYMENT,
    summary: 'is deployed and healthy',
    details: REVISION,
    commitStatus: 'success',
  },
  'health-degraded': {
    when: `${HEALTH} == 'Degraded'`,
    summary: 'is degraded',
    details:
      '{{ range .app.status.resources }}{{ if eq (dig "health" "status" "" .) "Degraded" }}\n{{ .kind }} {{ .name }}{{ with .health.message }}: {{ . }}{{ end }}{{ end }}{{ end }}',
    commitStatus: 'failure',
  },
  'sync-failed': {
    when: `${PHASE} in ['Failed', 'Error']`,
    oncePer: EACH_SYNC,
    summary: 'failed to sync',
    details: `{{ with .app.status.operationState.message }}\n{{ . }}{{ end }}${REVISION}`,
    commitStatus: 'failure',
  },
  'sync-running': {
    when: `${PHASE} == 'Running'`,
    oncePer: EACH_SYNC,
    summary: 'is syncing',
    commitStatus: 'pending',
  },
  'sync-status-unknown': {
    when: "app.status?.sync?.status == 'Unknown'",
    summary: 'cannot be compared with its source',
    details: '{{ range .app.status.conditions }}\n{{ .message }}{{ end }}',
    commitStatus: 'error',
  },
  'sync-succeeded': {
    when: `${PHASE} == 'Succeeded'`,
    oncePer: EACH_SYNC,
    summary: 'has synced',
    details: REVISION,
    commitStatus: 'success',
  },
};

export const APPLICATION_NAME = '{{ .app.metadata.name }}';

export function builtInTriggers(): Record<string, NotificationTrigger> {
  return Object.fromEntries(
    Object.entries(EVENTS).map(([name, { when, oncePer }]) => [`on-${name}`, { when, oncePer, send: [`app-${name}`] }]),
  );
}

/** Each message ends with the link, if there is one. */
export function builtInTemplates(link: string | undefined): Record<string, NotificationTemplate> {
  return Object.fromEntries(
    Object.entries(EVENTS).map(([name, { summary, details = '', commitStatus }]) => {
      const title = `${APPLICATION_NAME} ${summary}`;
      return [`app-${name}`, { title, message: `${title}.${details}${link ? `\n${link}` : ''}`, commitStatus }];
    }),
  );
}
