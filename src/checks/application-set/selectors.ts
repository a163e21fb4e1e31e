import { SET_RULES } from './rules';
import { isTemplated } from '../../argocd/application-set/generators';
import { isTree, Opaque, Path, Tree, Value } from '../../values/value';
import { below, checkEachText, checkEachTree, finding } from '../helpers';
import { isValidLabelValue, qualifiedNameProblem } from '../metadata';
import { Finding } from '../rule';

const WITH_VALUES = ['In', 'NotIn'];
const OPERATORS = [...WITH_VALUES, 'Exists', 'DoesNotExist'];

/** Checks a label selector. One that filters parameters may have any text as a value; one `onLabels` may not. */
export function checkSelector(selector: Value | undefined, path: Path, onLabels: boolean): Finding[] {
  if (!isTree(selector)) return [];
  const labels = Object.entries(isTree(selector.matchLabels) ? selector.matchLabels : {});
  return below(path, [
    ...labels.flatMap(([key, value]) => [
      ...checkKey(key, ['matchLabels', key]),
      ...(onLabels ? checkValue(value, ['matchLabels', key]) : []),
    ]),
    ...checkEachTree(selector.matchExpressions, (expression, index) =>
      below(
        ['matchExpressions', index],
        [
          ...checkKey(expression.key, ['key']),
          ...(onLabels ? checkEachText(expression.values, (value, place) => checkValue(value, ['values', place])) : []),
          ...checkOperator(expression),
        ],
      ),
    ),
  ]);
}

function checkKey(key: Value | undefined, path: Path): Finding[] {
  const problem = typeof key === 'string' && !isTemplated(key) && qualifiedNameProblem(key);
  return problem
    ? [
        finding(
          SET_RULES.selector,
          path,
          key,
          `is not a valid key: it ${problem}`,
          'give a key such as "example.com/env"',
        ),
      ]
    : [];
}

function checkValue(value: Value, path: Path): Finding[] {
  if (typeof value !== 'string' || isTemplated(value) || isValidLabelValue(value)) return [];
  return [
    finding(
      SET_RULES.selector,
      path,
      value,
      'is not a value that a label can have',
      'give the exact value; a selector has no wildcards',
    ),
  ];
}

function checkOperator({ operator, values }: Tree): Finding[] {
  if (typeof operator !== 'string' || isTemplated(operator)) return [];
  if (!OPERATORS.includes(operator)) {
    return [
      finding(SET_RULES.selector, ['operator'], operator, `must be one of ${OPERATORS.join(', ')}`, 'give one of them'),
    ];
  }
  if (values instanceof Opaque || WITH_VALUES.includes(operator) === (values !== undefined)) return [];
  const [problem, fix] = values
    ? ['must be empty', 'remove them, or use In']
    : ['must not be empty', 'give at least one, or use Exists'];
  return [finding(SET_RULES.selector, ['values'], undefined, `${problem} for the operator ${operator}`, fix)];
}
