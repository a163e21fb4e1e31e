// What can be wrong with the props `defaults` and `skipDefaults`. The values inside are checked on each object that
// gets them.
import { IConstruct } from 'constructs';
import { inheritedDefaults, pathOfDefault } from './apply-defaults';
import { ApplicationDefaults, DefaultDestination, Subscription } from './defaults';
import { SYNC_FLAGS, SyncPolicy } from './sync-policy';
import { checkWaitOptions } from './wait';
import { faultsIn } from '../../findings/faults';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { capture } from '../../values/capture';
import { isTree, itemsOf, Path, Value, valueAt } from '../../values/value';
import { PropNames, unknownProps } from '../object/prop-names';
import { nearMiss, unknownName } from '../object/settings';

const PROPS: PropNames<ApplicationDefaults> = {
  project: true,
  destination: true,
  labels: true,
  annotations: true,
  syncPolicy: true,
  subscriptions: true,
  deletionPolicy: true,
  wait: true,
  waitOptions: true,
  validate: true,
  deletionProtection: true,
};
const DESTINATION_PROPS: PropNames<DefaultDestination> = { server: true, name: true };
const SUBSCRIPTION_PROPS: PropNames<Subscription> = { trigger: true, service: true, recipients: true };
const SYNC_POLICY_PROPS: PropNames<SyncPolicy> = {
  automated: true,
  syncOptions: true,
  retry: true,
  managedNamespaceMetadata: true,
};

const MAPS = [['labels'], ['annotations'], ['destination'], ['syncPolicy'], ['syncPolicy', 'syncOptions']];

export function checkDefaults(defaults: ApplicationDefaults): Finding[] {
  const captured = capture(defaults);
  const mustBe =
    (what: string, fits: (value: Value) => boolean) =>
    (path: Path): Finding[] => {
      const value = valueAt(captured, path);
      const fix = 'write it out, with tokens only for the values inside it';
      return value == null || fits(value)
        ? []
        : invalid(['defaults', ...path], undefined, `must be ${what} that is known at synth`, fix);
    };
  const subscriptions = itemsOf(valueAt(captured, ['subscriptions'])).map((_, index) => ['subscriptions', index]);
  const lists = [
    ['subscriptions'],
    ['syncPolicy', 'syncOptions', 'extra'],
    ...subscriptions.map((path) => [...path, 'recipients']),
  ];
  const faults = faultsIn(captured, ['defaults']);
  const shapes = [
    ...[[], ...MAPS, ...subscriptions].flatMap(mustBe('a map', isTree)),
    ...lists.flatMap(mustBe('a list', Array.isArray)),
  ];
  if (faults.length || shapes.length) return faults.length ? faults : shapes;

  return [
    ...unknownProps(defaults, [PROPS], ['defaults']),
    ...checkDestination(defaults.destination),
    ...(defaults.subscriptions ?? []).flatMap((item, index) =>
      checkSubscription(item, ['defaults', 'subscriptions', index]),
    ),
    ...checkWaitOptions(defaults.waitOptions, ['defaults', 'waitOptions']),
  ];
}

/** An unset environment variable must not send the applications to the local cluster. */
function checkDestination(destination: DefaultDestination | undefined): Finding[] {
  if (destination == null) return [];
  const path = ['defaults', 'destination'];
  const { server, name } = destination;
  const [other] = Object.entries(destination).filter(
    ([key, value]) => value !== undefined && !(key in DESTINATION_PROPS),
  );
  const fix = 'give only server or name here, and a namespace in each application';
  if (other) return invalid([...path, other[0]], other[1], 'cannot have a default', fix);
  const namesOne = (server == null) !== (name == null) && (server ?? name) !== '';
  return namesOne
    ? []
    : invalid(path, destination, 'must have either a server or a name', 'give one of them, or leave destination out');
}

function checkSubscription(subscription: Subscription | undefined, path: Path): Finding[] {
  if (subscription?.trigger && subscription.service) return unknownProps(subscription, [SUBSCRIPTION_PROPS], path);
  return invalid(
    path,
    undefined,
    'needs a trigger and a service',
    'write it as { trigger: "on-sync-failed", service: "slack" }',
  );
}

const SKIPPABLE = [
  ...Object.keys(PROPS),
  ...Object.keys(SYNC_POLICY_PROPS).map((block) => `syncPolicy.${block}`),
  ...[...SYNC_FLAGS, 'extra'].map((flag) => `syncPolicy.syncOptions.${flag}`),
];

/** A misspelled name would leave the default on, in silence. */
export function checkSkipDefaults(construct: IConstruct, names: string[] | undefined): Finding[] {
  if (names != null && !Array.isArray(names)) {
    return invalid(['skipDefaults'], names, 'must be a list', 'write it as ["syncPolicy.automated"]');
  }
  return (names ?? [])
    .filter((name) => !SKIPPABLE.includes(name))
    .flatMap((name) => {
      const [field] = pathOfDefault(name);
      if (field !== 'labels' && field !== 'annotations') {
        return unknownName(
          'skipDefaults',
          String(name),
          'default',
          SKIPPABLE,
          'write it as "syncPolicy.automated" or "labels.env"',
        );
      }
      // A reusable construct may skip a key that only some scopes have, so only a near miss counts.
      return nearMiss(
        'skipDefaults',
        name,
        'default',
        Object.keys(inheritedDefaults(construct, [])[field] ?? {}).map((key) => `${field}.${key}`),
      );
    });
}
