import { Path, Value } from '../../values/value';
import { Finding, Rule } from '../rule';

export const SET_RULES = {
  noRows: {
    id: 'set-without-rows',
    level: 'warning',
    summary: 'No generator gives a row, so the set has no applications and deletes those that it had.',
  },
  incomplete: {
    id: 'incomplete-generator',
    level: 'error',
    summary: 'A generator lacks what it needs, such as paths or a provider.',
  },
  nesting: {
    id: 'invalid-nesting',
    level: 'error',
    summary: 'A matrix or a merge has the wrong number of generators, or is nested too deep.',
  },
  element: {
    id: 'invalid-element',
    level: 'error',
    summary: 'An element of a list is no map, or holds more than strings without `goTemplate`.',
  },
  mergeKeys: {
    id: 'invalid-merge-keys',
    level: 'error',
    summary: 'A merge has no keys, or two rows of one of its lists agree in all of them.',
  },
  dottedKey: {
    id: 'dotted-merge-key',
    level: 'warning',
    summary: 'With `goTemplate`, a merge key cannot reach into a map.',
  },
  clash: {
    id: 'matrix-key-clash',
    level: 'error',
    summary: 'Without `goTemplate`, the two lists of a matrix give one parameter different values.',
  },
  likelyClash: {
    id: 'matrix-parameter-clash',
    level: 'warning',
    summary: 'Without `goTemplate`, both generators of a matrix give a parameter, as two Git generators give `path`.',
  },
  gitPath: {
    id: 'git-path-never-matches',
    level: 'warning',
    summary:
      "A Git generator's path can match nothing, such as `apps/*/`, or an exclusion can remove nothing or removes all.",
  },
  selector: { id: 'invalid-selector', level: 'error', summary: 'Argo CD cannot parse a label selector.' },
  filter: { id: 'invalid-filter', level: 'error', summary: "A filter's regular expression is not one that Go takes." },
  option: {
    id: 'invalid-set-option',
    level: 'error',
    summary: '`cloneProtocol` or one of `goTemplateOptions` is unknown.',
  },
  syntax: {
    id: 'template-syntax',
    level: 'error',
    summary: 'Argo CD cannot parse a placeholder, such as `{{name}}` with `goTemplate`.',
  },
  goOff: {
    id: 'go-template-off',
    level: 'warning',
    summary: 'A placeholder such as `{{ .name }}` stays as it is, since `goTemplate` is off.',
  },
  parameter: {
    id: 'unknown-parameter',
    level: 'warning',
    summary: 'A placeholder names a parameter that no generator gives.',
  },
  rowParameter: {
    id: 'parameter-missing-in-row',
    level: 'warning',
    summary: 'A placeholder names a parameter that some rows have and another lacks.',
  },
  notText: {
    id: 'parameter-not-text',
    level: 'warning',
    summary:
      'A placeholder prints a map or a list, such as `{{ .path }}`, or a number that Go writes with an exponent.',
  },
  rowText: {
    id: 'row-text-changes-yaml',
    level: 'warning',
    summary: "A row's text breaks the YAML that it is filled into, or does not arrive as it is.",
  },
  generated: {
    id: 'invalid-generated-application',
    level: 'warning',
    summary: 'A row that is known at synth gives an application that breaks a rule of level error.',
  },
  nameTaken: {
    id: 'generated-name-taken',
    level: 'warning',
    summary: 'A row gives the name of an application in the stack, or of one that another set makes.',
  },
  template: { id: 'incomplete-template', level: 'error', summary: "A set's applications get no name or no project." },
  duplicate: {
    id: 'duplicate-generated-name',
    level: 'error',
    summary: 'Two rows give applications of the same name.',
  },
  constant: {
    id: 'constant-generated-name',
    level: 'warning',
    summary: "The template's name has no placeholder, so a second row would fail.",
  },
  preserve: {
    id: 'preserve-defeated',
    level: 'warning',
    summary: 'A finalizer in the template deletes the workloads that `preserveResourcesOnDeletion` is to keep.',
  },
  patch: {
    id: 'invalid-template-patch',
    level: 'error',
    summary: '`templatePatch` is not a part of an Application in YAML.',
  },
  rollout: {
    id: 'ineffective-rollout',
    level: 'warning',
    summary: 'A strategy, or one of its steps, does not do what it says.',
  },
  ignored: { id: 'ignored-set-field', level: 'warning', summary: 'Argo CD ignores a field of a set where it stands.' },
} satisfies Record<string, Rule>;

/** The finding for a field that Argo CD does not read. */
export function ignored(path: Path, why: string, fix = 'remove it', value?: Value): Finding {
  return { rule: SET_RULES.ignored, path, value, problem: `is ignored ${why}`, fix };
}
