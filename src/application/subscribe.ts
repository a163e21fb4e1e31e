import { subscriptionKey } from '../manifest/application';
import { Draft } from '../manifest/draft';
import { join } from '../manifest/operations';
import { Path } from '../manifest/value';

/** Adds recipients to a subscription in the annotations at a path. */
export function addSubscription(draft: Draft, annotations: Path, trigger: string, service: string, recipients: string[]): void {
  const key = subscriptionKey(trigger, service);
  const before = draft.entry(annotations, key);
  const known = typeof before === 'string' ? before.split(';') : [];
  const added = recipients.filter((recipient) => !known.includes(recipient));
  draft.assign(annotations, { [key]: join(before ? [before, ...added] : added, ';') });
}
