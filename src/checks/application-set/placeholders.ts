// The syntax of the `{{ }}` in a set, with and without `goTemplate`.
import { goSyntaxMistake } from './go-syntax';
import { PATCH_PATH } from './patch';
import { ignored, SET_RULES } from './rules';
import { originOf } from './template';
import { generatorsOf, isTemplated, templatesOf } from '../../argocd/application-set/generators';
import { Call, isTree, Opaque, Path, Value, valueAt } from '../../values/value';
import { below, checkEachText, entriesOf, finding } from '../helpers';
import { Finding, Subject } from '../rule';

const GO_OPTIONS = ['error', 'default', 'invalid', 'zero'].map((choice) => `missingkey=${choice}`);

/** Fields whose text goes on to other programs, many of which have `{{ }}` of their own. */
const FREE_TEXT = [
  'helm',
  'kustomize',
  'plugin',
  'directory',
  'annotations',
  'info',
  'values',
  'elements',
  'elementsYaml',
];

/** Whether braces in this field may be meant for another program than Argo CD. */
export function isFreeText(path: Path): boolean {
  return path.some((key) => FREE_TEXT.includes(key as string));
}

/** Whether what stands between the braces is written for `goTemplate`. */
export function isGoSyntax(inside: string): boolean {
  return /^-? ?(?:[.$]|(?:if|range|with|index) )|\|/.test(inside);
}

export function goTemplateOff(path: Path, placeholder: string): Finding {
  const problem = 'has a Go template, which stays as it is since goTemplate is off';
  return finding(SET_RULES.goOff, path, placeholder, problem, 'set goTemplate, or write a plain key such as {{name}}');
}

export function checkPlaceholders({ manifest: { spec } }: Subject): Finding[] {
  if (!isTree(spec) || spec.goTemplate instanceof Opaque) return [];
  const goTemplate = Boolean(spec.goTemplate);
  const check = (value: Value | undefined, path: Path): Finding[] =>
    checkTexts(value, path, goTemplate ? checkGoText : checkPlainText);
  return [
    ...checkOptions(spec.goTemplateOptions, goTemplate),
    ...templatesOf(spec).flatMap(({ template, generator }) =>
      [...check(template, []), ...(goTemplate ? checkEncodedValues(template) : [])].map((found) => ({
        ...found,
        path: originOf(found.path, generator),
      })),
    ),
    ...check(spec.templatePatch, PATCH_PATH),
    ...generatorsOf(spec).flatMap(({ kind, fields, path }) => {
      if (kind === 'matrix') return check(valueAt(fields, ['generators', 1]), [...path, 'generators', 1]);
      return kind === 'clusterDecisionResource' ? [] : check(fields.values, [...path, 'values']);
    }),
  ];
}

function checkOptions(options: Value | undefined, goTemplate: boolean): Finding[] {
  const path = ['spec', 'goTemplateOptions'];
  if (options && !goTemplate) return [ignored(path, 'since goTemplate is off', 'set goTemplate, or remove it')];
  return checkEachText(options, (option, index) => {
    if (GO_OPTIONS.includes(option)) return [];
    return [
      finding(
        SET_RULES.option,
        [...path, index],
        option,
        `must be one of ${GO_OPTIONS.join(', ')}`,
        'give one of them',
      ),
    ];
  });
}

/**
 * Checks each string and each key that has a placeholder. Text with a token is left out, since the token may stand
 * inside the braces.
 */
function checkTexts(value: Value | undefined, path: Path, check: (text: string, path: Path) => Finding[]): Finding[] {
  if (isTemplated(value)) return check(value as string, path);
  return entriesOf(value).flatMap(([key, child]) => [
    ...checkTexts(key, [...path, key], check),
    ...checkTexts(child, [...path, key], check),
  ]);
}

/** Helm values with a token are written by Terraform's yamlencode, which puts a backslash before every double quote. */
function checkEncodedValues(value: Value | undefined): Finding[] {
  if (!(value instanceof Call && value.operation === 'yaml')) {
    return entriesOf(value).flatMap(([key, child]) => below([key], checkEncodedValues(child)));
  }
  return checkTexts(value.args[0], [], (text) => checkGoText(JSON.stringify(text), [])).map((found) => ({
    ...found,
    problem: `${found.problem} once Terraform has made YAML of it`,
  }));
}

function checkGoText(text: string, path: Path): Finding[] {
  const error = goSyntaxMistake(text);
  return error ? [finding(SET_RULES.syntax, path, error.action, ...error.mistake)] : [];
}

/** Without `goTemplate`, Argo CD leaves a placeholder that it does not know as it is. */
function checkPlainText(text: string, path: Path): Finding[] {
  const free = isFreeText(path);
  for (let start = text.indexOf('{{'), end = -1; start >= 0; start = text.indexOf('{{', end + 2)) {
    const closedBefore = end >= 0;
    end = text.indexOf('}}', start + 2);
    if (end < 0) {
      // Argo CD parses only text that has a whole placeholder on one line.
      const isParsed =
        closedBefore && text.split('\n').some((line) => line.includes('{{') && line.includes('}}', line.indexOf('{{')));
      return isParsed
        ? [finding(SET_RULES.syntax, path, undefined, 'has a placeholder that is never closed', 'close it with }}')]
        : [];
    }
    if (!free && isGoSyntax(text.slice(start + 2, end).trim())) {
      return [goTemplateOff(path, text.slice(start, end + 2))];
    }
  }
  return [];
}
