import { subscriptionKey } from '../../argocd/application';
import { Draft } from '../../synth/draft';
import { join } from '../../values/operations';
import { Path } from '../../values/value';

/** Adds recipients to a subscription in the annotations at a path. */
export function addSubscription(
  draft: Draft,
  annotations: Path,
  trigger: string,
  service: string,
  recipients: string[],
): void {
  const key = subscriptionKey(trigger, service);
  const before = draft.entry(annotations, key);
  const known = typeof before === 'string' ? before.split(';') : [];
  const added = recipients.filter((recipient) => !known.includes(recipient));
  draft.assign(annotations, { [key]: join(before ? [before, ...added] : added, ';') });
}
