import { APPLICATION } from './application';
import { APPLICATION_SET } from './application-set';
import { COMMON } from './common';
import { PROJECT } from './project';
import { PERMISSIONS } from './project/permissions';
import { RENDERED } from './rendered';
import { Subject, Suite } from './rule';
import { SECRETS } from './secrets';
import { SETTINGS } from './settings/rules';
import { Kind } from '../argocd/kinds';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding, Rule } from '../findings/finding';
import { INCLUDE_RULES } from '../yaml/rules';

const CONSTRUCTS: Suite = { title: 'Props and the stack', rules: Object.values(CONSTRUCT_RULES), checks: [] };
const INCLUDE: Suite = { title: 'Reading YAML', rules: Object.values(INCLUDE_RULES), checks: [] };

const SUITES_BY_KIND: Record<Kind, Suite[]> = {
  Application: [APPLICATION, PERMISSIONS],
  AppProject: [PROJECT],
  ApplicationSet: [APPLICATION_SET],
  Secret: [SECRETS],
};

/** In the order of the docs. */
export function allSuites(): Suite[] {
  return [CONSTRUCTS, COMMON, ...Object.values(SUITES_BY_KIND).flat(), SETTINGS, INCLUDE, RENDERED];
}

export function allRules(): Rule[] {
  return allSuites().flatMap((suite) => suite.rules);
}

/** Ids that no longer name a rule, and stay valid in `skipChecks`. */
export const RETIRED_RULES: string[] = [];

/** All that is wrong with one manifest. */
export function check(subject: Subject): Finding[] {
  const suites = [COMMON, ...SUITES_BY_KIND[subject.manifest.kind as Kind]];
  return suites.flatMap(({ checks }) => checks.flatMap((run) => run(subject)));
}
