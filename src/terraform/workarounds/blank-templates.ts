// When Argo CD writes a set back, it puts a blank template into every generator that has a schema. Unless the
// configuration has that template too, `kubernetes_manifest` sends its `project` back without its empty maps, and the
// API server refuses every later update.
import { isSameData, Workaround } from './workaround';
import { generatorsOf, isCombination, MAX_NESTING } from '../../argocd/application-set/generators';
import { withValue } from '../../values/pointer';
import { Value, valueAt } from '../../values/value';

/** A generator's template that overrides nothing. */
const BLANK_TEMPLATE = { metadata: {}, spec: { destination: {}, project: '' } };

/** The generators for which a webhook makes Argo CD write to the set. */
const REFRESHED_BY_WEBHOOK = ['git', 'pullRequest', 'plugin'];

export const blankTemplates: Workaround = {
  apply: (manifest) =>
    generatorsOf(manifest.spec)
      .filter(
        ({ kind, fields, depth }) => fields.template === undefined && depth + Number(isCombination(kind)) < MAX_NESTING,
      )
      .reduce((result, { path }) => withValue(result, [...path, 'template'], BLANK_TEMPLATE), manifest),

  undo: (manifest) =>
    generatorsOf(manifest.spec)
      .filter(({ fields }) => isSameData(fields.template, BLANK_TEMPLATE))
      .reduce((result, { path }) => withValue(result, [...path, 'template'], undefined), manifest),
};

/**
 * Whether Argo CD writes the whole set back by itself: after a webhook, or to add the finalizer that reverse deletion
 * needs.
 */
export function isRewrittenByArgoCd(spec: Value): boolean {
  return (
    valueAt(spec, ['strategy', 'deletionOrder']) !== undefined ||
    generatorsOf(spec).some(({ kind }) => REFRESHED_BY_WEBHOOK.includes(kind))
  );
}
