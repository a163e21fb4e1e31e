// Argo CD takes any strategy, and does without whatever part of it makes no sense.
import { SET_RULES } from './rules';
import { isTemplated, templatesOf } from '../../argocd/application-set/generators';
import { fieldsPatchMaySet } from '../../argocd/application-set/patch';
import { isTree, Opaque, Tree, Value, valueAt } from '../../values/value';
import { below, checkEachTree, finding } from '../helpers';
import { Finding, Subject } from '../rule';

const RULE = SET_RULES.rollout;

export function checkStrategy({ manifest: { spec } }: Subject): Finding[] {
  const strategy = valueAt(spec, ['strategy']);
  if (!isTree(strategy) || strategy.type instanceof Opaque || strategy.rollingSync instanceof Opaque) return [];
  const steps = valueAt(strategy, ['rollingSync', 'steps']);
  const rolls = strategy.type === 'RollingSync' && steps !== undefined;
  const labels = rolls ? labelKeys(spec) : undefined;
  return below(
    ['spec', 'strategy'],
    [
      ...checkType(strategy.type, steps),
      ...checkDeletionOrder(strategy.deletionOrder, rolls),
      ...checkEachTree(rolls ? steps : [], (step, index) =>
        below(['rollingSync', 'steps', index], checkStep(step, labels)),
      ),
    ],
  );
}

function checkType(type: Value | undefined, steps: Value | undefined): Finding[] {
  if (type === 'RollingSync') {
    return steps === undefined
      ? [finding(RULE, [], undefined, 'has no steps, so nothing is rolled out in order', 'give rollingSync.steps')]
      : [];
  }
  if ((type ?? 'AllAtOnce') === 'AllAtOnce' && !steps) return [];
  return [
    finding(
      RULE,
      ['type'],
      type,
      'is not RollingSync, so all applications change at once',
      'set it to RollingSync, or remove the strategy',
    ),
  ];
}

function checkDeletionOrder(order: Value | undefined, rolls: boolean): Finding[] {
  if (typeof order !== 'string' || order.toLowerCase() === 'allatonce') return [];
  if (order.toLowerCase() !== 'reverse') {
    return [finding(RULE, ['deletionOrder'], order, 'is taken as AllAtOnce', 'give Reverse or AllAtOnce')];
  }
  return rolls ? [] : [finding(RULE, ['deletionOrder'], order, 'has no steps to reverse', 'use it with RollingSync')];
}

function checkStep({ maxUpdate, matchExpressions }: Tree, labels: Set<string> | undefined): Finding[] {
  const findings = checkEachTree(matchExpressions, (expression, index) =>
    below(['matchExpressions', index], checkExpression(expression, labels)),
  );
  const isWrong =
    typeof maxUpdate === 'string' ? !/^\d+%$/.test(maxUpdate) : typeof maxUpdate === 'number' && maxUpdate < 0;
  if (!isWrong) return findings;
  const fix = 'give a number such as 2, or a percentage such as "25%"';
  return [finding(RULE, ['maxUpdate'], maxUpdate, 'is neither a count nor a whole percentage', fix), ...findings];
}

function checkExpression({ key, operator }: Tree, labels: Set<string> | undefined): Finding[] {
  if (operator !== 'In' && operator !== 'NotIn' && !(operator instanceof Opaque)) {
    return [
      finding(
        RULE,
        ['operator'],
        operator,
        'is not In or NotIn, so no application with this label is in the step',
        'give one of the two',
      ),
    ];
  }
  if (operator !== 'In' || typeof key !== 'string' || labels?.has(key) !== false) return [];
  return [
    finding(
      RULE,
      ['key'],
      key,
      'is not a label of the applications, so the step selects none',
      "add it to the template's labels",
    ),
  ];
}

/** The key of every label that an application of the set may have, if all are known. */
function labelKeys(spec: Value): Set<string> | undefined {
  if (fieldsPatchMaySet(spec)('metadata', 'labels') || valueAt(spec, ['preservedFields', 'labels'])) return undefined;
  const maps = templatesOf(spec).map(({ template }) =>
    isTree(template) && isTree(template.metadata) ? (template.metadata.labels ?? {}) : null,
  );
  const keys = maps.every(isTree) ? maps.flatMap((map) => Object.keys(map)) : undefined;
  return keys && !keys.some(isTemplated) ? new Set(keys) : undefined;
}
