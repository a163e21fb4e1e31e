// Placeholders that a row does not fill as their author meant.
import { ESCAPE_FIX } from './go-syntax';
import { goTemplateOff, isFreeText, isGoSyntax } from './placeholders';
import { SET_RULES } from './rules';
import { PlaceholderProblem } from '../../argocd/application-set/fill';
import { mayHave, Row } from '../../argocd/application-set/row';
import { GeneratedParameter } from '../../argocd/application-set/unknown';
import { isTree, Opaque, Path, Tree, Value, valueAt } from '../../values/value';
import { finding } from '../helpers';
import { Finding } from '../rule';
import { closest } from '../suggest';

type MissingParameter = Extract<PlaceholderProblem, { kind: 'missing' }>;

/**
 * Checks a placeholder that does not fit one of `rows`. Only a finding of the rule `rowParameter` or `notText` is about
 * that row alone.
 */
export function checkPlaceholderProblem(
  problem: PlaceholderProblem,
  path: Path,
  rows: Row[],
  goTemplate: boolean,
): Finding[] {
  if (problem.kind === 'not text') return [notText(problem.placeholder, problem.value, path)];
  const { placeholder, parameter } = problem;
  const given = (name: string): boolean =>
    rows.some(({ parameters }) => (goTemplate ? parameterAt(parameters, name) : valueAt(parameters, [name])) != null);
  // Without goTemplate such a placeholder stays as it is, which is right if it is meant for Helm or another tool.
  const mayBeForeign = !goTemplate && (isFreeText(path) || path.at(-1) === 'templatePatch');

  if (!goTemplate && isGoSyntax(parameter)) {
    const root = /^\.([\w-]+)/.exec(parameter)?.[1];
    const isOurs = root !== undefined && namesIn(rows).some((name) => name.split('.', 1)[0] === root);
    return isFreeText(path) && isOurs ? [goTemplateOff(path, placeholder)] : [];
  }
  if (given(parameter) || (!mayBeForeign && rows.some((row) => mayGive(row, parameter, goTemplate)))) {
    return [missingInRow(problem, path, goTemplate)];
  }
  return mayBeForeign ? [] : [unknownParameter(problem, path, rows, goTemplate)];
}

/** The value under a name such as `values.size`. Below an unknown value that may be a map, it is that value. */
function parameterAt(parameters: Tree, name: string): Value | undefined {
  let value: Value | undefined = parameters;
  for (const key of name.split('.')) {
    if (value instanceof Opaque) {
      return value instanceof GeneratedParameter && value.type === 'text' ? undefined : value;
    }
    value = valueAt(value, [key]);
  }
  return value;
}

function mayGive(row: Row, parameter: string, goTemplate: boolean): boolean {
  return mayHave(row, parameter) && !(goTemplate && Object.hasOwn(row.parameters, parameter.split('.', 1)[0]));
}

function missingInRow({ placeholder, parameter, fails }: MissingParameter, path: Path, goTemplate: boolean): Finding {
  const outcome = !goTemplate
    ? 'the placeholder stays as it is'
    : fails
      ? 'the set fails'
      : 'Argo CD writes "<no value>"';
  const fallback = `, or write {{ dig ${parameter
    .split('.')
    .map((key) => `"${key}"`)
    .join(' ')} "some default" . }}`;
  const fix = `give every row ${JSON.stringify(parameter)}${goTemplate ? fallback : ''}`;
  return finding(SET_RULES.rowParameter, path, placeholder, `names a parameter that a row lacks, so ${outcome}`, fix);
}

function unknownParameter(
  { placeholder, parameter }: MissingParameter,
  path: Path,
  rows: Row[],
  goTemplate: boolean,
): Finding {
  const names = namesIn(rows);
  const guess = closest(parameter, names);
  const choices = names.length ? `use one of ${names.slice(0, 12).join(', ')}` : 'give the rows that parameter';
  const fix = guess ? `did you mean "${guess}"?` : `${choices}${goTemplate ? `, ${ESCAPE_FIX}` : ''}`;
  return finding(SET_RULES.parameter, path, placeholder, 'names a parameter that no generator gives', fix);
}

/** The name of each parameter that some row has, with dots for the keys of maps. */
function namesIn(rows: Row[]): string[] {
  const namesOf = (tree: Tree): string[] =>
    Object.entries(tree).flatMap(([key, value]) =>
      isTree(value) ? namesOf(value).map((inner) => `${key}.${inner}`) : [key],
    );
  return [...new Set(rows.flatMap(({ parameters }) => namesOf(parameters)))];
}

function notText(placeholder: string, value: Value, path: Path): Finding {
  const rule = SET_RULES.notText;
  if (typeof value === 'number') {
    return finding(
      rule,
      path,
      placeholder,
      'prints a number with an exponent, as in "1e+06"',
      'give the parameter as a string',
    );
  }
  if (Array.isArray(value) || (value instanceof GeneratedParameter && value.type === 'list')) {
    return finding(
      rule,
      path,
      placeholder,
      'prints a list, which Go writes as "[a b]"',
      'pick an item with index, or pipe it to join or toJson',
    );
  }
  const keys = value instanceof Opaque ? [] : Object.keys(value as Tree).slice(0, 6);
  const fix = `name one of its keys${keys.length ? ` (${keys.join(', ')})` : ''}, or pipe it to toJson`;
  return finding(rule, path, placeholder, 'prints a map, which Go writes as "map[...]"', fix);
}
