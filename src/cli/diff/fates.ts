// What Argo CD does with the live copy of something that a change removes.
import { Fate } from './report';
import { CASCADE_FINALIZERS, isAutomated } from '../../argocd/application';
import { Tree } from '../../values/value';
import { listAt, stringsIn, textAt, treeAt } from '../render/data';
import { Entry, Inventory } from '../render/inventory';

export function cascades(application: Tree): boolean {
  return stringsIn(listAt(application, 'metadata', 'finalizers')).some((finalizer) =>
    CASCADE_FINALIZERS.includes(finalizer),
  );
}

/** The fate of an object that the new side does not have. */
export function fateOfObject(entry: Entry, after: Inventory): Fate {
  const { parent, address = '' } = entry;
  if (!parent) return entry.action === 'forget' || after.input.forgotten.includes(address) ? 'kept' : 'deleted';
  if (parent.kind === 'Application') return fateOfResource(entry.manifest, parent, after);
  const set = after.entries.get(parent.key);
  if (!set) return fateOfObject(parent, after);
  return /^create-(only|update)$/.test(textAt(set.manifest, 'spec', 'syncPolicy', 'applicationsSync'))
    ? 'kept'
    : 'deleted';
}

/** The fate of a resource that `owner`, of the old side, no longer has. */
export function fateOfResource(resource: Tree, owner: Entry, after: Inventory, leavesNone = false): Fate {
  const current = after.entries.get(owner.key)?.manifest;
  const annotations = treeAt(resource, 'metadata', 'annotations');
  const options = [
    ...textAt(annotations, 'argocd.argoproj.io/sync-options')
      .split(',')
      .map((option) => option.trim()),
    ...stringsIn(listAt(current ?? owner.manifest, 'spec', 'syncPolicy', 'syncOptions')),
  ];
  // The resource's own option comes before the application's.
  const option = (name: string): string | undefined =>
    options.find((text) => text.startsWith(`${name}=`))?.split('=')[1];

  if (!current) {
    const isKept =
      !cascades(owner.manifest) || option('Delete') === 'false' || annotations['helm.sh/resource-policy'] === 'keep';
    return isKept ? 'kept' : fateOfObject(owner, after);
  }
  if (option('Prune') === 'false' || 'argocd.argoproj.io/hook' in annotations || 'helm.sh/hook' in annotations) {
    return 'kept';
  }
  const { prune, allowEmpty } = treeAt(current, 'spec', 'syncPolicy', 'automated');
  return isAutomated(current.spec) && prune && (allowEmpty || !leavesNone) && option('Prune') !== 'confirm'
    ? 'deleted'
    : 'prunable';
}
