// What `kubernetes_manifest` cannot do with a set as it is written, and what is written instead. None of it changes a
// row.
import { adaptFreeForm } from './free-form';
import { generatorsOf, isCombination, MAX_NESTING } from '../../argocd/application-set/generators';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { withValue } from '../../values/pointer';
import { itemsOf, Manifest, Opaque, Value, valueAt } from '../../values/value';
import { Settings } from '../backends/backend';

/** A generator that gives no rows. */
const PADDING = { list: { elements: [] } };

/** A generator's template that overrides nothing. */
const BLANK_TEMPLATE = { metadata: {}, spec: { destination: {}, project: '' } };

/** The generators for which a webhook makes Argo CD write to the set. */
const REFRESHED = ['git', 'pullRequest', 'plugin'];

export function adaptSet(
  checked: Manifest,
  { importExisting, wait }: Settings,
): { manifest: Manifest; findings: Finding[] } {
  const { manifest: adapted, findings } = adaptFreeForm(checked);
  const manifest = crashes(adapted.spec) ? withValue(adapted, ['spec', 'generators', '-'], PADDING) : adapted;
  if (importExisting && crashes(checked.spec)) {
    const [name, namespace] = [checked.metadata.name, checked.metadata.namespace].map((value) =>
      typeof value === 'string' ? value : '...',
    );
    const patch = JSON.stringify([{ op: 'add', path: '/spec/generators/-', value: PADDING }]);
    findings.push({
      rule: CONSTRUCT_RULES.importCrash,
      path: ['importExisting'],
      problem: 'crashes the Kubernetes provider while the live set has this one generator alone',
      fix:
        'before the first deploy, give it a second that has no rows: ' +
        `kubectl patch applicationsets.argoproj.io ${name} -n ${namespace} --type json -p '${patch}'`,
    });
  }
  // The wait asks for a refresh, which Argo CD ends by writing the whole set back.
  return {
    manifest: importExisting || wait || isRewritten(manifest.spec) ? withBlankTemplates(manifest) : manifest,
    findings,
  };
}

/**
 * The provider types a list that can hold free-form data as a tuple of one item, and corrects that only if the length
 * differs. So a lone generator keeps the schema's type, and the provider panics if such a list inside it has another
 * length.
 */
function crashes(spec: Value): boolean {
  if (itemsOf(valueAt(spec, ['generators'])).length !== 1) return false;
  const differs = (list: Value | undefined): boolean =>
    list instanceof Opaque || (Array.isArray(list) && list.length !== 1);
  return generatorsOf(spec).some(
    ({ kind, fields }) =>
      isCombination(kind) || differs(fields.elements) || differs(valueAt(fields, ['template', 'spec', 'sources'])),
  );
}

/**
 * Whether Argo CD writes the whole set back by itself: after a webhook, or to add the finalizer that reverse deletion
 * needs.
 */
function isRewritten(spec: Value): boolean {
  return (
    valueAt(spec, ['strategy', 'deletionOrder']) !== undefined ||
    generatorsOf(spec).some(({ kind }) => REFRESHED.includes(kind))
  );
}

/**
 * Argo CD writes a blank template into every generator that has a schema. Unless the configuration has it too, the
 * provider sends its `project` back without its empty maps, and the API server refuses every later update.
 */
function withBlankTemplates(manifest: Manifest): Manifest {
  return generatorsOf(manifest.spec)
    .filter(
      ({ kind, fields, depth }) => fields.template === undefined && depth + Number(isCombination(kind)) < MAX_NESTING,
    )
    .reduce((result, { path }) => withValue(result, [...path, 'template'], BLANK_TEMPLATE), manifest);
}
