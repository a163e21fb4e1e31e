// Subscriptions to notifications, which are annotations on an application or a project.
import { finding } from './helpers';
import { Finding, Rule, Subject } from './rule';
import { closest } from './suggest';
import { isTree, Value } from '../values/value';

export const NOTIFICATION_RULES = {
  trigger: {
    id: 'unknown-trigger',
    level: 'warning',
    summary: "A notification trigger is nearly, but not quite, one of Argo CD's catalog.",
  },
  subscription: {
    id: 'invalid-subscription',
    level: 'warning',
    summary: 'A subscription has a misspelled key, no service, or commas between its recipients.',
  },
} satisfies Record<string, Rule>;

const PREFIX = 'notifications.argoproj.io/subscribe';

const TRIGGERS = [
  'on-created',
  'on-deleted',
  'on-deployed',
  'on-health-degraded',
  'on-sync-failed',
  'on-sync-running',
  'on-sync-status-unknown',
  'on-sync-succeeded',
];

const REWORDED = new Map([
  ['on-sync-success', 'on-sync-succeeded'],
  ['on-sync-successful', 'on-sync-succeeded'],
  ['on-sync-failure', 'on-sync-failed'],
  ['on-sync-unknown', 'on-sync-status-unknown'],
  ['on-degraded', 'on-health-degraded'],
]);

export function checkNotifications({ manifest: { kind, metadata }, settings }: Subject): Finding[] {
  const annotations = metadata?.annotations;
  if (kind === 'Secret' || !isTree(annotations)) return [];
  return Object.keys(annotations)
    .filter((key) => key.startsWith('notif'))
    .flatMap((key) => checkSubscription(key, annotations[key], settings?.triggers !== undefined));
}

/** Where the settings say which triggers there are, another check looks the trigger up. */
function checkSubscription(key: string, recipients: Value, areTriggersKnown: boolean): Finding[] {
  const path = ['metadata', 'annotations', key];
  const rule = NOTIFICATION_RULES.subscription;
  const dot = key.indexOf('.', key.indexOf('/'));
  const prefix = dot < 0 ? key : key.slice(0, dot);
  if (prefix !== PREFIX) {
    return closest(prefix, [PREFIX], 2)
      ? [finding(rule, path, undefined, 'subscribes to nothing', `start the key with "${PREFIX}."`)]
      : [];
  }

  const findings: Finding[] = [];
  // `subscribe.slack` names a service and no trigger, so the default triggers apply.
  const [first, service] = key.slice(PREFIX.length + 1).split('.');
  if (service === undefined && TRIGGERS.includes(first)) {
    findings.push(
      finding(rule, path, undefined, 'names a trigger but no service', 'add the service to the key, as in ".slack"'),
    );
  }
  const guess = service === undefined || areTriggersKnown ? undefined : likelyTrigger(first);
  if (guess) {
    const problem = `has the trigger "${first}", which never fires unless you have defined it`;
    findings.push(finding(NOTIFICATION_RULES.trigger, path, undefined, problem, `did you mean "${guess}"?`));
  }
  if (typeof recipients === 'string' && recipients.includes(',') && !recipients.includes(';')) {
    findings.push(finding(rule, path, recipients, 'is read as one recipient', 'separate recipients with ";"'));
  }
  return findings;
}

/** Teams define their own triggers, often a built-in name with a suffix, so only a near miss is reported. */
function likelyTrigger(trigger: string): string | undefined {
  if (TRIGGERS.some((known) => trigger === known || trigger.startsWith(`${known}-`))) return undefined;
  return REWORDED.get(trigger) ?? closest(trigger, TRIGGERS, 2);
}
