// `templatePatch` is text until Argo CD fills it in, so most of what is known of it is which keys it names.
import { ignored, SET_RULES } from './rules';
import { isTemplated } from '../../argocd/application-set/generators';
import { formatPath } from '../../values/pointer';
import { valueAt } from '../../values/value';
import { checkFields, FIELD_RULES } from '../fields';
import { finding, findingIf } from '../helpers';
import { objectType } from '../object-type';
import { Finding, Subject } from '../rule';
import { readYamlMap, YamlMap } from '../yaml-text';

export const PATCH_PATH = ['spec', 'templatePatch'];

export function checkPatch(subject: Subject): Finding[] {
  const patch = valueAt(subject.manifest, PATCH_PATH);
  if (typeof patch !== 'string') return [];
  const findings = isTemplated(patch) ? [] : checkFilledPatch(readPatch(patch), subject);
  if (!setsProject(patch)) return findings;
  return [
    ignored(
      PATCH_PATH,
      'where it sets spec.project',
      'set the project in the template, which may have a placeholder for it',
    ),
    ...findings,
  ];
}

function setsProject(patch: string): boolean {
  let indent: number | 'first' | undefined;
  for (const line of patch.split('\n')) {
    const [, spaces, key] = /^( *)(\w+):/.exec(line) ?? [];
    if (key === undefined) continue;
    if (spaces === '') indent = key === 'spec' ? 'first' : undefined;
    else if (indent === 'first') indent = spaces.length;
    if (key === 'project' && indent === spaces.length) return true;
  }
  return false;
}

export function readPatch(text: string): YamlMap {
  return readYamlMap(text, 'write it as a part of an Application, starting with "spec:" or "metadata:"');
}

/** Checks a patch that has no placeholder left. */
export function checkFilledPatch({ map, mistake }: YamlMap, subject: Subject): Finding[] {
  if (!map) return findingIf(SET_RULES.patch, PATCH_PATH, undefined, mistake);
  return checkFields(map, objectType('Application'), [], subject).flatMap(({ rule, path, problem, fix }) => {
    if (rule === FIELD_RULES.type) {
      return [finding(SET_RULES.patch, PATCH_PATH, undefined, `has ${formatPath(path)}, which ${problem}`, fix)];
    }
    // A key with a `$` is a directive of the merge.
    if (rule !== FIELD_RULES.unknown || String(path.at(-1)).startsWith('$')) return [];
    return [ignored(PATCH_PATH, `where it sets ${formatPath(path)}, which ${problem}`, fix)];
  });
}
