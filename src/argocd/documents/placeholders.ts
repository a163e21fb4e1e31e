// Finds placeholders that a tool should have filled in before Argo CD gets the object.
import { Finding } from '../../findings/finding';
import { itemsOf, Manifest, Path, valueAt } from '../../values/value';
import { INCLUDE_RULES } from '../../yaml/rules';
import { BRACES, HELM, templateSyntaxOf } from '../../yaml/templates';
import { sourcesOf } from '../application';

/**
 * Looks only at fields that Argo CD takes as they are. In Helm values, parameters and patches, `${X}` and `{{ x }}` are
 * ordinary.
 */
export function checkPlaceholders(manifest: Manifest): Finding[] {
  const findings: Finding[] = [];
  const check = (path: Path, isError: boolean): void => {
    const value = valueAt(manifest, path);
    if (typeof value !== 'string') return;
    const syntax = manifest.kind === 'ApplicationSet' ? templateSyntaxOf(value, BRACES) : templateSyntaxOf(value);
    if (!syntax) return;
    const rule =
      manifest.kind === 'Application' && (isError || syntax === HELM)
        ? INCLUDE_RULES.placeholder
        : INCLUDE_RULES.maybePlaceholder;
    const problem = `holds a placeholder that Argo CD does not fill in, so this seems to be ${syntax.what}`;
    findings.push({ rule, path, value, problem, fix: syntax.fix });
  };
  const checkDestination = (path: Path): void =>
    ['server', 'name', 'namespace'].forEach((key) => check([...path, key], key !== 'namespace'));
  const each = (key: string): Path[] =>
    itemsOf(valueAt(manifest, ['spec', key])).map((_, index) => ['spec', key, index]);

  if (manifest.kind === 'AppProject') {
    for (const path of each('sourceRepos')) check(path, false);
    each('destinations').forEach(checkDestination);
    return findings;
  }
  const spec = manifest.kind === 'Application' ? ['spec'] : ['spec', 'template', 'spec'];
  check([...spec, 'project'], true);
  checkDestination([...spec, 'destination']);
  for (const { path } of sourcesOf(valueAt(manifest, spec))) {
    for (const key of ['repoURL', 'chart', 'targetRevision', 'path']) check([...spec, ...path, key], key !== 'path');
  }
  return findings;
}
