// The services, triggers, templates and subscriptions of the settings.
import { SETTINGS_RULES } from './rules';
import { SettingsSubject } from './subject';
import { nameMistake, subscriptionMistakes } from './subscriptions';
import { InstalledSettings } from '../../argocd/settings';
import { atLeast } from '../../argocd/version';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { isTree, Tree, valueAt } from '../../values/value';
import { below, checkEachText, checkEachTree, entriesOf, finding, findingIf } from '../helpers';
import { closest, didYouMean } from '../suggest';

const SERVICE_TYPES = [
  ...['alertmanager', 'awssqs', 'email', 'gcppubsub', 'github', 'googlechat', 'grafana', 'mattermost', 'nats'],
  ...['newrelic', 'opsgenie', 'pagerduty', 'pagerdutyv2', 'pushover', 'rocketchat', 'slack', 'teams'],
  ...['teams-workflows', 'telegram', 'webex', 'webhook'],
];
const COMMIT_STATUSES = ['pending', 'success', 'failure', 'error'];
const STOPS_ALL = 'so it sends no notification at all';

export function checkNotificationSettings({ props: { notifications }, settings, version }: SettingsSubject): Finding[] {
  if (!isTree(notifications)) return [];
  const findings = [
    ...checkNames(notifications),
    ...checkServices(notifications),
    ...checkCommitStatuses(notifications),
  ];
  if (notifications.teams && version && !atLeast(version, '3.3')) {
    const problem = `needs Argo CD 3.3 or later, but the version is ${version}, ${STOPS_ALL}`;
    findings.push(
      finding(SETTINGS_RULES.doubtfulService, ['teams'], undefined, problem, 'upgrade Argo CD, or use a webhook'),
    );
  }
  return below(['notifications'], [...findings, ...checkReferences(notifications, settings ?? {})]);
}

/** The key of a subscription's annotation is split at its dots. */
function checkNames(notifications: Tree): Finding[] {
  const word = 'use only letters, digits, - and _';
  const forms: [string, RegExp, string][] = [
    ['webhooks', /^[\w-]+$/, word],
    ['triggers', /^[\w-]+$/, word],
    ['templates', /^[\w.-]+$/, word],
    ['extra', /^(?!service\.)[\w-]+(\.[\w-]+)?$/, 'write it as "<type>" or "<type>.<name>", such as "mattermost"'],
  ];
  return forms.flatMap(([prop, form, fix]) =>
    entriesOf(notifications[prop])
      .filter(([name]) => !form.test(String(name)))
      .flatMap(([name]) => invalid([prop, name], undefined, 'is not a name that Argo CD can use', fix)),
  );
}

function checkServices(notifications: Tree): Finding[] {
  const names = new Set(['slack', 'teams', 'email', 'github'].filter((name) => notifications[name]));
  return ['webhooks', 'extra'].flatMap((prop) =>
    entriesOf(notifications[prop]).flatMap(([key]) => {
      const [type, name = type] = prop === 'webhooks' ? ['webhook', String(key)] : String(key).split('.');
      if (names.has(name)) {
        return invalid([prop, key], undefined, `is a second service with the name "${name}"`, 'give it another name');
      }
      names.add(name);
      if (SERVICE_TYPES.includes(type) || type === 'service') return [];
      const fix = didYouMean(closest(type, SERVICE_TYPES), 'skip this rule if your Argo CD has it');
      return finding(
        SETTINGS_RULES.doubtfulService,
        [prop, key],
        undefined,
        `has a type that Argo CD does not know, ${STOPS_ALL}`,
        fix,
      );
    }),
  );
}

function checkCommitStatuses({ templates }: Tree): Finding[] {
  return entriesOf(templates).flatMap(([name, template]) => {
    const status = valueAt(template, ['commitStatus']);
    if (typeof status !== 'string' || status.includes('{{') || COMMIT_STATUSES.includes(status)) return [];
    const fix = `give one of ${COMMIT_STATUSES.join(', ')}`;
    return finding(SETTINGS_RULES.unsent, ['templates', name, 'commitStatus'], status, 'is refused by GitHub', fix);
  });
}

function checkReferences({ triggers, defaultTriggers, subscriptions }: Tree, settings: InstalledSettings): Finding[] {
  const { unsent } = SETTINGS_RULES;
  return [
    ...entriesOf(triggers).flatMap(([name, trigger]) =>
      checkEachText(valueAt(trigger, ['send']), (template, index) =>
        findingIf(
          unsent,
          ['triggers', name, 'send', index],
          undefined,
          nameMistake('template', template, settings.templates),
        ),
      ),
    ),
    ...checkEachText(defaultTriggers, (trigger, index) =>
      findingIf(unsent, ['defaultTriggers', index], undefined, nameMistake('trigger', trigger, settings.triggers)),
    ),
    ...checkEachTree(subscriptions, (subscription, index) =>
      below(['subscriptions', index], checkSubscription(subscription, settings)),
    ),
  ];
}

function checkSubscription({ recipients, triggers }: Tree, settings: InstalledSettings): Finding[] {
  const { unsent } = SETTINGS_RULES;
  // Any value but undefined says that there are triggers, and only a string is looked up.
  const trigger = triggers === undefined || (Array.isArray(triggers) && triggers.length === 0) ? undefined : triggers;
  return [
    ...checkEachText(recipients, (recipient, index) =>
      subscriptionMistakes([trigger, recipient.split(':')[0]], settings).flatMap((mistake) =>
        findingIf(unsent, ['recipients', index], undefined, mistake),
      ),
    ),
    ...checkEachText(triggers, (name, index) =>
      findingIf(unsent, ['triggers', index], undefined, nameMistake('trigger', name, settings.triggers)),
    ),
  ];
}
