// Runs the rules that a team has given its `ArgoCd`.
import { Built } from './build';
import { readHelmValues } from './helm-values';
import { FindingLevel, IRule, RuleFinding, RuleSource, RuleSubject } from './rule';
import { generatedSources } from '../argocd/application-set/generators';
import { factsOf } from '../argocd/kinds';
import { allRules, RETIRED_RULES } from '../checks';
import { Finding } from '../findings/finding';
import { invalid } from '../findings/invalid-prop';
import { withTokens } from '../terraform/tokens';
import { formatPath } from '../values/pointer';

/** What keeps a rule from being used. */
export function checkRule(rule: IRule, index: number): Finding[] {
  const id = rule?.id;
  if (typeof id !== 'string' || id === '' || typeof rule.check !== 'function') {
    return invalid(['rules', index], undefined, 'is no rule', 'pass an object with an id and a check method');
  }
  const isTaken = allRules().some((ours) => ours.id === id) || RETIRED_RULES.includes(id);
  return isTaken
    ? invalid(['rules', index, 'id'], id, 'is the id of a rule of this library', `give it a prefix, as in "team/${id}"`)
    : [];
}

export function runTeamRules(built: Built): Finding[] {
  const { scope, skipChecks } = built.object;
  // Each gets a subject of its own, so that a rule that changes it misleads no other.
  return scope.rules.filter(({ id }) => !skipChecks.includes(id)).flatMap((rule) => run(rule, subjectOf(built)));
}

function subjectOf({ object, manifest, writtenValues }: Built): RuleSubject {
  const written = factsOf(manifest).sources?.(manifest.spec) ?? [];
  const helmValuesBySource = written.map(({ source }) => readHelmValues(source, writtenValues) ?? {});
  const helmValues = helmValuesBySource.find((values) => Object.keys(values).length > 0) ?? {};
  const sources = (manifest.kind === 'ApplicationSet' ? generatedSources(manifest.spec) : written).map(
    ({ source, path }): RuleSource => ({
      field: formatPath(['spec', ...path]),
      source: withTokens(source),
      helmValues: readHelmValues(source, writtenValues) ?? {},
    }),
  );
  return { path: object.construct!.node.path, manifest: withTokens(manifest), sources, helmValues, helmValuesBySource };
}

function run(rule: IRule, subject: RuleSubject): Finding[] {
  const { id } = rule;
  const broken = (problem: string, fix: string): Finding[] => [
    { rule: { id, level: 'error', summary: '' }, path: [], problem, fix },
  ];
  let found: RuleFinding[];
  try {
    found = rule.check(subject);
  } catch (error) {
    const [reason] = String((error as Error)?.message ?? error).split('\n');
    return broken(
      `the rule has thrown on this object: ${reason}`,
      'mend the rule, which is called for objects of every kind',
    );
  }
  if (!Array.isArray(found) || !found.every(isFinding)) {
    return broken(
      'the rule has returned something other than findings',
      'return a list of { field, problem, fix }, which may be empty',
    );
  }
  return found.map(({ field, problem, fix, level }) => ({
    rule: { id, level: level ?? 'error', summary: '' },
    field,
    path: field.match(/[^./[\]]+/g) ?? [],
    problem,
    fix,
  }));
}

function isFinding(found: RuleFinding): boolean {
  const hasTexts = [found?.field, found?.problem, found?.fix].every((text) => typeof text === 'string');
  return hasTexts && Object.values(FindingLevel).includes(found.level ?? FindingLevel.ERROR);
}
