// Helm parameters, which Argo CD passes to `helm template --set name=value` almost as they are.
import { checkRepeatedNames } from './shared';
import { checkVariables } from './variables';
import { unlessSecret } from '../../findings/secrets';
import { Path, Tree, Value } from '../../values/value';
import { checkEachTree, finding } from '../helpers';
import { Finding, Rule, Subject } from '../rule';

export const PARAMETER_RULES = {
  invalid: {
    id: 'invalid-helm-parameter',
    level: 'error',
    summary:
      'Helm cannot parse a parameter: a comma or a bad index in its name, or a `{` list that does not end its value.',
  },
  misread: {
    id: 'misread-helm-parameter',
    level: 'warning',
    summary: 'Helm reads a parameter otherwise than it looks: JSON, a lone backslash, or unescaped dots in a key.',
  },
} satisfies Record<string, Rule>;

const ESCAPED = /\\[^]/g;
const DOTTED_KEY = /(?:annotations|labels|selector)\.[\w-]{1,63}\.[\w.-]{1,253}\//i;

export function checkParameters({ parameters, fileParameters }: Tree, subject: Subject): Finding[] {
  if (parameters === undefined && fileParameters === undefined) return [];
  return [
    ...checkEachTree(parameters, ({ name, value }, index) => {
      const nameFindings = checkName(name, ['parameters', index, 'name']);
      if (typeof value !== 'string') return nameFindings;
      const path = ['parameters', index, 'value'];
      const shown = unlessSecret(name, value);
      return [...nameFindings, ...checkVariables(value, path, shown, subject), ...checkValue(value, path, shown)];
    }),
    ...checkEachTree(fileParameters, ({ name }, index) => checkName(name, ['fileParameters', index, 'name'])),
    ...checkRepeatedNames(parameters, ['parameters']),
    ...checkRepeatedNames(fileParameters, ['fileParameters']),
  ];
}

function checkName(name: Value | undefined, path: Path): Finding[] {
  const { invalid, misread } = PARAMETER_RULES;
  if (name === undefined) {
    return [finding(misread, path, undefined, 'is missing, so Helm ignores the parameter', 'give a name')];
  }
  if (typeof name !== 'string') return [];
  const [key, afterEquals] = name.replace(ESCAPED, '_').split('=', 2);
  // What follows an "=" is the value.
  const shown = afterEquals ? undefined : name;
  if (key.includes(',')) {
    return [
      finding(
        invalid,
        path,
        shown,
        'has a comma, at which Helm ends the parameter',
        'put a backslash before the comma',
      ),
    ];
  }
  if (
    key
      .split('[')
      .slice(1)
      .some((after) => after.includes(']') && !/^(\+?\d+|-0)\]($|\.)/.test(after))
  ) {
    const fix = 'write an index as "hosts[0].name", and a key with dots as "a\\.b"';
    return [finding(invalid, path, shown, 'has brackets that are not the index of a list', fix)];
  }
  if (afterEquals !== undefined) {
    return [
      finding(misread, path, shown, 'has "=", at which Helm ends the name', 'give the value apart from the name'),
    ];
  }
  if (/^\.|\.\.|\.$/.test(key) || key.lastIndexOf('[') > key.lastIndexOf(']')) {
    const fix = 'write it as "image.tag" or "hosts[0]"';
    return [finding(misread, path, shown, 'has an empty or unfinished part, so Helm ignores or refuses it', fix)];
  }
  if (!DOTTED_KEY.test(key)) return [];
  const fix = 'put a backslash before each dot of the key, or set it in values';
  return [finding(misread, path, shown, 'has dots inside a key, at which Helm nests', fix)];
}

function checkValue(value: string, path: Path, shown: string | undefined): Finding[] {
  const { invalid, misread } = PARAMETER_RULES;
  if (value.startsWith('{')) {
    const plain = value.replace(ESCAPED, '_');
    const end = plain.indexOf('}');
    // Helm reads what follows a list as more parameters. A variable's braces are gone before Helm sees them.
    if (!value.includes('${') && (end < 0 || /^[^=[.,\\]+$/.test(plain.slice(end + 1)))) {
      const problem = 'starts with "{", so Helm needs a list that ends with the first "}"';
      return [finding(invalid, path, shown, problem, 'set it in values, or put a backslash before the "{"')];
    }
    if (/^\{\s*("[^"]*"\s*:|\}$)/.test(value)) {
      return [
        finding(misread, path, shown, 'looks like JSON, but Helm reads it as a list of strings', 'set it in values'),
      ];
    }
  }
  if (!value.replace(/\\[\\,{}]/g, '').includes('\\')) return [];
  return [finding(misread, path, shown, 'has a backslash that Helm drops', 'double it, or set it in values')];
}
