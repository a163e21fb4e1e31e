// Brings a declared object and a live one into one form, so that what still differs has a meaning.
import { RESOURCES_FINALIZER } from '../../argocd/application';
import { isServerAnnotation, isServerFinalizer } from '../../argocd/documents/server-fields';
import { factsOf } from '../../argocd/kinds';
import { prune } from '../../argocd/zero-values';
import { isCopyOfSecret } from '../../findings/secrets';
import { withValue } from '../../values/pointer';
import { Manifest, Path, Tree, valueAt } from '../../values/value';
import { asAuthored } from '../input/declared';
import { listAt, textAt, treeAt } from '../render/data';
import { secretData } from '../render/given-values';

/** With tracking by label, an application marks each object that it deploys: the chart's label, or Argo CD's. */
export const TRACKING_LABELS = ['argocd.argoproj.io/instance', 'app.kubernetes.io/instance'];

/** The fields with which a manager marks what it deploys. */
const OWNER_MARKS: [manager: string, path: Path][] = [
  ...TRACKING_LABELS.map((key): [string, Path] => ['argocd-controller', ['metadata', 'labels', key]]),
  ['helm', ['metadata', 'labels', 'app.kubernetes.io/managed-by']],
  ['helm', ['metadata', 'annotations', 'meta.helm.sh/release-name']],
  ['helm', ['metadata', 'annotations', 'meta.helm.sh/release-namespace']],
];

/** The object without zero values, workarounds, and what the servers write. A Secret's data is text in `stringData`. */
export function comparable(object: Tree): Manifest {
  const authored = asAuthored(object);
  const { name, namespace, labels } = treeAt(authored, 'metadata');
  const annotations = Object.entries(treeAt(authored, 'metadata', 'annotations'));
  const metadata = Object.entries({
    name,
    namespace,
    labels,
    annotations: Object.fromEntries(
      annotations.filter(
        ([key, text]) => !isServerAnnotation(key) && !(authored.kind === 'Secret' && isCopyOfSecret(text)),
      ),
    ),
    finalizers: listAt(authored, 'metadata', 'finalizers').filter((one) => !isServerFinalizer(String(one))),
  }).filter(([, value]) => value !== undefined);
  const content = authored.kind === 'Secret' ? withStringData(authored) : authored;
  const manifest = prune({ ...content, metadata: Object.fromEntries(metadata) } as Manifest);
  return factsOf(manifest).normalize?.(manifest) ?? manifest;
}

/** The live object without what Argo CD or an empty field's default has added to the declared one. */
export function withoutAdditions(live: Manifest, declared: Manifest, managersAt: (path: Path) => string[]): Manifest {
  const facts = factsOf(declared);
  const defaults = [...(facts.importFacts?.(declared).defaults ?? []), { path: ['spec', 'project'], value: 'default' }];
  const added: Path[] = [
    ...(facts.behavior?.(live).writtenByOthers ?? []),
    ...(facts.behavior?.(declared).writtenByOthers ?? []),
    ...defaults.filter(({ path, value }) => valueAt(live, path) === value).map(({ path }) => path),
    ...OWNER_MARKS.filter(([manager, path]) => managersAt(path).includes(manager)).map(([, path]) => path),
  ];
  const result = added
    .filter((path) => valueAt(declared, path) === undefined && valueAt(live, path) !== undefined)
    .reduce((rest, path) => withValue(rest, path, undefined), withoutOrderFinalizer(live, declared));
  return result === live ? live : prune(result);
}

function withStringData(secret: Tree): Tree {
  const { data: _data, type, ...rest } = secret;
  return { ...rest, ...(type && type !== 'Opaque' ? { type } : {}), stringData: secretData(secret) };
}

/** A set's controller adds the finalizer that it needs to delete the applications in reverse order. */
function withoutOrderFinalizer(live: Manifest, declared: Manifest): Manifest {
  const finalizers = ['metadata', 'finalizers'];
  const isAdded =
    textAt(live, 'spec', 'strategy', 'deletionOrder') && !listAt(declared, ...finalizers).includes(RESOURCES_FINALIZER);
  if (!isAdded) return live;
  return withValue(
    live,
    finalizers,
    listAt(live, ...finalizers).filter((name) => name !== RESOURCES_FINALIZER),
  );
}
