// The set or the application that a live object belongs to.
import { TRACKING_ID } from '../../argocd/server-fields';
import { Tree } from '../../values/value';
import { TRACKING_LABELS } from '../drift/comparable';
import { listAt, textAt } from '../render/data';

/** The name of the set that has made an application. */
export function owningSet(live: Tree): string | undefined {
  const owner = listAt(live, 'metadata', 'ownerReferences').find((one) => textAt(one, 'kind') === 'ApplicationSet');
  return owner && textAt(owner, 'name') ? textAt(owner, 'name') : undefined;
}

/** The name of the application that deploys an object. Outside Argo CD's namespace, its mark is `namespace_name`. */
export function owningApplication(live: Tree): string | undefined {
  const mark =
    textAt(live, 'metadata', 'annotations', TRACKING_ID).split(':')[0] ||
    TRACKING_LABELS.map((key) => textAt(live, 'metadata', 'labels', key)).find(Boolean);
  return mark?.split('_').at(-1);
}
