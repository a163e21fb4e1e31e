// `kubernetes_manifest` types a list that can hold free-form data as a tuple of one item, and corrects that only if the
// length differs. So a set's only generator keeps the schema's type, and the provider crashes if such a list inside it
// has another length. A second generator that gives no rows avoids that.
import { isSameData, Workaround } from './workaround';
import { generatorsOf, isCombination } from '../../argocd/application-set/generators';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { withValue } from '../../values/pointer';
import { itemsOf, Manifest, Opaque, Value, valueAt } from '../../values/value';

const PADDING = { list: { elements: [] } };

export const paddingGenerator: Workaround = {
  apply: (manifest) => (crashes(manifest.spec) ? withValue(manifest, ['spec', 'generators', '-'], PADDING) : manifest),

  undo: (manifest) => {
    const generators = itemsOf(valueAt(manifest.spec, ['generators']));
    const isPadded = generators.length === 2 && isSameData(generators[1], PADDING);
    return isPadded ? withValue(manifest, ['spec', 'generators', 1], undefined) : manifest;
  },
};

/** An import reads the live set, which has no padding yet. */
export function checkImportOfSet({ metadata, spec }: Manifest): Finding[] {
  if (!crashes(spec)) return [];
  const [name, namespace] = [metadata.name, metadata.namespace].map((value) =>
    typeof value === 'string' ? value : '...',
  );
  const patch = JSON.stringify([{ op: 'add', path: '/spec/generators/-', value: PADDING }]);
  return [
    {
      rule: CONSTRUCT_RULES.importCrash,
      path: ['importExisting'],
      problem: 'crashes the Kubernetes provider while the live set has this one generator alone',
      fix:
        'before the first deploy, give it a second that has no rows: ' +
        `kubectl patch applicationsets.argoproj.io ${name} -n ${namespace} --type json -p '${patch}'`,
    },
  ];
}

function crashes(spec: Value): boolean {
  if (itemsOf(valueAt(spec, ['generators'])).length !== 1) return false;
  const isNotOneItem = (list: Value | undefined): boolean =>
    list instanceof Opaque || (Array.isArray(list) && list.length !== 1);
  return generatorsOf(spec).some(
    ({ kind, fields }) =>
      isCombination(kind) ||
      isNotOneItem(fields.elements) ||
      isNotOneItem(valueAt(fields, ['template', 'spec', 'sources'])),
  );
}
