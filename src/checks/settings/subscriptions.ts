// Whether the settings have what a subscription names.
import { SETTINGS_RULES } from './rules';
import { InstalledSettings } from '../../argocd/settings';
import { isTree, itemsOf, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';
import { findingIf, Mistake } from '../helpers';
import { Finding, Subject } from '../rule';
import { closest, didYouMean } from '../suggest';

/** With no trigger, the default triggers apply. */
type Subscription = [trigger: Value | undefined, service: Value | undefined];

/** The subscriptions in the annotations of an application or a project. */
export function checkSubscriptions({ manifest: { kind, metadata }, settings }: Subject): Finding[] {
  const annotations = metadata?.annotations;
  if (!settings || kind === 'Secret' || !isTree(annotations)) return [];
  return Object.keys(annotations).flatMap((key) =>
    subscriptionsIn(key, annotations[key])
      .flatMap((subscription) => subscriptionMistakes(subscription, settings))
      .flatMap((mistake) => findingIf(SETTINGS_RULES.unsent, ['metadata', 'annotations', key], undefined, mistake)),
  );
}

function subscriptionsIn(key: string, value: Value): Subscription[] {
  // A set fills in a placeholder, and its known rows are checked after that.
  if (key.includes('{{')) return [];
  const [, first, second] = /^notifications\.argoproj\.io\/subscribe\.([^.]*)(?:\.([^.]*))?/.exec(key) ?? [];
  if (first !== undefined) return [second === undefined ? [undefined, first] : [first, second]];
  if (key !== 'notifications.argoproj.io/subscriptions' || typeof value !== 'string' || value.includes('{{')) return [];
  return itemsOf(parseYaml(value).documents[0]).flatMap((item) => {
    const triggers = itemsOf(valueAt(item, ['trigger']));
    return itemsOf(valueAt(item, ['destinations'])).flatMap((destination) =>
      (triggers.length ? triggers : [undefined]).map((trigger): Subscription => [
        trigger,
        valueAt(destination, ['service']),
      ]),
    );
  });
}

export function subscriptionMistakes([trigger, service]: Subscription, settings: InstalledSettings): Mistake[] {
  const { services, triggers, servicesWithDefaultTriggers: withDefaults } = settings;
  const ofService = nameMistake('service', service, services);
  // Settings without notifications lack the trigger too, which one finding covers.
  if (ofService && services?.length === 0) return [ofService];
  const needsDefaults =
    trigger === undefined &&
    !ofService &&
    typeof service === 'string' &&
    withDefaults &&
    !withDefaults.includes(service);
  const ofTrigger: Mistake | undefined = needsDefaults
    ? ['names no trigger, so nothing is sent', 'name one, or give the settings notifications.defaultTriggers']
    : nameMistake('trigger', trigger, triggers);
  return [ofService, ofTrigger].filter((mistake) => mistake !== undefined);
}

/** `known` is missing if a token hides it. */
export function nameMistake(what: string, name: Value | undefined, known: string[] | undefined): Mistake | undefined {
  if (typeof name !== 'string' || !known || known.includes(name)) return undefined;
  const add = `add it to the notifications of the ArgoSettings${known.length ? `, or use one of ${known.join(', ')}` : ''}`;
  return [
    `names the ${what} "${name}", which the settings lack, so nothing is sent`,
    didYouMean(closest(name, known), add),
  ];
}
