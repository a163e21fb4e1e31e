import { Tree, valueAt } from '../values/value';

/** What `skipChecks` is to a construct, for an object in YAML. It has the ids of rules, with commas between them. */
const SKIP_ANNOTATION = 'cdktf-argocd/skip-checks';

export function skippedByAnnotation(manifest: Tree): string[] {
  const text = valueAt(manifest, ['metadata', 'annotations', SKIP_ANNOTATION]);
  return typeof text === 'string' ? text.split(/[\s,]+/).filter(Boolean) : [];
}
